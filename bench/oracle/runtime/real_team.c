/* Runs a directive in libgomp or libomp. Only its result shows, so this is for proofs alone: a true one gives
 * the same result whatever the timing. */
#include "directives.h"

#include <stdatomic.h>

void omp_set_num_threads(int count);
void omp_set_schedule(int kind, int chunk);

const bool is_team_simulated = false;

static atomic_bool is_excused;
static _Atomic uint64_t loops;

Outcome run_in_team(Entry *entry, const Input *input, int threads, uint64_t schedule)
{
    enum { STATIC = 1, KINDS = 3 };
    is_excused = false;
    loops = 0;
    omp_set_num_threads(threads);
    omp_set_schedule(STATIC + (int)(schedule % KINDS), 1);
    unsigned result = call_with(entry, input);
    return (Outcome){.result = result, .loops = loops, .is_excused = is_excused};
}

void trace_assume(bool holds)
{
    if (!holds)
        is_excused = true;
}

bool trace_iteration(uint64_t loop, long counter, int lanes)
{
    (void)counter, (void)lanes;
    loops |= loop;
    return false;
}

static void ignore(void)
{
}

/* The calling convention lets them all be one function. */
#define IGNORED(name) void ignored_##name(void) __asm__(#name) __attribute__((alias("ignore")));
IGNORED(trace_access)
IGNORED(trace_pause)
IGNORED(trace_construct)
IGNORED(trace_done)
IGNORED(trace_unset)
IGNORED(trace_lane_copy)
IGNORED(trace_escape)
