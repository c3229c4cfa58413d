/* Whether two iterations can touch the same byte. */
#ifndef ANALYSIS_DEPENDENCE_DEPENDENCE_H
#define ANALYSIS_DEPENDENCE_DEPENDENCE_H

#include "analysis/dependence/access_groups.h"

/* Which of two iterations comes first. */
typedef enum { ORDER_FORWARD, ORDER_BACKWARD } Order;

/* One access in an iteration, and one in its copy. */
typedef struct {
    const Access *first, *second;
    Order order;
    Term *also; /* a further condition on the first */
} Pair;

typedef struct {
    unsigned kind, first, second;
} PairCursor;

Term *pair_order(const LoopQuery *query, const Pair *pair);
Term *pair_guards(const LoopQuery *query, const Pair *pair);
Term *pair_same_base(const LoopQuery *query, const Pair *pair);
Term *pair_distance(const LoopQuery *query, const Pair *pair);
/* Conditions, one of which holds wherever the two touch one byte. It stops after `limit` of them. */
GPtrArray *conflict_cases(const LoopQuery *query, const Pair *pair, bool ignores_wraps, unsigned limit);
bool may_conflict(const LoopQuery *query, const Pair *pair, bool ignores_wraps);
/* Goes through the pairs of a group that have a write, flow dependences first. `at` begins as all 0. */
bool next_pair(const LoopQuery *query, const Group *group, bool skips_repeats, PairCursor *at, Pair *pair);
/* Whether a search for conflicts that found these went on to the end. */
bool are_all_pairs(const GArray *pairs);
/* The pairs of a group that may conflict: flow dependences first, and at most `limit`, or as many as are
 * worth looking at. */
GArray *find_conflicts(const LoopQuery *query, const Group *group, unsigned limit);

#endif
