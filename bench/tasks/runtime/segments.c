/* GCC's -fsanitize=thread calls the hooks here. A race ends the process. */
#include "bench/tasks/runtime/segments.h"

#include <stdlib.h>
#include <unistd.h>

enum { MAX_ACCESSES = 1 << 16, MAX_LOCKS = 64, RACE_STATUS = 3 };

typedef struct {
    uintptr_t begin, end;
    uint64_t locks;
    unsigned segment;
    bool is_write;
} Access;

Segment running = {.past = {{1}}};
static Access accesses[MAX_ACCESSES];
static unsigned access_count, segment_count;

void past_join(Past *past, const Past *other)
{
    for (unsigned i = 0; i < MAX_SEGMENTS / 64; i++)
        past->bits[i] |= other->bits[i];
}

void begin_segment(void)
{
    running.number = ++segment_count;
    if (running.number == MAX_SEGMENTS)
        abort();
    running.past.bits[running.number / 64] |= (uint64_t)1 << running.number % 64;
}

uint64_t lock_bit(const void *name, const void *scope)
{
    static const void *names[MAX_LOCKS][2];
    static unsigned count;
    unsigned i = 0;
    while (i < count && (names[i][0] != name || names[i][1] != scope))
        i++;
    if (i == MAX_LOCKS)
        abort();
    count += i == count;
    names[i][0] = name;
    names[i][1] = scope;
    return (uint64_t)1 << i;
}

static void check(Access own)
{
    for (const Access *other = accesses; other < accesses + access_count; other++)
        if (other->begin < own.end && own.begin < other->end && (own.is_write || other->is_write) &&
            !(own.locks & other->locks) &&
            !(running.past.bits[other->segment / 64] >> other->segment % 64 & 1))
            _exit(RACE_STATUS);
}

void forget_accesses(uintptr_t begin, uintptr_t end)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < access_count; i++)
        if (accesses[i].begin < begin || accesses[i].begin >= end)
            accesses[kept++] = accesses[i];
    access_count = kept;
}

static void touch(const volatile void *address, unsigned size, bool is_write, uint64_t locks)
{
    if (access_count == MAX_ACCESSES)
        abort();
    Access own = {(uintptr_t)address, (uintptr_t)address + size, running.locks | locks, running.number,
                  is_write};
    check(own);
    accesses[access_count++] = own;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the compiler chooses these names
#define HOOKS(size)                                                                                          \
    void __tsan_read##size(void *address);                                                                   \
    void __tsan_write##size(void *address);                                                                  \
    void __tsan_read##size(void *address)                                                                    \
    {                                                                                                        \
        touch(address, size, false, 0);                                                                      \
    }                                                                                                        \
    void __tsan_write##size(void *address)                                                                   \
    {                                                                                                        \
        touch(address, size, true, 0);                                                                       \
    }

HOOKS(4)
HOOKS(8)

void __tsan_init(void);
void __tsan_func_entry(void *caller);
void __tsan_func_exit(void);
unsigned __tsan_atomic32_fetch_add(unsigned *address, unsigned value, int order);

void __tsan_init(void)
{
}

void __tsan_func_entry(void *caller)
{
    (void)caller;
}

/* The end of a frame counts as a write to all of it. Both functions keep their frame pointers. */
void __tsan_func_exit(void)
{
    const uintptr_t *own = __builtin_frame_address(0);
    Access frame = {(uintptr_t)own, own[0], 0, running.number, true};
    check(frame);
    forget_accesses(frame.begin, frame.end);
}

unsigned __tsan_atomic32_fetch_add(unsigned *address, unsigned value, int order)
{
    (void)order;
    touch(address, sizeof *address, true, lock_bit(&access_count, NULL));
    *address += value;
    return *address - value;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
