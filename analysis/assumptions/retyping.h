/* Storage without a declared type takes the type of each store (C11 6.5p6). So accesses of different types
 * may touch the same bytes, if the later one is such a store. */
#ifndef ANALYSIS_ASSUMPTIONS_RETYPING_H
#define ANALYSIS_ASSUMPTIONS_RETYPING_H

#include "analysis/dependence/access_groups.h"

typedef enum {
    RETYPED_NEVER,
    RETYPED_AT_LAST, /* only by the loop's last use of what describes an array */
    RETYPED_MAYBE,
} Retyping;

bool is_typed_for_good(const Group *one, const Group *other); /* one of them has a declared type */
/* For two accesses of groups that are not, whose types differ, and of which one writes. */
Retyping retyping_of(const LoopQuery *query, const Group *const groups[2], const Access *const accesses[2]);

#endif
