/* A race is reported only if it does not hang on an input that the code plainly does not expect: a stride of
 * 0, rows that overlap, or more threads than the work was split for. The static verdict has no such scruple,
 * as it speaks of every input. */
#ifndef ANALYSIS_RACES_DEGENERATE_INPUTS_H
#define ANALYSIS_RACES_DEGENERATE_INPUTS_H

#include "analysis/races/query.h"

Term *is_plausible(const RaceQuery *race, const Pair *pair); /* a further condition on a witness */
bool rests_on_parameters(const LoopQuery *query, Term *condition);

#endif
