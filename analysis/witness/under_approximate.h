/* From "may happen" to "does happen". A proof may leave values unknown, but a witness may choose only those
 * that the program's input can choose. Floating-point inputs are chosen among the small integers, where they
 * are exact. */
#ifndef ANALYSIS_WITNESS_UNDER_APPROXIMATE_H
#define ANALYSIS_WITNESS_UNDER_APPROXIMATE_H

#include "analysis/dependence/query.h"

/* What a witness may choose. Each includes those before it. */
typedef enum {
    CHOOSES_INPUTS,
    /* That both threads come before all others, and that unseen code leaves shared memory as it is. */
    CHOOSES_SCHEDULE,
    CHOOSES_COMPUTED_DATA /* also values that follow from data in ways that are not modelled */
} Latitude;

/* A condition on inputs and counters under which `condition` really holds, or NULL. */
Term *certainly(const LoopQuery *query, Term *condition);
/* Beyond CHOOSES_INPUTS, what cannot be traced to inputs stays in the condition. */
Term *certainly_with(const LoopQuery *query, Term *condition, Latitude latitude);
bool is_input(const LoopQuery *query, const Term *atom);

#endif
