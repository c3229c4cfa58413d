/* Whether a read gets bytes that its own iteration wrote. */
#ifndef ANALYSIS_DEPENDENCE_EXPOSED_READS_H
#define ANALYSIS_DEPENDENCE_EXPOSED_READS_H

#include "analysis/dependence/access_groups.h"

/* That no earlier write of the same iteration set the bytes. With OVER it errs towards true, else
 * false. */
Term *is_uncovered(const LoopQuery *query, const Group *group, const Access *read, Approximation mode);
/* Whether "for some values of the bound atoms" means "for some iteration": they are all counters, and isl
 * sees every use of them. */
bool is_freely_bound(const Term *term);

/* The depth of the innermost loop that holds both. */
unsigned shared_depth(const Iteration *a, const Iteration *b);

#endif
