/* Compressed rows: iteration i works on the entries from start[i] to start[i + 1]. These segments are apart
 * if the table never decreases, which is proved from the code that fills it, stated by a contract, or
 * assumed. */
#ifndef ANALYSIS_ASSUMPTIONS_MONOTONIC_INDEX_H
#define ANALYSIS_ASSUMPTIONS_MONOTONIC_INDEX_H

#include "analysis/assumptions/premise.h"

void offer_rising_entries(Offer *offer);

#endif
