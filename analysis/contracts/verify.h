/* Holds a body that is in sight to its contract. */
#ifndef ANALYSIS_CONTRACTS_VERIFY_H
#define ANALYSIS_CONTRACTS_VERIFY_H

#include "analysis/facts/bound_contract.h"
#include "analysis/facts/usage.h"

typedef enum {
    BODY_DISAGREES,     /* or may well do more than the contract says */
    BODY_SAYS_ALL,      /* it agrees, and is understood without the contract */
    CONTRACT_SAYS_MORE, /* nothing speaks against it */
} Agreement;

/* Notes a Breach if the body surely contradicts the contract: at `use`, unless that is NULL, for a body of
 * another file. */
Agreement hold_to_contract(Usage *usage, const BoundContract *bound, const Function *function,
                           const Node *use);

#endif
