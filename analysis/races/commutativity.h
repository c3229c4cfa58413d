/* Locks and per-thread places keep threads apart, but leave the order of the iterations open. The result
 * stays the same if the updates commute, or if no value passes from one iteration to another. */
#ifndef ANALYSIS_RACES_COMMUTATIVITY_H
#define ANALYSIS_RACES_COMMUTATIVITY_H

#include "analysis/races/query.h"

/* Accesses that never race, but whose order the schedule chooses */
bool updates_commute(const LoopQuery *query, const Group *group, const GArray *pairs);
void assume_any_order(LoopQuery *query, const GArray *pairs);
void check_order(RaceQuery *race, const Group *group);

#endif
