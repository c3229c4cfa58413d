/* How far the code in sight lets a subscript that is made from data reach. This proves nothing: it tells
 * which bounds may not be assumed. */
#ifndef ANALYSIS_ASSUMPTIONS_SIGHTED_RANGE_H
#define ANALYSIS_ASSUMPTIONS_SIGHTED_RANGE_H

#include "analysis/dependence/access_groups.h"

/* Whether a part of the access's subscript is likely to leave 0..count - 1, or can stay within that only if
 * the data never vary. */
bool likely_leaves(const LoopQuery *query, const Access *access, Term *part, Term *count);

/* Whether the loop that filled the entry's array passes one of these bounds, either of which may be NULL. */
bool is_filled_beyond(const LoopQuery *query, const Term *entry, Term *least, Term *greatest);

#endif
