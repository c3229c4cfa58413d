/* Which iterations of a loop its directive lets run side by side. */
#ifndef ANALYSIS_RACES_SCHEDULE_H
#define ANALYSIS_RACES_SCHEDULE_H

#include "analysis/races/query.h"

/* Whether two iterations of a loop run side by side */
Term *has_several_threads(const RaceQuery *race, Approximation mode);
Term *in_different_chunks(const RaceQuery *race, Approximation mode);
bool depends_on_thread(const RaceQuery *race, const Pair *pair);
Term *on_different_threads(const RaceQuery *race, const Pair *pair, Approximation mode);
Term *in_different_lanes(const RaceQuery *race, const Pair *pair, Approximation mode);
/* Whether `ordered` keeps the two in order among OMPC_THREADS, or among the lanes of OMPC_SIMD. */
bool is_ordered(const RaceQuery *race, const Pair *pair, ClauseName level, Approximation mode);
/* Even the iterations of one thread may run at once (OpenMP 5.2, 10.3). */
bool has_any_order(const Directive *directive);
Term *iteration_number(Terms *terms, const Iteration *iteration); /* from 0; NULL if it is not known */
const Event *
repeated_ordered_block(const RaceQuery *race); /* one that may be its iteration's second, or NULL */

#endif
