/* Conditions as formulas over linear constraints. They mean what isl_encoding.h makes of them for isl. */
#ifndef ANALYSIS_SOLVER_FORMULA_H
#define ANALYSIS_SOLVER_FORMULA_H

#include "analysis/solver/fourier_motzkin.h"
#include "analysis/term/term.h"

/* An interval's end beyond this is not written as a constraint. */
#define FARTHEST_END ((int64_t)1 << 40)

typedef enum {
    FORMULA_CONSTRAINT,
    FORMULA_BOTH,
    FORMULA_EITHER,
    FORMULA_NOWHERE, /* `left` holds for no values of the bound columns; `right` is its negation */
} FormulaKind;

typedef struct Formula Formula;

struct Formula {
    FormulaKind kind;
    Constraint constraint;
    const Formula *left, *right;
};

typedef struct {
    Arena *arena;
    Terms *terms;
    unsigned columns;
    Term *atoms[MAX_COLUMNS]; /* an unknown, or what needs a column for its quotient or its value */
    uint64_t bound, defined;  /* sets of columns */
    const Formula *whole;     /* NULL if it says nothing */
    unsigned size;
    bool may_wrap_widely, has_wide_wraps;
    bool has_failed;
} Problem;

/* That all parts hold. Returns false if that cannot be written in machine words, or is too large. No word
 * holds the modulus of a 64-bit type. So either such a value is taken not to wrap around, which loses
 * solutions, or it is anything where it may, which adds some. */
bool problem_state(Problem *problem, Arena *arena, Terms *terms, const GPtrArray *parts,
                   bool may_wrap_widely);

/* Either part may be NULL, and then the other comes back. */
const Formula *formula_join(Problem *problem, FormulaKind kind, const Formula *left, const Formula *right);
int64_t *new_factors(Problem *problem);
const Formula *formula_of(Problem *problem, const int64_t *factors, bool is_equation);
const Formula *column_bound(Problem *problem, unsigned column, int sign,
                            int64_t end); /* sign * (x - end) >= 0 */

#endif
