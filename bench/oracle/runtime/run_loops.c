/* Runs each generated loop on many inputs, and prints the number of each claim that does not hold, with the
 * cause. */
#include "loops.h"

#include <stdio.h>

#define MISOBSERVED "the shadow memory and the log of accesses disagree"

enum { PROOF_INPUTS = 24, WITNESS_INPUTS = 20000, THREADS = 3 };

void omp_set_num_threads(int count);

static unsigned run(const Claim *claim, Entry *entry, uint64_t seed)
{
    const int *parameters = claim->parameters;
    unsigned long slot = 0;
    trace_reset(claim, __builtin_frame_address(0), &slot);
    for (int i = 0; i < REGION_COUNT; i++)
        trace_watch(regions[i].name, regions[i].address, regions[i].size);
    return call_with(entry, &(Input){seed, claim->needs, {parameters[0], parameters[1], parameters[2]}});
}

static const char *fault_of_proof(const Claim *claim)
{
    static unsigned char state[STATE_BYTES];
    for (uint64_t seed = 1; seed <= PROOF_INPUTS; seed++) {
        unsigned result = run(claim, claim->traced, seed * 7919);
        Trace trace = trace_result();
        if (trace.is_misobserved)
            return MISOBSERVED;
        if (trace.is_excused)
            continue;
        if (trace.has_conflict)
            return "false proof: two iterations conflict";
        keep_state(state);
        if (run(claim, claim->parallel, seed * 7919) != result || !keep_state(state))
            return "false proof: the directive changes the result";
    }
    return NULL;
}

/* A loop that no input reaches is judged as if it were reached, which cannot be replayed. */
static const char *fault_of_witness(const Claim *claim)
{
    bool is_reached = false;
    for (uint64_t seed = 1; seed <= WITNESS_INPUTS; seed++) {
        run(claim, seed % 2 ? claim->traced : claim->callee, seed * 7919);
        if (trace_result().is_misobserved)
            return MISOBSERVED;
        is_reached |= trace_result().is_reached;
        if (trace_result().has_conflict)
            return NULL;
    }
    return is_reached ? "false witness: it does not replay" : NULL;
}

int main(void)
{
    omp_set_num_threads(THREADS);
    trace_accesses();
    for (int i = 0; i < claim_count; i++) {
        const char *fault = !claims[i].traced    ? NULL
                            : claims[i].parallel ? fault_of_proof(&claims[i])
                                                 : fault_of_witness(&claims[i]);
        if (fault)
            printf("%d %s\n", i, fault);
    }
    return 0;
}
