/* The part of an array that an iteration keeps to, as `a[i]` is for `a[i][j][k]`. Accesses with the same
 * slice never meet in two iterations, which one look at each shows, and no look at a pair. */
#ifndef ANALYSIS_DEPENDENCE_SLICES_H
#define ANALYSIS_DEPENDENCE_SLICES_H

#include "analysis/dependence/access_groups.h"

Term *access_slice(const LoopQuery *query, const Access *access); /* NULL if it has none */
/* Whether the condition says that the two iterations are one. */
bool equates_counters(const LoopQuery *query, const Term *condition);

#endif
