/* Records what each iteration of a loop touches: in the shadow memory of `loopjury cc`, and in a log, which
 * has every pair for the replay of a witness. */
#include "loops.h"

#include "runtime/observer/accesses.h"
#include "runtime/observer/nest.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ACCESSES = 1 << 15, MAX_WATCHED = 64, STACK_BYTES = 1 << 20 };

typedef struct {
    uintptr_t begin, end;
    int iteration, counter;
    bool is_write;
} Logged;

static struct {
    const Claim *claim;
    uintptr_t stack_top;
    struct {
        uintptr_t begin, end;
        bool has_clause;
    } watched[MAX_WATCHED];
    MarkedLoop loop;
    loopjury_entry *slot;
    Logged accesses[MAX_ACCESSES];
    int watched_count, access_count, iteration, counter;
    bool is_on;
    unsigned random;
    Trace result;
} state;

void trace_reset(const Claim *claim, const void *stack_top, unsigned long *slot)
{
    if (!nest.levels)
        nest_begin();
    state.slot = slot;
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

void trace_access(const void *address, size_t size, Use use, const void *code)
{
    bool is_write = use & USE_WRITE;
    if (!state.is_on || size == 0 || !is_shared((uintptr_t)address))
        return;
    if (state.access_count == MAX_ACCESSES)
        abort();
    state.accesses[state.access_count++] =
        (Logged){(uintptr_t)address, (uintptr_t)address + size, state.iteration, state.counter, is_write};
    (is_write ? observe_write : observe_read)((uintptr_t)address, size, (uint32_t)(uintptr_t)code);
}

void trace_begin(bool is_assumed)
{
    state.result.is_reached = true;
    state.result.is_excused |= !is_assumed;
    state.access_count = state.iteration = 0;
    state.loop = (MarkedLoop){.name = ""};
    nest_enter(state.slot, &state.loop, (const void *)state.stack_top, 0);
}

void trace_iteration(int counter)
{
    state.is_on = true;
    state.iteration++;
    state.counter = counter;
    static const Watched shared = {.name = ""};
    if (nest_next(state.slot, counter))
        nest_watch((const void *)(state.stack_top - STACK_BYTES), STACK_BYTES, &shared);
}

static bool is_claimed(const Logged *access, int side)
{
    const Claim *claim = state.claim;
    return claim->counters[side] == ANY ||
           (claim->counters[side] == access->counter && claim->writes[side] == access->is_write);
}

void trace_end(void)
{
    state.is_on = false;
    state.result.is_excused |= state.claim->needs_iteration && state.iteration == 0;
    nest_leave(state.slot);
    bool has_any = false;
    for (int i = 0; i < state.access_count && !(has_any && state.result.has_conflict); i++) {
        const Logged *earlier = &state.accesses[i];
        for (int j = i + 1; j < state.access_count && (!has_any || is_claimed(earlier, 0)); j++) {
            const Logged *later = &state.accesses[j];
            bool conflicts = earlier->iteration != later->iteration &&
                             (earlier->is_write || later->is_write) && earlier->begin < later->end &&
                             later->begin < earlier->end;
            has_any |= conflicts;
            state.result.has_conflict |= conflicts && is_claimed(earlier, 0) && is_claimed(later, 1);
        }
    }
    state.result.is_misobserved |= has_any != (((const Tally *)state.loop.tally)->dependences > 0);
}

int traced_rand(void)
{
    trace_access(&state.random, sizeof state.random, USE_WRITE, NULL);
    return (int)(state.random++ % 7);
}
