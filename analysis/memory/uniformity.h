/* Which values are the same in all threads of a team. Two iterations of a shared-out loop may run on
 * different threads, so any other value from before the loop is, within it, one that varies. */
#ifndef ANALYSIS_MEMORY_UNIFORMITY_H
#define ANALYSIS_MEMORY_UNIFORMITY_H

#include "analysis/memory/state.h"

bool is_uniform_value(State *state, const Team *team, Term *value);
/* What a value from before the judged loop is to the thread that runs the iteration. */
Term *thread_view(State *state, Term *value);

#endif
