/* The entry points of libomp that Clang calls, for the simulated team. Each begins with a place in the source
 * and most with the thread's number, which are not needed. Clang numbers a loop's iterations from 0. */
#include "team.h"

#include <stdarg.h>
#include <stdlib.h>

#define UNUSED __attribute__((unused))
#define CALLER UNUSED void *place, UNUSED int thread
#define ALIAS(name) __attribute__((alias(#name)))

enum { MAX_CAPTURED = 20 };

/* libomp's sched_type. */
enum {
    STATIC_CHUNKED = 33,
    STATIC_BLOCKS = 34,
    DYNAMIC_CHUNKED = 35,
    GUIDED_CHUNKED = 36,
    ORDERED_OFFSET = 32,
    KIND_MASK = 0xff
};

/* The caller removes the arguments, so a function may be given more than it takes. */
typedef struct {
    void (*body)(int *thread, int *bound, ...);
    void *captured[MAX_CAPTURED];
} Fork;

static int asked_threads;
static const void *reductions[MAX_THREADS];

static void run_body(void *data)
{
    const Fork *fork = data;
    void *const *c = fork->captured;
    int thread = omp_get_thread_num();
    fork->body(&thread, &thread, c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7], c[8], c[9], c[10], c[11],
               c[12], c[13], c[14], c[15], c[16], c[17], c[18], c[19]);
}

static Loop loop_of(int kind, uint64_t count, uint64_t chunk)
{
    kind &= KIND_MASK;
    bool is_ordered = kind >= STATIC_CHUNKED + ORDERED_OFFSET;
    kind -= is_ordered ? ORDERED_OFFSET : 0;
    Schedule schedule = kind <= STATIC_BLOCKS     ? STATIC
                        : kind == DYNAMIC_CHUNKED ? DYNAMIC
                        : kind == GUIDED_CHUNKED  ? GUIDED
                                                  : RUNTIME;
    return (Loop){0, 1, count, kind == STATIC_BLOCKS ? 0 : chunk, schedule, is_ordered};
}

/* The thread's first chunk. An empty one begins after the loop. */
static Chunk first_chunk(const Loop *loop, int *has_last)
{
    uint64_t thread = (uint64_t)omp_get_thread_num();
    if (loop->chunk > 0) {
        *has_last = (loop->count - 1) / loop->chunk % (uint64_t)omp_get_num_threads() == thread;
        return (Chunk){thread * loop->chunk, (thread + 1) * loop->chunk};
    }
    Chunk block = static_block(loop->count);
    *has_last = block.begin < block.end && block.end == loop->count;
    return block;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses): Clang
// chooses these names
void __kmpc_fork_call(UNUSED void *place, int count, void (*body)(int *, int *, ...), ...)
{
    Fork fork = {.body = body};
    if (count > MAX_CAPTURED)
        abort();
    va_list arguments;
    va_start(arguments, body);
    for (int i = 0; i < count; i++)
        fork.captured[i] = va_arg(arguments, void *);
    va_end(arguments);
    int threads = asked_threads;
    asked_threads = 0;
    team_fork(run_body, &fork, threads);
}

void __kmpc_push_num_threads(CALLER, int threads)
{
    asked_threads = threads;
}

void __kmpc_serialized_parallel(CALLER)
{
    asked_threads = 0;
}

int __kmpc_global_thread_num(UNUSED void *place)
{
    return omp_get_thread_num();
}

static void ignore(CALLER)
{
}

#define IGNORED(name) void __kmpc_##name(void *place, int thread) ALIAS(ignore);
IGNORED(end_serialized_parallel)
IGNORED(for_static_fini)
IGNORED(dispatch_deinit)
IGNORED(end_single)
IGNORED(end_master)
IGNORED(end_masked)
IGNORED(flush)

#define LOOPS(suffix, Type)                                                                                  \
    void __kmpc_for_static_init_##suffix(CALLER, int kind, int *has_last, Type *lower, Type *upper,          \
                                         Type *stride, UNUSED Type step, Type size)                          \
    {                                                                                                        \
        Loop loop = loop_of(kind, (uint64_t)(Type)(*upper + 1), (uint64_t)size);                             \
        Chunk chunk = first_chunk(&loop, has_last);                                                          \
        *lower = (Type)chunk.begin;                                                                          \
        *upper = (Type)(chunk.end - 1);                                                                      \
        *stride = size * (Type)omp_get_num_threads();                                                        \
    }                                                                                                        \
    void __kmpc_dispatch_init_##suffix(CALLER, int kind, UNUSED Type lower, Type upper, UNUSED Type step,    \
                                       Type size)                                                            \
    {                                                                                                        \
        team_begin_loop(loop_of(kind, (uint64_t)(Type)(upper + 1), (uint64_t)size));                         \
    }                                                                                                        \
    int __kmpc_dispatch_next_##suffix(CALLER, int *has_last, Type *lower, Type *upper, Type *step)           \
    {                                                                                                        \
        Chunk chunk;                                                                                         \
        if (!team_next_chunk(&chunk))                                                                        \
            return 0;                                                                                        \
        *has_last = chunk.end == team_loop()->count;                                                         \
        *lower = (Type)chunk.begin;                                                                          \
        *upper = (Type)(chunk.end - 1);                                                                      \
        *step = 1;                                                                                           \
        return 1;                                                                                            \
    }                                                                                                        \
    IGNORED(dispatch_fini_##suffix)

LOOPS(4, int32_t)
LOOPS(4u, uint32_t)
LOOPS(8, int64_t)
LOOPS(8u, uint64_t)

void __kmpc_barrier(CALLER)
{
    team_barrier();
}

int __kmpc_single(CALLER)
{
    return team_single();
}

int __kmpc_master(CALLER)
{
    return omp_get_thread_num() == 0;
}

int __kmpc_masked(CALLER, int filter)
{
    return omp_get_thread_num() == filter;
}

void __kmpc_copyprivate(CALLER, UNUSED size_t size, void *data, void (*copy)(void *, void *), int is_source)
{
    void *source = team_broadcast(is_source ? data : NULL);
    if (!is_source)
        copy(data, source);
    team_barrier();
}

void __kmpc_critical(CALLER, void *name)
{
    team_lock(name);
}

void __kmpc_end_critical(CALLER, void *name)
{
    team_unlock(name);
}

void __kmpc_ordered(CALLER)
{
    team_enter_ordered();
}

void __kmpc_end_ordered(CALLER)
{
    team_leave_ordered();
}

/* 1 has each thread combine its own copies. OpenMP does not keep two constructs from doing so at once, so
 * each has a lock of its own. */
int __kmpc_reduce(CALLER, UNUSED int count, UNUSED size_t size, UNUSED void *copies, const void *combiner)
{
    team_lock(combiner);
    reductions[omp_get_thread_num()] = combiner;
    return 1;
}

void __kmpc_end_reduce(CALLER)
{
    team_unlock(reductions[omp_get_thread_num()]);
}

int __kmpc_reduce_nowait(void *, int, int, size_t, void *, const void *) ALIAS(__kmpc_reduce);
void __kmpc_end_reduce_nowait(void *place, int thread) ALIAS(__kmpc_end_reduce);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
