/* A call that a contract stands for. */
#ifndef ANALYSIS_CONTRACTS_PERFORM_H
#define ANALYSIS_CONTRACTS_PERFORM_H

#include "analysis/facts/bound_contract.h"

ContractCall call_by_contract;

#endif
