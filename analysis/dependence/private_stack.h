/* Private copies live on the threads' stacks, all of them at once. A thread may have as little as 2 MiB,
 * unless OMP_STACKSIZE says more. */
#ifndef ANALYSIS_DEPENDENCE_PRIVATE_STACK_H
#define ANALYSIS_DEPENDENCE_PRIVATE_STACK_H

#include "analysis/dependence/query.h"

enum { MAX_COPY_BYTES = 1 << 20, MAX_STACK_BYTES = 2000000 };

/* Whether one more copy may be suggested, which then counts. */
bool reserve_bytes(LoopQuery *query, Wide bytes);
bool reserve_copy(LoopQuery *query, const Variable *variable);
void doubt_size(LoopQuery *query, const Variable *variable);
/* The copies that a construct makes, with those of the constructs around it. */
void check_stack(LoopQuery *query, const Scope *scope);
/* The same for each construct in a region, other than its loops. */
void check_region_stacks(LoopQuery *query);

#endif
