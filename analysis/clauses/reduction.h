/* Reductions (OpenMP 5.0, 2.19.5): every write combines the old value with others by one operator, and the
 * old value goes nowhere else. */
#ifndef ANALYSIS_CLAUSES_REDUCTION_H
#define ANALYSIS_CLAUSES_REDUCTION_H

#include "analysis/clauses/reduction_operator.h"
#include "analysis/dependence/access_groups.h"
#include "analysis/solver/answer.h"

/* Whether the loop only combines the group's elements with other values, by one operator. No needs a reason:
 * the old value goes elsewhere, or each operator fails a trial run. */
Answer find_reduction(const LoopQuery *query, const Group *group, Reduction *reduction);
/* What a clause needs beyond that, as its copies begin at the identity. It doubts the loop unless it is true.
 */
bool check_identity(LoopQuery *query, const Group *group, Reduction reduction);
const char *reduction_name(Reduction reduction);
Answer try_reduction(LoopQuery *query, const Group *group);

#endif
