/* Pointers of different origin. That they do not overlap is proved, or becomes an assumption. */
#ifndef ANALYSIS_ASSUMPTIONS_NO_ALIAS_H
#define ANALYSIS_ASSUMPTIONS_NO_ALIAS_H

#include "analysis/dependence/query.h"

void check_overlaps(LoopQuery *query);

#endif
