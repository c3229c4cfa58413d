/* Exact answers to most of the solver's questions, at a small part of isl's cost. What is UNSURE goes to isl.
 */
#ifndef ANALYSIS_SOLVER_CASE_SPLIT_H
#define ANALYSIS_SOLVER_CASE_SPLIT_H

#include "analysis/solver/fourier_motzkin.h"
#include "analysis/term/term.h"

typedef struct CaseSplit CaseSplit;

CaseSplit *case_split_new(Terms *terms);
void case_split_free(CaseSplit *split);

/* Whether all parts can hold. With YES, `values`, if it is given, gets for each unknown in turn its least
 * value from 0 on, or else its greatest. `work` is charged for each system that is solved. */
Answer case_split_solve(CaseSplit *split, const GPtrArray *parts, GHashTable *values, long *work);

#endif
