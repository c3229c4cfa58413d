/* Conditions on a loop's parameters that rule a dependence out. */
#ifndef ANALYSIS_ASSUMPTIONS_PARAMETERS_H
#define ANALYSIS_ASSUMPTIONS_PARAMETERS_H

#include "analysis/dependence/query.h"

bool try_conditions(LoopQuery *query, const GArray *pairs);
bool try_without_wraps(LoopQuery *query, const GArray *pairs);

/* Whether the only values that the file gives to the parameters leave a conflict. */
bool conflicts_in_sight(const LoopQuery *query, const GArray *pairs);

#endif
