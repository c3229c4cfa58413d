/* Small systems of linear constraints over the integers, in machine words. An answer is exact or UNSURE. */
#ifndef ANALYSIS_SOLVER_FOURIER_MOTZKIN_H
#define ANALYSIS_SOLVER_FOURIER_MOTZKIN_H

#include "analysis/solver/answer.h"

#include <stdbool.h>
#include <stdint.h>

enum { MAX_COLUMNS = 64 };

/* The sum of factors[i] * x[i] is 0, or at least 0. x[0] is 1. */
typedef struct {
    const int64_t *factors;
    bool is_equation;
} Constraint;

/* The room that solving takes. */
typedef struct Tableau Tableau;
Tableau *tableau_new(void);
void tableau_free(Tableau *tableau);

/* Whether there is a solution. With YES, `point` is one whose values are small. */
Answer solve_constraints(Tableau *tableau, const Constraint *constraints, unsigned count, unsigned columns,
                         int64_t *point);

/* sum += factor * value; false, with any sum, if that nears the limit of a word. */
static inline bool add_times(int64_t *sum, int64_t factor, int64_t value)
{
    int64_t product = 0;
    return !__builtin_mul_overflow(factor, value, &product) && !__builtin_add_overflow(*sum, product, sum) &&
           *sum > INT64_MIN;
}

#endif
