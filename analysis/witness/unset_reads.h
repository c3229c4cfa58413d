/* The ways to show that a thread reads its private copy before anything sets it. */
#ifndef ANALYSIS_WITNESS_UNSET_READS_H
#define ANALYSIS_WITNESS_UNSET_READS_H

#include "analysis/dependence/access_groups.h"

/* Whether the read happens in the first iteration of all loops around it, before any write. */
bool is_read_first(const LoopQuery *query, const Group *group, const Access *read);
/* Code that sets the copy under one test expects that test to fail at times, even if a parameter decides it.
 * A use under another test, or in a loop, may go with it all the same. */
bool is_set_by_option(const LoopQuery *query, const Group *group, const Access *read);
/* The condition for a thread that leaves each `single` and `section` that sets the copy to the others. */
Term *when_left_to_others(const LoopQuery *query, const Group *group, Term *condition);
bool has_obstacle_before(const LoopQuery *query, unsigned order);
/* The first thread to come finds memory as it was, in the first iteration of each loop, whatever code out of
 * sight writes later on. */
bool happens_at_start(LoopQuery *query, const Event *event, Term *condition);

#endif
