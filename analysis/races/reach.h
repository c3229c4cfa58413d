/* Which of a region's loops a flaw of the region leaves alone. */
#ifndef ANALYSIS_RACES_REACH_H
#define ANALYSIS_RACES_REACH_H

#include "analysis/races/conflicts.h"

bool begins_member(const RaceQuery *race, const Event *event); /* a loop that the team shares */
/* Nothing can go wrong before one of the events. So a loop is spared if a barrier parts it from all of them.
 */
void spare_earlier_loops(const RaceQuery *race, Flaw *flaw, const GPtrArray *events);
/* The same of the group's pairs, where they are too many to list. */
void spare_loops_before_pairs(const RaceQuery *race, Flaw *flaw, const Group *group,
                              MayHappenInParallel *in_parallel);
/* The pairs are all that may meet. */
void confine_to_pairs(const RaceQuery *race, Flaw *flaw, const GArray *pairs);
/* The groups may overlap. If they are one, it may overlap anything. */
void confine_to_groups(const RaceQuery *race, Flaw *flaw, const Group *a, const Group *b);

#endif
