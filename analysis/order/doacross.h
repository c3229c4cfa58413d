/* The order that sinks and sources give to the iterations of a loop with `ordered(n)` (OpenMP 5.2, 15.9.6).
 */
#ifndef ANALYSIS_ORDER_DOACROSS_H
#define ANALYSIS_ORDER_DOACROSS_H

#include "analysis/dependence/dependence.h"

typedef struct Doacross Doacross;

/* NULL if the loop has no sink. `fault` is set where they are not modelled, or may wait for ever. */
const Doacross *doacross_new(const LoopQuery *query, const Scope *loop, const char **fault);
/* That the earlier access of the pair is over before the later one. With OVER it errs towards true. */
Term *is_waited_for(const Doacross *nest, const Pair *pair, Approximation mode);

#endif
