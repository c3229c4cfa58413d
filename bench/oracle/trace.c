/* Records what each iteration touches. The compiler's ThreadSanitizer pass reports the accesses, and the
 * hooks here take the place of its runtime. */
#include "runtime.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ACCESSES = 1 << 15, MAX_WATCHED = 64, STACK_BYTES = 1 << 20 };

typedef struct {
    uintptr_t begin, end;
    int iteration, counter;
    bool is_write;
} Access;

static struct {
    const Claim *claim;
    uintptr_t stack_top;
    struct {
        uintptr_t begin, end;
        bool has_clause;
    } watched[MAX_WATCHED];
    Access accesses[MAX_ACCESSES];
    int watched_count, access_count, iteration, counter;
    bool is_on;
    unsigned random;
    Trace result;
} state;

void trace_reset(const Claim *claim, const void *stack_top)
{
    state.claim = claim;
    state.stack_top = (uintptr_t)stack_top;
    state.watched_count = 0;
    state.random = 0;
    state.result = (Trace){0};
}

Trace trace_result(void)
{
    return state.result;
}

/* The name stands between spaces. */
void trace_watch(const char *name, const void *address, size_t size)
{
    if (state.watched_count == MAX_WATCHED)
        abort();
    state.watched[state.watched_count].begin = (uintptr_t)address;
    state.watched[state.watched_count].end = (uintptr_t)address + size;
    state.watched[state.watched_count++].has_clause = strstr(state.claim->clauses, name) != NULL;
}

/* Each thread has its own copy of what a clause names, and of the stack's variables that are not watched. */
static bool is_shared(uintptr_t address)
{
    for (int i = state.watched_count - 1; i >= 0; i--)
        if (state.watched[i].begin <= address && address < state.watched[i].end)
            return !state.watched[i].has_clause;
    return address > state.stack_top || address < state.stack_top - STACK_BYTES;
}

static void record(const void *address, size_t size, bool is_write)
{
    if (!state.is_on || size == 0 || !is_shared((uintptr_t)address))
        return;
    if (state.access_count == MAX_ACCESSES)
        abort();
    state.accesses[state.access_count++] =
        (Access){(uintptr_t)address, (uintptr_t)address + size, state.iteration, state.counter, is_write};
}

void trace_begin(bool is_assumed)
{
    state.result.is_reached = true;
    state.result.is_excused |= !is_assumed;
    state.access_count = state.iteration = 0;
}

void trace_iteration(int counter)
{
    state.is_on = true;
    state.iteration++;
    state.counter = counter;
}

static bool is_claimed(const Access *access, int side)
{
    const Claim *claim = state.claim;
    return claim->counters[side] == ANY ||
           (claim->counters[side] == access->counter && claim->writes[side] == access->is_write);
}

void trace_end(void)
{
    state.is_on = false;
    state.result.is_excused |= state.claim->needs_iteration && state.iteration == 0;
    for (int i = 0; i < state.access_count && !state.result.has_conflict; i++) {
        const Access *earlier = &state.accesses[i];
        for (int j = i + 1; j < state.access_count && is_claimed(earlier, 0); j++) {
            const Access *later = &state.accesses[j];
            state.result.has_conflict |=
                earlier->iteration != later->iteration && (earlier->is_write || later->is_write) &&
                earlier->begin < later->end && later->begin < earlier->end && is_claimed(later, 1);
        }
    }
}

void *traced_memset(void *to, int byte, size_t size)
{
    record(to, size, true);
    return memset(to, byte, size);
}

void *traced_memmove(void *to, const void *from, size_t size)
{
    record(from, size, false);
    record(to, size, true);
    return memmove(to, from, size);
}

int traced_rand(void)
{
    record(&state.random, sizeof state.random, true);
    return (int)(state.random++ % 7);
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the compiler chooses these names
#define HOOKS(size)                                                                                          \
    void __tsan_read##size(void *address)                                                                    \
    {                                                                                                        \
        record(address, size, false);                                                                        \
    }                                                                                                        \
    void __tsan_write##size(void *address)                                                                   \
    {                                                                                                        \
        record(address, size, true);                                                                         \
    }

HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)

void __tsan_read_range(void *address, size_t size)
{
    record(address, size, false);
}

void __tsan_write_range(void *address, size_t size)
{
    record(address, size, true);
}

void __tsan_init(void)
{
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
