/* What is not modelled in the judged directive itself, in those around it, or in those that declare its
 * variables. */
#ifndef ANALYSIS_RACES_SURROUNDINGS_H
#define ANALYSIS_RACES_SURROUNDINGS_H

#include "analysis/races/query.h"

void check_surroundings(RaceQuery *race);

#endif
