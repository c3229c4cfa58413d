/* Whether `reduction` and `linear` say what the loop does (2.19.5, 2.19.4.6). */
#ifndef ANALYSIS_RACES_CHECK_REDUCTION_H
#define ANALYSIS_RACES_CHECK_REDUCTION_H

#include "analysis/races/query.h"

void hear_reduction(Hearing *hearing, const Group *group);
void hear_linear(Hearing *hearing, const Group *group);

#endif
