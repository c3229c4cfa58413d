/* Loops. The body runs once, for an iteration that stands for all, under an invariant of what the loop
 * changes. If the body belies the invariant, the invariant is weakened and the body runs again. */
#ifndef ANALYSIS_EXECUTE_LOOP_H
#define ANALYSIS_EXECUTE_LOOP_H

#include "analysis/memory/state.h"

/* Runs the body until its invariant holds. Leaves the state as it was, but for the events. NULL without fuel.
 */
Iteration *run_loop(State *state, const Node *loop);
void execute_loop(State *state, const Node *loop);

#endif
