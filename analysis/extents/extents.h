/* Which elements of its array arguments a function may touch, in terms of its integer arguments. This is for
 * sorts, searches and other routines whose subscripts depend on data or on recursion, but stay within a
 * range. */
#ifndef ANALYSIS_EXTENTS_EXTENTS_H
#define ANALYSIS_EXTENTS_EXTENTS_H

#include "analysis/extents/zone.h"
#include "analysis/facts/usage.h"

enum { MAX_EXTENT_PARAMETERS = 10, NO_STRIDE = -1 };

/* Each bound is an integer argument plus a constant, or NO_BOUND. The last one of each kind has no argument.
 */
typedef struct {
    bool is_touched;
    bool is_strided; /* the bounds are those of rows, each of as many elements as the stride says */
    int32_t above[MAX_EXTENT_PARAMETERS + 1]; /* no index is greater than the argument plus this, */
    int32_t below[MAX_EXTENT_PARAMETERS + 1]; /* nor less than the argument minus this */
} Extent;

/* They hold if the arrays lie apart, and the function does not reach one of them by a variable's name. */
typedef struct Extents {
    Extent reads[MAX_EXTENT_PARAMETERS], writes[MAX_EXTENT_PARAMETERS]; /* by array */
    int stride;                                                         /* a parameter, or NO_STRIDE */
    /* The parameters. Behind them, for a function with tasks, the static arrays and unchanged pointers that
     * it names. */
    const Variable *arrays[MAX_EXTENT_PARAMETERS];
    unsigned count;
} Extents;

/* NULL if the function, or one that it calls, does what is not modelled here. */
const Extents *usage_extents(Usage *usage, const Function *function);
bool extent_is_bounded(const Extent *extent);

#endif
