/* Terms, worked out on numbers. A real one carries a bound on what rounding may have done to it, so that two
 * results differ only if no order of rounding explains it. */
#ifndef ANALYSIS_EQUIVALENCE_ESTIMATE_H
#define ANALYSIS_EQUIVALENCE_ESTIMATE_H

#include "analysis/solver/scop.h"

typedef struct {
    Wide whole;
    double real, error;
    bool is_real;
    bool is_unsure; /* it is unset, has overflowed, or hangs on rounding */
} Estimate;

/* What the leaves stand for. */
typedef struct {
    Wide counters[DATA_DEPTH];
    const Wide *parameters;
    Estimate *reads; /* by Reference.order */
} Valuation;

Estimate estimate(const Valuation *valuation, const Term *term);
bool surely_differ(Estimate a, Estimate b);

#endif
