/* Loops whose iterations a compiler takes apart: the two phases of a scan (OpenMP 5.2, 5.6), and the code
 * between collapsed loops, which may run once for each iteration within (4.4.2). */
#ifndef ANALYSIS_RACES_LOOP_PHASES_H
#define ANALYSIS_RACES_LOOP_PHASES_H

#include "analysis/races/query.h"

void check_scan_phases(RaceQuery *race);
/* It doubts the query unless that code only computes variables of its own from what the loop leaves alone. */
void check_intervening_code(const RaceQuery *race);

#endif
