/* Two iterations, and inputs for which they really collide. isl proposes values, and substitution confirms
 * them. */
#ifndef ANALYSIS_WITNESS_WITNESS_H
#define ANALYSIS_WITNESS_WITNESS_H

#include "analysis/dependence/dependence.h"
#include "analysis/witness/under_approximate.h"

bool try_witness(LoopQuery *query, const Group *group, const Pair *pair);
/* For two threads, at a place that no data choose. Only whether they get there is open. */
bool try_race_witness(LoopQuery *query, const Group *group, const Pair *pair, Latitude latitude);
/* Whether some input makes the condition hold in one iteration. */
bool really_happens(const LoopQuery *query, Term *condition);
/* The same of a guard, where a witness may choose more. */
bool is_reached(const LoopQuery *query, Term *guard, Latitude latitude);

#endif
