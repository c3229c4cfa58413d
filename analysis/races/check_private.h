/* Whether private copies keep the sequential result: their first values, the values that pass from one
 * iteration to the next, and their last ones (2.19.4). */
#ifndef ANALYSIS_RACES_CHECK_PRIVATE_H
#define ANALYSIS_RACES_CHECK_PRIVATE_H

#include "analysis/races/query.h"

void check_copy(RaceQuery *race, const Group *group);
/* Whether no read of a private copy can come before it is set. */
bool check_first_value(RaceQuery *race, const Group *group);
/* Whether the code after the statement is to read the original or a part of it, before anything sets any. */
bool is_read_afterwards(const Usage *usage, const Node *statement, const Object *copy);
void check_last_value(RaceQuery *race, const Object *copy, const Group *group);
/* A counter that goes back has a value only if each of the collapsed loops has an iteration. */
void check_last_count(RaceQuery *race, const Object *copy);
/* Of the copies that a loop's directive makes. */
void check_kept_addresses(RaceQuery *race);

#endif
