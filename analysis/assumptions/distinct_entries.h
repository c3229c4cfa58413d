/* Plain stores through an index array, as in `y[row[i]] = x[i]`. That its entries are distinct becomes an
 * assumption. It never does for an iteration that reads what was there before, as a histogram's does. */
#ifndef ANALYSIS_ASSUMPTIONS_DISTINCT_ENTRIES_H
#define ANALYSIS_ASSUMPTIONS_DISTINCT_ENTRIES_H

#include "analysis/assumptions/premise.h"

void offer_distinct_entries(Offer *offer);

#endif
