/* Parallel regions and their barriers. Section numbers are those of OpenMP 5.0.
 *
 * A parallel region runs once, for a thread that stands for all: it is an Iteration whose counter is the
 * thread's number. As long as nothing races, a thread sees what others write only after it has synchronised
 * with them, so that is where it forgets what shared memory holds. */
#ifndef ANALYSIS_THREADS_TEAM_H
#define ANALYSIS_THREADS_TEAM_H

#include "analysis/memory/state.h"

void execute_region(State *state, const Region *region);
/* Runs the region until it is known what it writes. Leaves the state as it was, but for the events. */
Team *run_region(State *state, const Region *region);
/* The construct that gave the event to one thread of the team, or NULL if all threads may get there. */
const Scope *share_of(const Team *team, const Event *event);
void pass_barrier(State *state, const Node *node);
void note_shared_writes(State *state, GPtrArray *list, Team *team, Store *const *stores, unsigned count);
void forget_locations(State *state, const GPtrArray *locations, unsigned depth);
/* What omp_set_num_threads and its kin set (OpenMP 5.2, 2.1). */
typedef enum { ICV_THREADS, ICV_TEAMS, ICV_TEAMS_THREAD_LIMIT, ICV_ACTIVE_LEVELS } ControlVariable;
Location control_variable(State *state, ControlVariable variable);

#endif
