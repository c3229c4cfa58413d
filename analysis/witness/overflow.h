/* A number of threads for which the bounds of a thread's slice leave their type, with the sizes in sight. */
#ifndef ANALYSIS_WITNESS_OVERFLOW_H
#define ANALYSIS_WITNESS_OVERFLOW_H

#include "analysis/dependence/query.h"

/* The computation that overflows, or NULL. If that depends on arguments, the verdict asks the callers. */
const Event *find_slice_overflow(LoopQuery *query, const Team *team, const char **message);

#endif
