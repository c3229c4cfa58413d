/* A call in the bound of a loop, as in `i < count(list)`. */
#ifndef ANALYSIS_EXECUTE_BOUND_CALL_H
#define ANALYSIS_EXECUTE_BOUND_CALL_H

#include "analysis/memory/state.h"

/* Evaluates the iteration's test. A bound that is computed anew each time, by a callee's own loops, still has
 * one value if it only reads what the loop leaves alone. */
Term *evaluate_test(State *state, Iteration *iteration, const Node *test);

#endif
