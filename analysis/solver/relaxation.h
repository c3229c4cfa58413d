/* A system as linear inequalities, with an unknown for each monomial. The products of its facts tie those
 * unknowns to each other. */
#ifndef ANALYSIS_SOLVER_RELAXATION_H
#define ANALYSIS_SOLVER_RELAXATION_H

#include "analysis/solver/simplex.h"
#include "analysis/solver/system.h"

typedef struct {
    System *system;
    Simplex *simplex;
    long *work;
    GHashTable *variables; /* monomial -> its number */
    GPtrArray *monomials;
    GHashTable *sums;  /* those that are known to be at least 0 */
    GHashTable *signs; /* atom -> 1 or -1; twice that if it is not 0 */
} Relaxation;

/* It takes the simplex over, until the next one does. */
Relaxation relaxation_new(System *system, Simplex *simplex, long *work);
void relaxation_clear(Relaxation *relaxation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Relaxation, relaxation_clear)

/* True only if the condition cannot hold in the system. */
bool relaxation_denies(Relaxation *relaxation, Term *condition);
/* 1 if the sum is never below 0, else -1 if it is never above, else 0. */
int relaxation_sign(Relaxation *relaxation, Term *sum);
/* Finds the signs of the factors of products, and adds them to the system. Returns a factor that has none, or
 * NULL. */
Term *relaxation_find_signs(Relaxation *relaxation);
/* Takes in products of facts. True if that shows the system to be false. */
bool relaxation_multiply(Relaxation *relaxation);

#endif
