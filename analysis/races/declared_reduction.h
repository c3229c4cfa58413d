/* A reduction that the user declares (OpenMP 5.2, 5.5.11). It is modelled where it combines numbers as one of
 * the built-in operators does. */
#ifndef ANALYSIS_RACES_DECLARED_REDUCTION_H
#define ANALYSIS_RACES_DECLARED_REDUCTION_H

#include "analysis/clauses/reduction_operator.h"
#include "analysis/dependence/access_groups.h"
#include "analysis/solver/answer.h"

typedef struct {
    Reduction combiner; /* or REDUCE_NONE */
    bool is_other;      /* it is known to be none of them, as `omp_out -= omp_in` is */
    Answer is_neutral;  /* whether the copies begin with a value that leaves the result as it is */
} DeclaredReduction;

DeclaredReduction read_declared(const LoopQuery *query, const Group *group); /* of a thread's copy */

#endif
