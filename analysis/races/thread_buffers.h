/* What an iteration finds in the buffer of its thread, where the schedule decides which iterations came
 * before.
 */
#ifndef ANALYSIS_RACES_THREAD_BUFFERS_H
#define ANALYSIS_RACES_THREAD_BUFFERS_H

#include "analysis/races/query.h"

/* Of memory that the thread's number picks. Returns whether the order of the iterations is yet to be checked.
 */
bool check_thread_buffer(RaceQuery *race, const Group *group);
/* Pairs of a scatter into the thread's own slice, and of a sweep over all threads' slices. The sweep meets
 * whichever entry the data pick, so here they pick the first. */
GArray *with_first_entries(const RaceQuery *race, const GArray *pairs);
/* Whether the teams of several threads may pick the same place. That is recorded as a flaw. */
bool check_other_teams(RaceQuery *race, const Group *group);
/* If each iteration ends by resetting entries, as with marks or a sparse accumulator, this assumes that it
 * resets all that it has changed. */
bool assume_restored(RaceQuery *race, const Group *group);
/* One entry of such a table may lead elsewhere for each thread. */
bool has_rows_of_own_table(const RaceQuery *race, const Group *group);

#endif
