/* Whether a contract describes a function that takes these arguments. */
#ifndef ANALYSIS_CONTRACTS_FIT_H
#define ANALYSIS_CONTRACTS_FIT_H

#include "analysis/facts/bound_contract.h"
#include "frontend/contract/contract.h"

/* With the letter taken into account, so that it is never SORT_SCALAR or SORT_REAL. */
Sort parameter_sort(const ContractParameter *parameter, char letter);
/* Whether it is a complex number that is passed by its address, as CBLAS does it. */
bool is_passed_by_address(const ContractParameter *parameter, char letter, const Type *type);
/* The bytes of one element behind an argument of this type, at least 1. */
int64_t element_size(const ContractParameter *parameter, char letter, const Type *type);
/* Each is NULL if it fits, and else says why not. A call's arguments have the declaration's types. */
const char *call_misfit(Arena *arena, const BoundContract *bound, const Node *call);
const char *definition_misfit(Arena *arena, const BoundContract *bound, const Function *function);
/* Whether the function may write through a pointer that no clause mentions. */
bool may_write_unmentioned(const Contract *contract, const ContractParameter *parameter);

#endif
