/* Integer reductions that are spread over branches, such as a flag that tests itself. What an iteration makes
 * of the old value is one term, and the solver compares that with each operator. */
#ifndef ANALYSIS_CLAUSES_REDUCTION_CASES_H
#define ANALYSIS_CLAUSES_REDUCTION_CASES_H

#include "analysis/clauses/reduction_operator.h"
#include "analysis/dependence/access_groups.h"

Reduction reduction_by_cases(const LoopQuery *query, const Fold *fold, const Group *group);

#endif
