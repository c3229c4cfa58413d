/* private, firstprivate and lastprivate (OpenMP 5.0, 2.19.4), by the flow of values. */
#ifndef ANALYSIS_CLAUSES_PRIVATIZE_H
#define ANALYSIS_CLAUSES_PRIVATIZE_H

#include "analysis/dependence/access_groups.h"
#include "analysis/solver/answer.h"

/* A TermTest: an unknown other than the counter of an inner loop. */
bool differs_by_iteration(const Term *term, const void *query);
/* Adds the pairs in which a read may get what another iteration wrote. True if one may get the first value.
 */
bool find_flows(const LoopQuery *query, const Group *group, GArray *flows);
/* A write that the last iteration may not repeat. If there is none, `has_condition` tells whether the loop
 * may set nothing. */
const Access *write_that_may_be_last(const LoopQuery *query, const Group *group, bool *has_condition);
/* What stands in the way comes back too: pairs that carry a value, or a write whose value may be the last. */
Answer try_private(LoopQuery *query, const Group *group, GArray **flows, const Access **last);

#endif
