/* Conditions on sizes and strides that are not affine, such as `across >= n * down`. They are guessed from
 * the subscripts, and then proved to be enough. */
#ifndef ANALYSIS_ASSUMPTIONS_LAYOUTS_H
#define ANALYSIS_ASSUMPTIONS_LAYOUTS_H

#include "analysis/dependence/query.h"

bool try_layouts(LoopQuery *query, const GArray *pairs);
/* The same, only for subscripts with two unrelated strides. An affine condition would hold for storage by
 * rows or by columns, but not for both. */
bool try_two_strides(LoopQuery *query, const GArray *pairs);

#endif
