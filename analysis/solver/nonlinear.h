/* Refutes conditions that multiply and divide unknowns. It is sound and not complete. */
#ifndef ANALYSIS_SOLVER_NONLINEAR_H
#define ANALYSIS_SOLVER_NONLINEAR_H

#include "analysis/solver/case_split.h"
#include "analysis/solver/simplex.h"

typedef struct {
    Terms *terms;
    CaseSplit *split;
    Simplex *simplex;
    unsigned depth; /* what is at least this deep varies, and is looked at first */
    long work;
} Refuter;

/* True only if `goal` and `given` cannot both hold. The goal's equations are split at their strides, while
 * those that are given serve to replace leaves. */
bool nonlinear_refutes(Refuter *refuter, Term *goal, Term *given);

#endif
