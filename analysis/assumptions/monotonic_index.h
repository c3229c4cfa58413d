/* Compressed rows: iteration i works on the entries from start[i] to start[i + 1]. These segments are apart
 * if the table never decreases, which becomes an assumption. */
#ifndef ANALYSIS_ASSUMPTIONS_MONOTONIC_INDEX_H
#define ANALYSIS_ASSUMPTIONS_MONOTONIC_INDEX_H

#include "analysis/dependence/query.h"

bool try_rising_bounds(LoopQuery *query, const GArray *pairs);

#endif
