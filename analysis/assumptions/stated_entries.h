/* What the project's contracts say of an index array: that its entries are distinct, or lie between bounds.
 * It is the user's word, so it also serves for updates. */
#ifndef ANALYSIS_ASSUMPTIONS_STATED_ENTRIES_H
#define ANALYSIS_ASSUMPTIONS_STATED_ENTRIES_H

#include "analysis/assumptions/premise.h"

const Contract *entry_contract(const LoopQuery *query, const Term *entry); /* that of its array, or NULL */
/* The value that its bound has where the entry is read, if that is the same throughout the loop; or NULL. */
Term *stated_bound(const LoopQuery *query, const Term *entry, bool is_greatest);
void offer_stated_entries(Offer *offer);

#endif
