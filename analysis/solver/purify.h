/* Conditions on polynomials alone. A quotient, a choice or a wrap-around becomes a leaf with a definition. */
#ifndef ANALYSIS_SOLVER_PURIFY_H
#define ANALYSIS_SOLVER_PURIFY_H

#include "analysis/term/term.h"

typedef struct {
    Terms *terms;
    GHashTable *values;     /* Term -> its polynomial */
    GPtrArray *definitions; /* conditions that hold for the new leaves */
    bool has_wraps;
} Purifier;

Purifier purifier_new(Terms *terms);
void purifier_clear(Purifier *purifier);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Purifier, purifier_clear)

/* The condition may have no TERM_EXISTS. */
Term *purify(Purifier *purifier, Term *condition);

#endif
