/* Whether code that is not in sight may keep two accesses to one fixed place apart. It can only do so as a
 * lock that is held around both, or as a barrier between them. */
#ifndef ANALYSIS_WITNESS_UNSEEN_ORDER_H
#define ANALYSIS_WITNESS_UNSEEN_ORDER_H

#include "analysis/dependence/query.h"

/* Such code may take a lock or wait at a barrier, unless it is asked for a float or a pointer. */
bool may_synchronise(const Event *event);
bool may_be_ordered_unseen(const LoopQuery *query, const Event *first, const Event *other);

#endif
