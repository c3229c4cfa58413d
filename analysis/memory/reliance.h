/* Which of the project's contracts a verdict rests on. */
#ifndef ANALYSIS_MEMORY_RELIANCE_H
#define ANALYSIS_MEMORY_RELIANCE_H

#include "analysis/memory/state.h"
#include "frontend/contract/contract.h"

struct Reliance {
    const Reliance *older;
    const Contract *contract;
};

/* The verdict of the code that is being judged names the contract. Outside of any, all later ones do. */
void rely_on(State *state, const Contract *contract);
/* Puts what execution has relied on so far into Program.reliances, for the code that is being judged. */
void note_reliances(const State *state);
/* Has it reported, once, that the code at this node contradicts the contract. `why` is copied. */
void break_contract(const Program *program, const Contract *contract, const Node *node, const char *why);

#endif
