/* What is tried, in turn, on accesses that may conflict and that no clause keeps apart. */
#ifndef ANALYSIS_ASSUMPTIONS_RESOLVE_H
#define ANALYSIS_ASSUMPTIONS_RESOLVE_H

#include "analysis/dependence/dependence.h"

typedef enum { UNRESOLVED, RESOLVED_BY_CONDITION, RESOLVED_BY_WITNESS, RESOLVED_WITHOUT_WRAPS } Resolution;

typedef bool WitnessSearch(void *data);

/* Only if the pairs are complete can an assumption settle them. */
Resolution resolve_conflicts(LoopQuery *query, const GArray *pairs, bool is_complete, WitnessSearch *search,
                             void *data);
/* Two of its steps, for complete pairs: the one before a witness is sought, and the one after. */
bool try_usual_premises(LoopQuery *query, const GArray *pairs);
bool try_all_premises(LoopQuery *query, const GArray *pairs);

#endif
