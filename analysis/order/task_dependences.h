/* Whether the `depend` clauses of two sibling tasks name the same storage (OpenMP 5.2, 15.9.5). Items must be
 * identical or disjoint, and GCC's and LLVM's libraries match them by their first byte. */
#ifndef ANALYSIS_ORDER_TASK_DEPENDENCES_H
#define ANALYSIS_ORDER_TASK_DEPENDENCES_H

#include "analysis/order/instances.h"

/* Term: conditions, each of which makes the later task wait for the earlier. Their bound atoms are left free.
 * With OVER they err towards true, else false. `whole` tells which pointers stay the same. */
GPtrArray *dependence_cases(const LoopQuery *whole, const Stretch *stretch, Instance earlier, Instance later,
                            Approximation mode);
/* That one of those holds. */
Term *depends_on(const LoopQuery *whole, const Stretch *stretch, Instance earlier, Instance later,
                 Approximation mode);
/* That the stretch's two ends are in one `mutexinoutset`. */
Term *share_mutex(const LoopQuery *whole, const Stretch *stretch, Approximation mode);

#endif
