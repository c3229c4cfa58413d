/* The query about a parallel region: all pairs of accesses that no loop's own query covers. */
#ifndef ANALYSIS_RACES_REGION_H
#define ANALYSIS_RACES_REGION_H

#include "analysis/races/query.h"

void check_region(State *state, const Region *region, const Directive *owner, DirectiveResult *result);

#endif
