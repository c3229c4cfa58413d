/* Which iterations of a loop its directive lets run side by side. */
#ifndef ANALYSIS_RACES_SCHEDULE_H
#define ANALYSIS_RACES_SCHEDULE_H

#include "analysis/races/query.h"

/* Whether two iterations of a loop run side by side */
Term *has_several_threads(const Hearing *hearing, bool is_proof);
Term *in_different_chunks(const Hearing *hearing, bool is_proof);
bool depends_on_thread(const Hearing *hearing, const Pair *pair);
Term *on_different_threads(const Hearing *hearing, const Pair *pair, bool is_proof);
Term *in_different_lanes(const Hearing *hearing, const Pair *pair, bool is_proof);
bool is_ordered(const Hearing *hearing, const Pair *pair, bool is_proof);
Term *iteration_number(Terms *terms, const Iteration *iteration); /* from 0; NULL if it is not known */

#endif
