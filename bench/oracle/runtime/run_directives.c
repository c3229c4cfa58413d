/* Runs each generated directive with many inputs, teams and schedules, and prints the number of each claim
 * that does not hold, with the cause. */
#include "directives.h"

#include <stdio.h>

enum { SIMULATED_RUNS = 48, REAL_RUNS = 4, ERROR_RUNS = 20000, MAX_GCC_THREADS = 12 };

typedef struct {
    int number; /* of the program */
    Entry *entry;
    Input input;
    int threads;
} Run;

/* What the run shows to be wrong with the directive, or NULL. */
static const char *symptom_of(const Run *run)
{
    static unsigned char state[STATE_BYTES];
    const DirectiveClaim *claim = &directive_claims[run->number];
    Outcome expected = run_in_team(sequential_entries[run->number], &run->input, 1, 0);
    if (expected.is_excused)
        return NULL;
    if (claim->depends_on_team && run->threads > 1)
        expected = run_in_team(run->entry, &run->input, run->threads, run->input.seed + 1);
    keep_state(state);
    Outcome outcome = run_in_team(run->entry, &run->input, run->threads, run->input.seed);
    if (outcome.is_excused || (claim->needed_loops & ~outcome.loops))
        return NULL;
    if (outcome.fault)
        return outcome.fault;
    if (claim->is_error && outcome.reads_unset)
        return "an unset copy is read";
    bool is_same = outcome.result == expected.result && keep_state(state);
    return is_same || claim->has_free_result ? NULL : "the result changes";
}

/* Builds take turns. Some collisions take a thread for each iteration, but GCC cannot have so many: it
 * multiplies their number by the chunk size in the counter's type, which may be a char. */
static Run plan_run(int number, int turn)
{
    static const int teams[] = {2, 3, 4, 7, 12, 1, 2, 5, 3, 11, 2, 4, MAX_THREADS};
    const DirectiveClaim *claim = &directive_claims[number];
    bool is_gcc = !clang_entries || (gcc_entries && turn % 2);
    uint64_t seed = (uint64_t)(turn + 1) * 7919 + (uint64_t)is_team_simulated;
    int threads = teams[(size_t)turn % (sizeof teams / sizeof *teams)];
    return (Run){number,
                 is_gcc ? gcc_entries[number] : clang_entries[number],
                 {seed, claim->needs, {turn < 2 ? 10 : ANY, ANY, ANY}},
                 is_gcc && threads > MAX_GCC_THREADS ? MAX_GCC_THREADS : threads};
}

static void hold_proof(int number)
{
    for (int turn = 0; turn < (is_team_simulated ? SIMULATED_RUNS : REAL_RUNS); turn++) {
        Run run = plan_run(number, turn);
        const char *symptom = symptom_of(&run);
        if (symptom) {
            printf("%d false proof: %s (%s, %s, %d threads)\n", number, symptom,
                   gcc_entries && run.entry == gcc_entries[number] ? "GCC" : "Clang",
                   is_team_simulated ? "simulated" : "its own runtime", run.threads);
            return;
        }
    }
}

static void hold_error(int number)
{
    for (int turn = 0; turn < ERROR_RUNS; turn++) {
        Run run = plan_run(number, turn);
        if (symptom_of(&run))
            return;
    }
    printf("%d false alarm: no run races or changes the result\n", number);
}

int main(void)
{
    trace_accesses();
    for (int i = 0; i < claim_count; i++) {
        if (sequential_entries[i] && !directive_claims[i].is_error)
            hold_proof(i);
        else if (sequential_entries[i] && is_team_simulated)
            hold_error(i);
    }
    return 0;
}
