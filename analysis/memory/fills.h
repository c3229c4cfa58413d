/* What an earlier loop has left in an array. */
#ifndef ANALYSIS_MEMORY_FILLS_H
#define ANALYSIS_MEMORY_FILLS_H

#include "analysis/memory/state.h"

/* A store to one element, in terms of the counters of the loops around it. */
typedef struct {
    const Store *store;
    GPtrArray *loops; /* Iteration, innermost first, without teams */
} FillSource;

/* The addresses from `begin` to before `end`, where `when` holds. */
typedef struct {
    Term *begin, *end, *when;
} Span;

typedef struct {
    GPtrArray *sources; /* FillSource: all that the loop stores in the array */
    const Iteration *loop;
    Span span;     /* each element of it has its value from one of those; `begin` is NULL if none is known */
    bool is_whole; /* that is all of the object */
    bool is_shuffled; /* a later loop swapped the elements of the span among each other */
} Fill;

/* Any element of the array that the location lies in. */
Location whole_array(const Location *element);
/* The newest store that may touch the array, if it surely happened, and no running loop or other thread may
 * have changed the array since. Otherwise NULL. */
const Store *last_change(State *state, const Location *array);
/* NULL unless the array is as a loop of plain stores left it. */
const Fill *sure_fill(State *state, const Location *array);
/* The same if pointers of different origin lie apart, and all threads do their share. This proves nothing. */
const Fill *likely_fill(State *state, const Location *array);
bool is_behind_cursor(Terms *terms, const Fill *fill, const FillSource *source); /* as in `list[count++]` */
/* That the element at the address lies in the fill's span. */
Term *fill_covers(Terms *terms, const Fill *fill, Term *address);
/* What C11 6.5.5p6 says of the remainders in the term. */
Term *remainder_ranges(Terms *terms, Term *term);

#endif
