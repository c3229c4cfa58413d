/* Loops. The body runs once, for an iteration that stands for all, under a plan of what the loop changes. If
 * the body belies the plan, the plan is weakened and the body runs again. */
#ifndef ANALYSIS_EXECUTE_LOOP_H
#define ANALYSIS_EXECUTE_LOOP_H

#include "analysis/memory/state.h"

/* Runs the body until its plan holds. Leaves the state as it was, but for the events. NULL without fuel. */
Iteration *run_loop(State *state, const Node *loop);
void execute_loop(State *state, const Node *loop);

#endif
