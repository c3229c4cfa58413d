/* Without `copyin`, only the first thread begins with what the code before a region left in a threadprivate
 * variable (OpenMP 5.2, 5.2). */
#ifndef ANALYSIS_RACES_THREAD_VALUES_H
#define ANALYSIS_RACES_THREAD_VALUES_H

#include "analysis/races/query.h"

void check_thread_values(RaceQuery *race, const Group *group);

#endif
