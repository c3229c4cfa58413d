/* Locks and per-thread places keep threads apart, but leave the order of the iterations open. The result
 * stays the same if the updates commute, or if no value passes from one iteration to another. */
#ifndef ANALYSIS_RACES_COMMUTATIVITY_H
#define ANALYSIS_RACES_COMMUTATIVITY_H

#include "analysis/races/query.h"

/* Accesses that never race, but whose order the schedule chooses */
/* The operator of a statement such as `x += e`, with all kinds of sum as one; or OP_NONE. */
Operator update_operator(const Event *event);
bool updates_commute(const LoopQuery *query, const Group *group, const GArray *pairs);
void assume_any_order(LoopQuery *query, const GArray *pairs);
void check_order(RaceQuery *race, const Group *group);

#endif
