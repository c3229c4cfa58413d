/* What is known in one case of a search: conditions on polynomials over leaves. */
#ifndef ANALYSIS_SOLVER_SYSTEM_H
#define ANALYSIS_SOLVER_SYSTEM_H

#include "analysis/term/term.h"

/* A constant beyond this is the end of a type, or as good as one. */
enum { NEAR_END = 1 << 19 };

typedef struct {
    Terms *terms;
    GPtrArray *facts;       /* TERM_AT_LEAST_ZERO, TERM_IS_ZERO, or TERM_NOT, which is a choice of cases */
    GPtrArray *definitions; /* TERM_IS_ZERO: each is to be solved for a leaf, which is then replaced */
    bool has_wraps;         /* so the ranges of types matter */
    bool is_false;
} System;

System system_new(Terms *terms, bool has_wraps);
System system_copy(const System *system);
void system_clear(System *system);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(System, system_clear)

/* Both tell whether anything was new. The first keeps equations as they are, unless they are linear; the
 * second takes them for definitions. */
bool system_assume(System *system, Term *condition);
bool system_define(System *system, Term *condition);
/* Replaces the leaves that definitions and linear equations give. */
void system_substitute(System *system, long *work);
/* That a value lies in an atom's interval, as far as its ends matter. */
Term *system_range(const System *system, const Term *atom, Term *value);
/* The cases of a fact that is a choice. */
GPtrArray *choice_cases(Terms *terms, Term *choice);

#endif
