/* A reduction by hand: each thread gathers a partial result in a loop, and then merges it. That the merging
 * does not race is for the region's query to say. */
#ifndef ANALYSIS_RACES_MANUAL_REDUCTION_H
#define ANALYSIS_RACES_MANUAL_REDUCTION_H

#include "analysis/clauses/reduction_operator.h"
#include "analysis/races/query.h"

/* `region` is NULL for an orphaned loop */
void check_partial_results(RaceQuery *race, const Group *group, Reduction reduction, const Node *region);

#endif
