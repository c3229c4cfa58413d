/* Contracts on their way into a program, and what the verdicts then tell of them. */
#ifndef ANALYSIS_CONTRACT_USE_H
#define ANALYSIS_CONTRACT_USE_H

#include "frontend/contract/contract.h"

/* A place where the code in sight contradicts a contract of the project's, or does not fit it. */
typedef struct {
    const Contract *contract;
    const Node *node;
    const char *message;
} Breach;

/* Gives the functions of a linked program the project's contracts, which may be NULL, and the shipped ones.
 */
void bind_contracts(Program *program, const Contracts *contracts);
/* Contract: those of the project's that the verdicts on a loop or a region rest on, by line. Ask once they
 * are made. */
GPtrArray *contracts_under(const Program *program, const Node *statement);

#endif
