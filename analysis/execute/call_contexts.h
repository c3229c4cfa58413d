/* Taking execution to the code that is to be judged. */
#ifndef ANALYSIS_EXECUTE_CALL_CONTEXTS_H
#define ANALYSIS_EXECUTE_CALL_CONTEXTS_H

#include "analysis/memory/state.h"

/* With the work that getting from a function's beginning to its loops may take. */
State *visiting_state(Usage *usage, const Visitor *visitor);

/* Runs a function for any arguments. False if it did not get to the end. */
typedef bool RootRunner(const Function *function, const Visitor *visitor);
/* Reaches the `followed` functions through every chain of calls that is in sight. That array is the
 * visitor's, and gains the functions on the way. */
void visit_call_contexts(const Usage *usage, bool *followed, const Visitor *visitor, RootRunner *run_root);

void mark_with_callees(const Usage *usage, const Function *function, bool *marks); /* by Function.index */
/* By Function.index: whether it has callers in sight that visit_call_contexts does not go through. */
bool *with_further_callers(const Usage *usage);
/* Follows the calls in sight of any function, from as far out as possible. Other files may make more, so
 * these can only show that an assumption is false. */
void visit_callers_in_sight(const Usage *usage, bool *followed, const Visitor *visitor, RootRunner *run_root);
/* Whether the running call leaves a condition as open as it was, by passing a value that is not fixed for a
 * parameter that it names. A witness there would only pick a value that the condition rules out.
 * Several arguments that one value decides, as in `f(n, n - 1)`, leave no such choice. */
bool call_leaves_open(const State *state, const Assumption *assumption);
bool has_name(const char *text, const char *name); /* as a whole word */

#endif
