/* Calls. A body that is in sight runs in place where it can; otherwise its summary stands for it. */
#ifndef ANALYSIS_EXECUTE_CALL_H
#define ANALYSIS_EXECUTE_CALL_H

#include "analysis/memory/state.h"

Term *evaluate_call(State *state, const Node *call);
/* Runs the body with arguments of the parameters' types, and returns the result. */
Term *call_in_frame(State *state, const Function *function, const Node *call, Term **arguments,
                    Recursion *recursion);
/* Runs a function for any arguments; with `in_team`, as every thread of a team would. */
void execute_function(State *state, const Function *function, bool in_team);
bool is_argument_count(const Term *term); /* main's argc */

#endif
