/* The order that threads make by hand: a flag that one sets with release and another awaits with acquire
 * (OpenMP 5.2, 1.4.5), and a lock that one keeps across a barrier. */
#ifndef ANALYSIS_ORDER_SIGNALS_H
#define ANALYSIS_ORDER_SIGNALS_H

#include "analysis/dependence/dependence.h"

GPtrArray *signals_of(const LoopQuery *region); /* Event: each EVENT_SIGNAL */

/* Whether one of the signals puts the accesses of two threads in order. With OVER it errs towards true. */
bool is_signalled(const LoopQuery *region, const GPtrArray *signals, const Pair *pair, Approximation mode);
/* Whether the pair is the one store to a flag and the read that awaits it. */
bool is_signal_itself(const LoopQuery *region, const GPtrArray *signals, const Pair *pair);

#endif
