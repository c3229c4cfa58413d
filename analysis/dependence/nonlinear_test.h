/* The last test of a pair: its subscripts and bounds with their products and quotients, as in `ij % n`,
 * packed triangles, and work that is split by hand. */
#ifndef ANALYSIS_DEPENDENCE_NONLINEAR_TEST_H
#define ANALYSIS_DEPENDENCE_NONLINEAR_TEST_H

#include "analysis/dependence/dependence.h"

/* True only if `conflict` cannot hold under the pair's `guards` and what is known before the loop. */
bool never_meet(const LoopQuery *query, const Pair *pair, Term *conflict, Term *guards);

#endif
