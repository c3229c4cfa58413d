/* Of an atomic statement, only the accesses to one location are atomic (OpenMP 5.2, 4.3.1.3 and 15.8.4). */
#ifndef ANALYSIS_THREADS_ATOMIC_H
#define ANALYSIS_THREADS_ATOMIC_H

#include "analysis/memory/state.h"

/* The statement has just run under the innermost lock, and left the events from `first` on. That lock is
 * taken off all others. */
void narrow_atomic(State *state, const Directive *directive, unsigned first);

#endif
