/* Whether `reduction` and `linear` say what the loop does (2.19.5, 2.19.4.6). */
#ifndef ANALYSIS_RACES_CHECK_REDUCTION_H
#define ANALYSIS_RACES_CHECK_REDUCTION_H

#include "analysis/clauses/reduction_operator.h"
#include "analysis/races/query.h"

Reduction named_reduction(const char *modifier); /* REDUCE_NONE for an operator of the user's own */
void check_reduction(RaceQuery *race, const Group *group);
void check_clause_operands(
    RaceQuery *race); /* linear steps and sections, whether or not the loop uses them */
void check_linear(RaceQuery *race, const Group *group);

#endif
