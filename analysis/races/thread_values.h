/* Whether all threads come to a loop with the value that the sequential code has in a variable of their own.
 */
#ifndef ANALYSIS_RACES_THREAD_VALUES_H
#define ANALYSIS_RACES_THREAD_VALUES_H

#include "analysis/races/query.h"

void check_thread_values(RaceQuery *race, const Group *group);
/* The other way round: whether a thread's number goes into a shared result. */
void check_thread_results(RaceQuery *race, const Group *group);
bool is_computed_from(Terms *terms, Term *value, const Term *leaf); /* and not just read through it */
/* A TermTest: the thread's number, or whether it is the one that was given some work. */
bool differs_by_thread(const Term *term, const void *team);
/* Whether what is computed from the thread's number leaves its type. */
void check_slice_bounds(RaceQuery *race);
/* Of a threadprivate variable in a region. */
void check_inherited_values(RaceQuery *race, const Group *group);
/* Whether each thread has the same copy in the judged team and in the one around the other node. */
bool keeps_thread_values(const RaceQuery *race, const Node *other, const Variable *variable);

#endif
