/* The clauses that cure a flaw: those that the loop needs as sequential code, if its directive takes them. */
#ifndef ANALYSIS_RACES_FIX_IT_H
#define ANALYSIS_RACES_FIX_IT_H

#include "analysis/races/query.h"

/* The rule that fits the repair, if there is one */
RaceKind find_repair(Hearing *hearing, const Group *group, Flaw *flaw);
Repair repair_with(const Hearing *hearing, const Variable *variable, const char *clauses);

#endif
