/* What is proved of entries by the loop that stored them: each has the value that one of its iterations gave
 * it, and two of them those of two iterations. */
#ifndef ANALYSIS_ASSUMPTIONS_FILLED_ENTRIES_H
#define ANALYSIS_ASSUMPTIONS_FILLED_ENTRIES_H

#include "analysis/assumptions/premise.h"

void offer_filled_entries(Offer *offer);

#endif
