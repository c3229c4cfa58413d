/* Data that choose a place within a row, as in `w[thread * n + index[j]]`. That they stay within it becomes
 * an assumption. It is one of range, so it also serves for updates. */
#ifndef ANALYSIS_ASSUMPTIONS_BOUNDED_ENTRIES_H
#define ANALYSIS_ASSUMPTIONS_BOUNDED_ENTRIES_H

#include "analysis/assumptions/premise.h"

void offer_bounded_entries(Offer *offer);

#endif
