/* The private copies of constructs other than loops. What one thread runs once, as in `sections`, `single`
 * and `target`, has a sequential result to keep. */
#ifndef ANALYSIS_RACES_REGION_COPIES_H
#define ANALYSIS_RACES_REGION_COPIES_H

#include "analysis/races/query.h"

/* Returns whether the group is such a copy. */
bool check_region_copy(RaceQuery *race, const Group *group);

#endif
