/* A thread's copy begins at the operator's identity, and not at the running value. */
#ifndef ANALYSIS_CLAUSES_REDUCTION_START_H
#define ANALYSIS_CLAUSES_REDUCTION_START_H

#include "analysis/clauses/reduction_operator.h"
#include "analysis/dependence/access_groups.h"

/* Each doubts the loop unless it returns true. */
bool check_guarded_reads(LoopQuery *query, const Fold *fold);
bool check_floating_extreme(LoopQuery *query, const Fold *fold, const Event *write, Reduction reduction);

#endif
