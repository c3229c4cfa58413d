/* Equations that are solved by trying all values: between entries of constant tables, or between functions of
 * a short loop's counter that are not affine, such as `i * i`. */
#ifndef ANALYSIS_DEPENDENCE_ENUMERATE_H
#define ANALYSIS_DEPENDENCE_ENUMERATE_H

#include "analysis/dependence/query.h"

/* The pairs of indices that solve an equation between two tables, or NULL if it is none. If they are too
 * many, the last case is the equation itself. */
GPtrArray *table_cases(const LoopQuery *query, Term *overlap);

#endif
