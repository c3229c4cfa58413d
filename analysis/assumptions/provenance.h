/* What the code in sight derives a pointer from. */
#ifndef ANALYSIS_ASSUMPTIONS_PROVENANCE_H
#define ANALYSIS_ASSUMPTIONS_PROVENANCE_H

#include "analysis/dependence/query.h"

typedef struct Provenance Provenance;

/* `pointer` is an expression that gives the base. */
Provenance *provenance_new(const LoopQuery *query, Term *base, const Node *pointer);
void provenance_free(Provenance *provenance);
bool provenances_meet(const Provenance *a, const Provenance *b);

#endif
