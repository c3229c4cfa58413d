/* A counter that only rises, under mutual exclusion, gives each draw a range of its own. */
#ifndef ANALYSIS_DEPENDENCE_TICKETS_H
#define ANALYSIS_DEPENDENCE_TICKETS_H

#include "analysis/dependence/dependence.h"

/* That the ranges drawn for the two accesses lie apart. `*may_wrap` is set if that holds only as long as a
 * narrow counter does not wrap around. */
Term *tickets_differ(const LoopQuery *query, const Pair *pair, bool *may_wrap);

#endif
