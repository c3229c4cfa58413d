/* The clauses that cure a flaw: those that the loop needs as sequential code, if its directive takes them. */
#ifndef ANALYSIS_RACES_FIX_IT_H
#define ANALYSIS_RACES_FIX_IT_H

#include "analysis/races/query.h"

/* The rule that fits the repair, if there is one */
RaceKind find_repair(RaceQuery *race, const Group *group, Flaw *flaw);
Repair repair_with(const RaceQuery *race, const Variable *variable, const char *clauses);

#endif
