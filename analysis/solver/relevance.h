/* Which conjuncts a nonlinear question is about. */
#ifndef ANALYSIS_SOLVER_RELEVANCE_H
#define ANALYSIS_SOLVER_RELEVANCE_H

#include "analysis/term/term.h"

/* The goal's conjuncts, which `goals` counts, and then those of `given` that unknowns connect to them. NULL
 * unless a product or a quotient in them is at least `depth` deep. */
GPtrArray *nonlinear_parts(Terms *terms, Term *goal, Term *given, unsigned depth, unsigned *goals);

#endif
