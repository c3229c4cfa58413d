/* A function that calls itself, within the judged loop. The first call runs in place. All deeper ones are a
 * loop over the depth of the recursion, in which an argument moves by a constant, stays within its object, or
 * is unknown. So the bytes that they touch are known in terms of the first call's arguments. */
#ifndef ANALYSIS_EXECUTE_RECURSION_H
#define ANALYSIS_EXECUTE_RECURSION_H

#include "analysis/memory/state.h"

Term *call_recursively(State *state, const Function *function, const Node *call, Term **arguments);
Term *recursion_step(State *state, const Node *call, Term **arguments);

#endif
