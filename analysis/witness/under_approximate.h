/* From "may happen" to "does happen". A proof may leave values unknown, but a witness may choose only those
 * that the program's input can choose. Floating-point inputs are chosen among the small integers, where they
 * are exact. */
#ifndef ANALYSIS_WITNESS_UNDER_APPROXIMATE_H
#define ANALYSIS_WITNESS_UNDER_APPROXIMATE_H

#include "analysis/dependence/query.h"

/* A condition on inputs and counters under which `condition` really holds, or NULL. */
Term *certainly(const LoopQuery *query, Term *condition);
bool is_input(const LoopQuery *query, const Term *atom);

#endif
