/* A contract that has been found to be about a function, or about a call through a pointer. */
#ifndef ANALYSIS_FACTS_BOUND_CONTRACT_H
#define ANALYSIS_FACTS_BOUND_CONTRACT_H

#include "analysis/facts/libc_effects.h"

struct State;
struct Term;

/* Returns the call's value, or NULL if the contract does not fit it. `function` may be NULL. */
typedef struct Term *ContractCall(struct State *state, const BoundContract *bound, const Function *function,
                                  const Node *call, struct Term **arguments, GPtrArray *subscripts);

struct BoundContract {
    const Contract *contract;
    char letter;        /* s, d, c or z, which says what `scalar` and `real` are; or 0 */
    const char *misfit; /* why it is not applied, or NULL */
    bool is_tamed;      /* the program calls the function that makes it thread-safe */
    /* What the syntax alone may take it for, without names; NULL if it has to take it for unknown. */
    const LibraryFunction *outline;
    ContractCall *call; /* it takes contracts/ to perform one */
};

#endif
