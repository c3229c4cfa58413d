/* The proof that two versions give each output the same computation on the same inputs. */
#ifndef ANALYSIS_SOLVER_EQUIVALENCE_H
#define ANALYSIS_SOLVER_EQUIVALENCE_H

#include "analysis/solver/scop.h"

typedef struct {
    const char *obstacle;   /* NULL if it is proved */
    GPtrArray *assumptions; /* text */
    GPtrArray *suspects;    /* Term, by Parameter: values for which the proof fails; or NULL */
} Equivalence;

Equivalence prove_equivalence(const ScopPair *pair);
void add_once(GPtrArray *texts, const char *text);

#endif
