/* Variables that move on with the counter (OpenMP 5.0, 2.19.4.6). */
#ifndef ANALYSIS_CLAUSES_LINEAR_H
#define ANALYSIS_CLAUSES_LINEAR_H

#include "analysis/dependence/access_groups.h"

bool is_only_counted(const Group *group);
bool try_linear(LoopQuery *query, const Group *group);

#endif
