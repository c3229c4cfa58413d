/* The algebra of reductions. */
#ifndef ANALYSIS_CLAUSES_REDUCTION_OPERATOR_H
#define ANALYSIS_CLAUSES_REDUCTION_OPERATOR_H

#include "analysis/memory/state.h"

typedef enum {
    REDUCE_NONE,
    REDUCE_KEEP, /* the old value as it is */
    REDUCE_SUM,
    REDUCE_PRODUCT,
    REDUCE_BIT_AND,
    REDUCE_BIT_OR,
    REDUCE_BIT_XOR,
    REDUCE_AND,
    REDUCE_OR,
    REDUCE_MINIMUM,
    REDUCE_MAXIMUM,
} Reduction;

typedef struct {
    State *state;
    const Term *base; /* what the judged loop reads through this is tainted */
    const Type *type;
    bool *takes_nan; /* set if an extreme takes a new value that is NaN; may be NULL */
} Fold;

/* Whether the term calls this function of <math.h>, in any precision. */
bool calls_math(const Term *term, const char *name);
bool is_wide_integer(const Type *type);                    /* of 128 bits */
bool is_running_value(const Term *term, const void *fold); /* a TermTest: a read through the base */
bool is_tainted(const Fold *fold, Term *term);
Term *without_rounding(const Fold *fold, Term *term);
Reduction combine_reductions(Reduction a, Reduction b);
/* The operator by which `value` is made of `old` and of values that are not tainted. */
Reduction fold_value(const Fold *fold, Term *value, Term *old);
/* Minimum or maximum, if the condition says that the new value is beyond the old one. */
Reduction extreme_of(const Fold *fold, Term *takes_new, Term *new_value, Term *old);

#endif
