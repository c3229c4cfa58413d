/* Work that is split by hand: iteration or thread t takes the slice from `t * size`, or from `t * n / parts`.
 * To isl such bounds are unrelated unknowns, so it is told that they rise with t. */
#ifndef ANALYSIS_DEPENDENCE_BLOCK_PARTITION_H
#define ANALYSIS_DEPENDENCE_BLOCK_PARTITION_H

#include "analysis/dependence/dependence.h"

/* What follows for the bounds of slices, such as `t * size`, from the two iterations being
 * different */
Term *slice_facts(const LoopQuery *query, const Pair *pair, Term *guards);

#endif
