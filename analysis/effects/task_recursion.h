/* A call by which a function that makes tasks comes back to itself. Its summary stands for it: the pairs
 * within it are those of that function's own query, by induction on the depth of the calls. */
#ifndef ANALYSIS_EFFECTS_TASK_RECURSION_H
#define ANALYSIS_EFFECTS_TASK_RECURSION_H

#include "analysis/memory/state.h"

/* How often the function is running already, if it is such a one and a query is being made; else 0. */
unsigned task_recursion_depth(const State *state, const Function *function);

/* Puts the accesses that follow into a task that only groups and barriers wait for, unless the function
 * awaits its own. The caller restores the scope. */
void begin_descendants(State *state, const Function *function, const Node *call);

/* If the function walks a tree, makes its accesses to that, and returns true. */
bool touch_tree(State *state, const Function *function, const Node *call, Term **arguments);

#endif
