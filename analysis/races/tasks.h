/* Races between a task and what its thread goes on to do. This only finds races: a region with tasks is never
 * proved. So wherever two accesses may be ordered, they are taken to be (2.17.5, 2.17.11). */
#ifndef ANALYSIS_RACES_TASKS_H
#define ANALYSIS_RACES_TASKS_H

#include "analysis/races/query.h"

void check_tasks(RaceQuery *race);

#endif
