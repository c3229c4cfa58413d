/* Whether all threads come to a loop with the value that the sequential code has in a variable of their own.
 */
#ifndef ANALYSIS_RACES_THREAD_VALUES_H
#define ANALYSIS_RACES_THREAD_VALUES_H

#include "analysis/races/query.h"

void check_thread_values(RaceQuery *race, const Group *group);
/* The other way round: whether a thread's number goes into a shared result. */
void check_thread_results(RaceQuery *race, const Group *group);

#endif
