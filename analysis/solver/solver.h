/* Questions about conditions, answered by isl. Whatever is not affine counts as one more unknown, so "never"
 * is a proof, while an example still has to be checked. */
#ifndef ANALYSIS_SOLVER_SOLVER_H
#define ANALYSIS_SOLVER_SOLVER_H

#include "analysis/term/term.h"

typedef struct Solver Solver;

Solver *solver_new(Terms *terms);
void solver_free(Solver *solver);

/* Starts a new allowance of work. Once it is spent, nothing more is proved or found. Returns what was
 * left of the last. */
long solver_allow(Solver *solver, long work);
bool solver_is_spent(const Solver *solver);

/* True only if the condition cannot hold. */
bool solver_never(Solver *solver, Term *condition);

/* True only if the condition seems to hold somewhere, and that is found in machine words. */
bool solver_soon_meets(Solver *solver, Term *condition);

/* True only if `goal` and `given` cannot both hold, with products and quotients taken for what they are. It
 * is false at once unless one of those is at least `depth` deep. Each division must be one that the program
 * carries out wherever its value matters. The allowance is a separate one, so a search for a witness loses
 * nothing. */
bool solver_never_nonlinear(Solver *solver, Term *goal, Term *given, unsigned depth);
/* Whether one more search among the values of factors is allowed. */
bool solver_grants_search(Solver *solver);
/* Renews the allowances of these two. */
void solver_renew_nonlinear(Solver *solver);

/* Small values for the unknowns (Term -> constant Term) under which the condition seems to hold, or NULL. */
GHashTable *solver_example(Solver *solver, Term *condition);

/* A C expression over the named unknowns (Term -> text) that rules out each `bad` case wherever `context`
 * holds, and that `wanted` can meet; or NULL. */
char *solver_condition(Solver *solver, const GPtrArray *bad, Term *context, Term *wanted, GHashTable *names);

#endif
