/* A thread's own generator of random numbers, whose state passes from one iteration to the next by design. */
#ifndef ANALYSIS_CLAUSES_GENERATOR_H
#define ANALYSIS_CLAUSES_GENERATOR_H

#include "analysis/dependence/access_groups.h"

/* Whether it is the state of one: it is scrambled, and takes in nothing else. */
bool is_generator(const LoopQuery *query, const Group *group);

#endif
