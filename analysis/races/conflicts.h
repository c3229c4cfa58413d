/* Pairs of accesses that two threads may make at once. */
#ifndef ANALYSIS_RACES_CONFLICTS_H
#define ANALYSIS_RACES_CONFLICTS_H

#include "analysis/races/query.h"

/* A condition for a proof errs towards "they can meet", and one for a witness the other way. */
typedef Term *MayHappenInParallel(const RaceQuery *race, const Pair *pair, Approximation mode);

/* The pairs of the group that may conflict under that condition, which they keep as their `also`. */
GArray *find_parallel_pairs(const RaceQuery *race, const Group *group, MayHappenInParallel *in_parallel);
/* Refutes the query with the first of the pairs that has a witness, and returns that pair. */
const Pair *find_witness(RaceQuery *race, const Group *group, const GArray *pairs,
                         MayHappenInParallel *in_parallel);
/* The same for a data race. At a place that all threads share, it also looks past what is not understood. */
const Pair *find_race(RaceQuery *race, const Group *group, const GArray *pairs,
                      MayHappenInParallel *in_parallel);
/* The same for pairs from `find_flows`: the read must get the other iteration's value. */
bool find_flow_witness(RaceQuery *race, const Group *group, const GArray *flows,
                       MayHappenInParallel *in_parallel);
/* That the iteration has not set what it reads, unless that takes particular parameters, such as an empty
 * inner loop. */
Term *is_surely_uncovered(const LoopQuery *query, const Group *group, const Access *read);
Term *exclude_each_other(const RaceQuery *race, const Pair *pair, Approximation mode);
bool holds_lock(const RaceQuery *race, const Event *event);
bool may_be_synchronised(const RaceQuery *race, const Event *first, const Event *other);
bool spans_teams(const RaceQuery *race);
const char *lock_advice(const RaceQuery *race,
                        const Pair *pair); /* why its locks fail, or NULL if it has none */
bool check_streams(RaceQuery *race, const Group *group, const GArray *pairs); /* false if it is no stream */

#endif
