/* A call whose body is in sight but is not run. Its summary stands for it. */
#ifndef ANALYSIS_EFFECTS_CALL_SUMMARY_H
#define ANALYSIS_EFFECTS_CALL_SUMMARY_H

#include "analysis/memory/state.h"

Term *call_by_summary(State *state, const Function *function, const Node *call, Term **arguments);
/* Location: all that such a call may change, were it made now. */
GPtrArray *summary_writes(State *state, const Function *function, const Node *call, Term **arguments);

#endif
