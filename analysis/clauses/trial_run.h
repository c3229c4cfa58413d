/* Failing to recognise a reduction or an induction is no refutation. A refutation is a few iterations on
 * made-up data, for which the clause gives another result than the sequential loop. */
#ifndef ANALYSIS_CLAUSES_TRIAL_RUN_H
#define ANALYSIS_CLAUSES_TRIAL_RUN_H

#include "analysis/clauses/reduction_operator.h"
#include "analysis/dependence/access_groups.h"

/* What the location holds before the loop; NULL if it differs by iteration. */
Term *entry_value(const LoopQuery *query, const Location *at);
/* For REDUCE_NONE, whether each operator has a run that it gets wrong. */
bool run_breaks_reduction(const LoopQuery *query, const Group *group, Reduction reduction);
bool run_breaks_linear(const LoopQuery *query, const Group *group);

#endif
