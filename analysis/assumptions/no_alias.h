/* Pointers of different origin. That they do not overlap is proved, or becomes an assumption. */
#ifndef ANALYSIS_ASSUMPTIONS_NO_ALIAS_H
#define ANALYSIS_ASSUMPTIONS_NO_ALIAS_H

#include "analysis/dependence/access_groups.h"

/* Takes the verdict's doubt about two groups, which may be one. Returns whether the search goes on. */
typedef bool OverlapTaker(void *data, const Group *written, const Group *other);

void check_overlaps(LoopQuery *query); /* up to the first doubt */
void check_each_overlap(LoopQuery *query, OverlapTaker *take, void *data);

#endif
