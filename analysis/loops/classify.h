/* The verdict on one loop: each group of accesses must be free of conflicts, or be cured by a clause. */
#ifndef ANALYSIS_LOOPS_CLASSIFY_H
#define ANALYSIS_LOOPS_CLASSIFY_H

#include "analysis/memory/state.h"

/* Execution stands just before the loop's first test. `irregular` is a jump that keeps it from being run.
 */
Verdict classify_loop(State *state, const Node *loop, const Node *irregular);
/* At a call, where what the general verdict's clauses read must exist too. */
Verdict classify_again(State *state, const Node *loop, const Verdict *general);

#endif
