/* A group's subscripts, seen as those of an array with several dimensions. This is a guess, on which no proof
 * rests. */
#ifndef ANALYSIS_ASSUMPTIONS_DIMENSIONS_H
#define ANALYSIS_ASSUMPTIONS_DIMENSIONS_H

#include "analysis/dependence/query.h"

enum { MAX_EXTENTS = 3 };

/* It has extent / divisor places, `stride` elements apart. None of these varies in the loop. */
typedef struct {
    Term *stride;
    Term *extents[MAX_EXTENTS]; /* those of different accesses, and then NULL */
    Term *divisor;
    unsigned depth; /* of what moves along it */
    Wide packing;   /* how many elements share a place in memory, as the bits of a byte do */
} Dimension;

/* Those with constant strides come first, and the others from the innermost loop outwards. NULL if the
 * subscripts have no such form. */
GArray *find_dimensions(const LoopQuery *query, const GArray *pairs);

#endif
