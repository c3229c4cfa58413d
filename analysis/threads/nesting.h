/* Where a construct may stand among others (OpenMP 5.2, 17.1). What it does elsewhere is unspecified. */
#ifndef ANALYSIS_THREADS_NESTING_H
#define ANALYSIS_THREADS_NESTING_H

#include "analysis/memory/state.h"

/* Why the directive may not be met where execution stands, or NULL. */
const char *nesting_fault(State *state, const Directive *directive);

#endif
