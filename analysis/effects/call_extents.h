/* Execution loses track of subscripts that hang on data or on recursion. Where the callee's extents are
 * known, such accesses become those of a loop over the range that its arguments give. */
#ifndef ANALYSIS_EFFECTS_CALL_EXTENTS_H
#define ANALYSIS_EFFECTS_CALL_EXTENTS_H

#include "analysis/memory/state.h"

typedef struct {
    const Function *function;
    const Node *call;
    Term **arguments;
    Term *guard;
    unsigned first_event, time; /* as it began */
} MadeCall;

void bound_accesses(State *state, const MadeCall *made);

#endif
