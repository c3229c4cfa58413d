/* What one clause of a contract reads and writes at a call. */
#ifndef ANALYSIS_CONTRACTS_FOOTPRINT_H
#define ANALYSIS_CONTRACTS_FOOTPRINT_H

#include "analysis/contracts/amount.h"

/* `argument` is the one that the access goes through, as `...` stands for several. */
void perform_access(Application *application, const ContractAccess *access, unsigned argument);
/* Narrows the guard to the amount, or to a chance that no witness takes if it is not known. */
void require_amount(const Application *application, const Amount *condition);
/* Says of the events from `first` on that they only combine a value into their place by this operator. */
void mark_updates(State *state, unsigned first, Operator op);

#endif
