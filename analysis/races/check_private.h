/* Whether private copies keep the sequential result: their first values, the values that pass from one
 * iteration to the next, and their last ones (2.19.4). */
#ifndef ANALYSIS_RACES_CHECK_PRIVATE_H
#define ANALYSIS_RACES_CHECK_PRIVATE_H

#include "analysis/races/query.h"

void check_copy(RaceQuery *race, const Group *group);
/* Whether no read of a private copy can come before it is set. */
bool check_first_value(RaceQuery *race, const Group *group);
/* A place after the statement that surely reads the variable or a part of it, before anything sets any; or
 * NULL. */
const Node *element_reader_after(const Node *statement, const Variable *variable);
void check_last_value(RaceQuery *race, const Object *copy, const Group *group);
/* Of the copies that a loop's directive makes. */
void check_kept_addresses(RaceQuery *race);

#endif
