/* Whether private copies keep the sequential result: their first values, the values that pass from one
 * iteration to the next, and their last ones (2.19.4). */
#ifndef ANALYSIS_RACES_CHECK_PRIVATE_H
#define ANALYSIS_RACES_CHECK_PRIVATE_H

#include "analysis/races/query.h"

void hear_copy(Hearing *hearing, const Group *group);
/* Whether no read of a private copy can come before it is set. */
bool hear_first_value(Hearing *hearing, const Group *group);
void hear_last_value(Hearing *hearing, const Object *copy, const Group *group);

#endif
