/* The search for parameters on which the two versions leave different outputs. */
#ifndef ANALYSIS_EQUIVALENCE_DIFFERENCE_H
#define ANALYSIS_EQUIVALENCE_DIFFERENCE_H

#include "analysis/rewrites.h"
#include "analysis/solver/scop.h"

/* Each gives NULL, or a witness in `arena`. */
const OutputDifference *differ_at_small_sizes(Arena *arena, const ScopPair *pair);
/* `suspects` are those of a failed proof, or NULL. */
const OutputDifference *differ_at_any_size(Arena *arena, const ScopPair *pair, const GPtrArray *suspects);

#endif
