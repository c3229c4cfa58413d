/* Parallel regions and their barriers. Section numbers are those of OpenMP 5.0.
 *
 * A parallel region runs once, for a thread that stands for all: it is a Run whose counter is the thread's
 * number. As long as nothing races, a thread sees what others write only after it has synchronised with them,
 * so that is where it forgets what shared memory holds. */
#ifndef ANALYSIS_THREADS_TEAM_H
#define ANALYSIS_THREADS_TEAM_H

#include "analysis/memory/state.h"

void execute_region(Machine *machine, const Region *region);
/* Runs the region until it is known what it writes. Leaves the machine as it was, but for the events. */
Team *run_region(Machine *machine, const Region *region);
void pass_barrier(Machine *machine, const Node *node);
void note_shared_writes(Machine *machine, GPtrArray *list, Team *team, Store *const *stores, unsigned count);
void forget_locations(Machine *machine, const GPtrArray *locations, unsigned depth);
Location thread_limit(Machine *machine); /* what omp_set_num_threads sets */

#endif
