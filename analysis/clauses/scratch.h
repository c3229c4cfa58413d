/* A thread's own memory, for which it is not proved that no iteration reads what an earlier one left. */
#ifndef ANALYSIS_CLAUSES_SCRATCH_H
#define ANALYSIS_CLAUSES_SCRATCH_H

#include "analysis/dependence/access_groups.h"

/* Products of sizes are beyond the solver. If it proves for samples of those sizes that each iteration sets
 * what it reads, the verdict assumes that the real sizes do as well. */
bool assume_filled(LoopQuery *query, const Group *group);
/* Whether it is the state of a generator of random numbers: it is scrambled, and takes in nothing else. */
bool is_generator(const LoopQuery *query, const Group *group);

#endif
