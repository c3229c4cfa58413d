/* Linear inequalities over the rationals, which come and go between questions. Fourier-Motzkin elimination
 * cannot cope with the hundreds that products of facts give. */
#ifndef ANALYSIS_SOLVER_SIMPLEX_H
#define ANALYSIS_SOLVER_SIMPLEX_H

#include "analysis/term/divisors.h"

enum { MAX_VARIABLES = 128 };

/* Variable 0 has the value 1. */
typedef struct {
    Wide factor;
    unsigned variable;
} Summand;

typedef struct Simplex Simplex;
Simplex *simplex_new(void);
void simplex_free(Simplex *simplex);
void simplex_clear(Simplex *simplex);

unsigned simplex_new_variable(Simplex *simplex); /* 0 if there is no room */
/* That the sum is at least 0. */
void simplex_add(Simplex *simplex, const Summand *summands, unsigned count);
unsigned simplex_size(const Simplex *simplex);
void simplex_truncate(Simplex *simplex, unsigned size);
/* True only if the inequalities cannot all hold. `work` is charged for each that is looked at. */
bool simplex_refutes(Simplex *simplex, long *work);

#endif
