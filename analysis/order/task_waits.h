/* Whether a task has completed by some later point of its parent, or by the start of a later sibling
 * (OpenMP 5.2, 12.5, 15.4 and 15.5). */
#ifndef ANALYSIS_ORDER_TASK_WAITS_H
#define ANALYSIS_ORDER_TASK_WAITS_H

#include "analysis/order/instances.h"

typedef struct {
    const LoopQuery *whole;
    GPtrArray *nodes; /* Event: each EVENT_TASK that can order anything */
} TaskGraph;

TaskGraph task_graph_new(const LoopQuery *whole);

/* The innermost scope from this one on whose code is another task's, explicit or implicit; or NULL. */
const Scope *generator_of(const Scope *scope);
/* Whether the scope is around the stretch's later end, as the same instance as around the earlier one. */
bool is_around_both(const Stretch *stretch, const Scope *scope);

/* The stretch begins with the task's EVENT_TASK. This errs towards false. With `searches`, the order may also
 * pass through any iteration of a loop in between. */
Term *is_awaited(const TaskGraph *graph, const Stretch *stretch, bool searches);
/* Adds conditions, under each of which it surely is not awaited. */
void add_ways_unawaited(const TaskGraph *graph, const Stretch *stretch, GPtrArray *ways);

#endif
