/* Where a construct may stand among others (OpenMP 5.2, 17.1). What it does elsewhere is unspecified. */
#ifndef ANALYSIS_THREADS_NESTING_H
#define ANALYSIS_THREADS_NESTING_H

#include "analysis/memory/state.h"

/* Why the directive may not be met where execution stands, or NULL. */
const char *nesting_fault(State *state, const Directive *directive);
/* The loop in whose own region the code is, if that has `order(concurrent)`, or lanes; else NULL. */
const Directive *unordered_loop_around(const State *state);
const Directive *lanes_around(const State *state);
const char *critical_name(const Directive *directive); /* "" if it has none */

#endif
