/* A race is reported only if it does not hang on an input that the code plainly does not expect: a stride of
 * 0, rows that overlap, a mask that gives a place to two iterations, or more threads than the work was split
 * for. */
#ifndef ANALYSIS_RACES_DEGENERATE_INPUTS_H
#define ANALYSIS_RACES_DEGENERATE_INPUTS_H

#include "analysis/races/query.h"
#include "analysis/witness/ordinary_inputs.h"

Term *is_plausible(const RaceQuery *race, const Pair *pair); /* a further condition on a witness */

#endif
