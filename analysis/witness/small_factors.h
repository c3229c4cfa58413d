/* Values for the factors and divisors of a condition, which leave it linear. */
#ifndef ANALYSIS_WITNESS_SMALL_FACTORS_H
#define ANALYSIS_WITNESS_SMALL_FACTORS_H

#include "analysis/dependence/query.h"

/* Gets some of the atoms' values (Term -> constant Term), and what those leave of the condition. Returns all
 * of them, or NULL. */
typedef GHashTable *Completion(GHashTable *fixed, Term *rest, void *data);

/* The value that a conjunct demands of the atom, or NULL. */
Term *demanded_value(Terms *terms, Term *condition, Term *atom);
/* Tries small values for such of the atoms, one atom after the other, until they can be completed. */
GHashTable *search_factors(const LoopQuery *query, Term *condition, const GPtrArray *atoms,
                           Completion *complete, void *data);

#endif
