/* Whether an event of a thread, or of one of the tasks that it makes, is over before a later one begins.
 * "Later" is in the run in which each task runs in place. */
#ifndef ANALYSIS_ORDER_HAPPENS_BEFORE_H
#define ANALYSIS_ORDER_HAPPENS_BEFORE_H

#include "analysis/order/task_waits.h"

/* For a proof: that the two may be unordered. `searches` is as for is_awaited. */
Term *may_be_unordered(const TaskGraph *graph, const LoopQuery *query, const Event *earlier,
                       const Event *later, bool searches);
/* For a witness. Term: conditions, under each of which they are. */
GPtrArray *ways_unordered(const TaskGraph *graph, const LoopQuery *query, const Event *earlier,
                          const Event *later);

/* The outermost task that holds the one and not the other; or NULL. */
const Scope *task_of_earlier(const LoopQuery *query, const Event *earlier, const Event *later);
const Scope *task_of_later(const LoopQuery *query, const Event *earlier, const Event *later);
/* That `mutexinoutset` keeps the two apart. With OVER it errs towards true. */
Term *are_in_one_mutex_set(const TaskGraph *graph, const LoopQuery *query, const Event *earlier,
                           const Event *later, Approximation mode);

#endif
