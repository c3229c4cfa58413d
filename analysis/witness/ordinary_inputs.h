/* Inputs on which even one thread would run off its arrays, or that no caller means, make no witness. */
#ifndef ANALYSIS_WITNESS_ORDINARY_INPUTS_H
#define ANALYSIS_WITNESS_ORDINARY_INPUTS_H

#include "analysis/dependence/dependence.h"

typedef enum { STRIDES_ONLY, STRIDES_AND_OFFSETS } Spacings;

bool rests_on_parameters(const LoopQuery *query, Term *condition);
/* That the parameters of the subscripts that bound no loop are large, and those that do are small. */
Term *has_roomy_strides(const LoopQuery *query, const Pair *pair, Spacings spacings);
/* Whether both are one access within a compressed row. Those meet only if rows overlap. */
bool needs_overlapping_rows(const LoopQuery *query, const Pair *pair);
/* That no bound of a loop around the event wraps around, as `size - 1` does for an empty array, and that no
 * row begins below 0. */
Term *keeps_bounds(const LoopQuery *query, const Iteration *iteration);

/* That what surely happens under the guard follows no pointer that `required` makes null, and divides by no
 * parameter that is 0. */
Term *stays_defined(const LoopQuery *query, Term *guard, Term *required);

#endif
