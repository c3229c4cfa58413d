/* Equations between addresses, and affine conditions that follow from those that are not affine. */
#ifndef ANALYSIS_DEPENDENCE_DELINEARIZE_H
#define ANALYSIS_DEPENDENCE_DELINEARIZE_H

#include "analysis/dependence/query.h"

/* That bytes at this distance overlap. */
Term *bytes_overlap(Terms *terms, Term *distance, int64_t first_size, int64_t second_size);
/* Affine conditions, one of which holds wherever `overlap` does. NULL if there is no such `choice` of a way.
 */
GPtrArray *affine_cases(const LoopQuery *query, Term *overlap, unsigned choice);
Term *product_bounds(const LoopQuery *query, Term *condition);

#endif
