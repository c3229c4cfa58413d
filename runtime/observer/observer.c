/* The library's door. It observes the thread that started the program, and never enters itself twice. */
#include "runtime/observer/accesses.h"
#include "runtime/observer/nest.h"
#include "runtime/observer/trace_file.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static _Thread_local __attribute__((tls_model("initial-exec"))) volatile enum { OTHER, READY, BUSY } standing;
static atomic_bool other_thread_ran;
static bool has_other_threads;
static pid_t process;

/* A signal handler may come while the runtime is busy. */
static inline bool begin(void)
{
    if (standing == READY) {
        standing = BUSY;
        return true;
    }
    if (standing == OTHER && !atomic_load_explicit(&other_thread_ran, memory_order_relaxed))
        atomic_store_explicit(&other_thread_ran, true, memory_order_relaxed);
    return false;
}

#define OBSERVE(work) (begin() ? (work), (void)(standing = READY) : (void)0)

/* What another thread has done by now is unseen by the loops that are running. */
static inline void mind_other_threads(void)
{
    if (atomic_load_explicit(&other_thread_ran, memory_order_relaxed)) {
        atomic_store_explicit(&other_thread_ran, false, memory_order_relaxed);
        has_other_threads = true;
        nest_call_unseen("another thread");
    }
}

__attribute__((flatten)) static void on_read(const void *address, size_t size, const void *code)
{
    OBSERVE(observe_read((uintptr_t)address, size, (uint32_t)(uintptr_t)code));
}

__attribute__((flatten)) static void on_write(const void *address, size_t size, const void *code)
{
    OBSERVE(observe_write((uintptr_t)address, size, (uint32_t)(uintptr_t)code));
}

static void on_atomic_read(const void *address, size_t size, const void *code)
{
    OBSERVE((nest_synchronise(), observe_read((uintptr_t)address, size, (uint32_t)(uintptr_t)code),
             nest_synchronise()));
}

static void on_atomic_write(const void *address, size_t size, const void *code)
{
    OBSERVE((nest_synchronise(), observe_write((uintptr_t)address, size, (uint32_t)(uintptr_t)code),
             nest_synchronise()));
}

static void on_release(const void *address, size_t size, const void *code)
{
    OBSERVE(observe_release((uintptr_t)address, size, (uint32_t)(uintptr_t)code));
}

static void on_allocation(void *address, size_t size)
{
    uintptr_t at = (uintptr_t)address;
    OBSERVE((shadow_forget(at, at + size), nest_allocate(at, at + size)));
}

static void on_entry(loopjury_entry *entry, MarkedLoop *loop, const void *frame, long width)
{
    *entry = 0;
    OBSERVE((mind_other_threads(), nest_enter(entry, loop, frame, width)));
}

static int on_iteration(const loopjury_entry *entry, long counter)
{
    int is_first = false;
    OBSERVE(is_first = nest_next(entry, counter));
    return is_first;
}

static void on_watch(const void *address, size_t size, const Watched *variable)
{
    OBSERVE(nest_watch(address, size, variable));
}

static void on_leaving(const loopjury_entry *entry)
{
    OBSERVE((mind_other_threads(), nest_leave(entry)));
}

static void on_landing(const void *frame, unsigned depth)
{
    OBSERVE(nest_land(frame, depth));
}

/* The child of a vfork shares the parent's counts, and leaves them to it. */
static void finish(void)
{
    if (process != getpid())
        return;
    int saved = errno;
    mind_other_threads();
    nest_settle_counts();
    write_trace(has_other_threads);
    tallies_restart();
    errno = saved;
}

static void take_note(enum loopjury_event event)
{
    switch (event) {
    case LOOPJURY_SYNCHRONISES:
        nest_synchronise();
        break;
    case LOOPJURY_DIVERGES:
        nest.divergences++;
        break;
    case LOOPJURY_JUMPS:
        nest_suspend();
        break;
    case LOOPJURY_VANISHES:
        finish();
        break;
    }
}

static void on_event(enum loopjury_event event)
{
    OBSERVE(take_note(event));
}

static void on_call(Callee *callee, const void *function)
{
    OBSERVE(is_marked(callee, function) ? (void)0 : nest_call_unseen(callee->name));
}

static void on_unit(const Unit *unit)
{
    OBSERVE(units_add(unit));
}

static void after_fork(void)
{
    process = getpid();
    tallies_restart();
}

__attribute__((constructor)) static void start(void)
{
    process = getpid();
    find_trace_folder();
    nest_begin();
    pthread_atfork(NULL, NULL, after_fork);
    standing = READY;
}

/* After the program's own exit handlers. */
__attribute__((destructor)) static void stop(void)
{
    bool was_ready = standing == READY;
    has_other_threads |= standing == OTHER;
    standing = BUSY;
    finish();
    standing = was_ready ? READY : standing;
}

static const char hidden_states[8 * LOOPJURY_HIDDEN_STATES] __attribute__((aligned(8)));

__attribute__((visibility("default"))) const Observer loopjury_runtime = {
    .version = LOOPJURY_MARKS_VERSION,
    .read = on_read,
    .write = on_write,
    .read_atomically = on_atomic_read,
    .write_atomically = on_atomic_write,
    .release = on_release,
    .allocate = on_allocation,
    .add_unit = on_unit,
    .enter = on_entry,
    .next = on_iteration,
    .watch = on_watch,
    .leave = on_leaving,
    .land = on_landing,
    .note = on_event,
    .call = on_call,
    .hidden_states = hidden_states,
};
