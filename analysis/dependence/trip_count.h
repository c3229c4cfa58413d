/* The number of iterations, which OpenMP works out before the loop (OpenMP 5.0, 2.9.1). It converts the bound
 * to the counter's type, and "the behavior is unspecified if any intermediate result required to compute the
 * iteration count cannot be represented" there. GCC computes (bound - first + step - 1) / step in that type,
 * however narrow, and for a signed one even if the loop is empty. */
#ifndef ANALYSIS_DEPENDENCE_TRIP_COUNT_H
#define ANALYSIS_DEPENDENCE_TRIP_COUNT_H

#include "analysis/dependence/query.h"

/* The parts of a loop in canonical form. */
typedef struct {
    const Variable *counter; /* NULL if it has another form */
    const Node *first, *bound;
    const Node *step; /* NULL for ++ and -- */
    Operator test;    /* with the counter on its left */
    bool subtracts;
} Header;

Header header_of(const Node *loop);
/* That the loop has no iteration. */
Term *is_empty_loop(const LoopQuery *query);
void check_trip_count(LoopQuery *query);

#endif
