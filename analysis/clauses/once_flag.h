/* `if (!ready) { ...; ready = 1; }` on a thread's own flag. Each thread is meant to run that once, so that
 * the value passes between iterations is no sign of a wrong result. */
#ifndef ANALYSIS_CLAUSES_ONCE_FLAG_H
#define ANALYSIS_CLAUSES_ONCE_FLAG_H

#include "analysis/dependence/access_groups.h"

/* Whether the group is only set under such a flag, itself perhaps, where nothing is stored by the loop's
 * counter. */
bool is_set_once(const LoopQuery *query, const Group *group);

#endif
