/* Random programs. Each is some functions, whose entry is `@NAME` and has the parameters of an Entry.
 *
 * Every program is defined for all inputs that the runtime gives it: data is unsigned or small, n is from 0
 * to 10, m from 0 to 4 and k from -3 to 3, and each array has room for 256 elements on both sides of C. A
 * line that begins with `@GUARD` tells loopjury so, and one that begins with `@LOCAL` declares a variable
 * that the program may not need. The lines from `@AWAY` to `@BACK` may go to another file, and `@STATIC`
 * stands before a function of those. All programs may use what helpers.c has. */
#ifndef ORACLE_GRAMMAR_H
#define ORACLE_GRAMMAR_H

#include "bench/expand.h"

#define PARAMETERS                                                                                           \
    "int n, int m, int k, unsigned *p, unsigned *q, unsigned *restrict r, unsigned **rows, struct span "     \
    "*span"
#define ARGUMENTS "n, m, k, p, q, r, rows, span"
#define OUT_OF_RANGE "@GUARD if (n < 0 || n > 10 || m < 0 || m > 4 || k < -3 || k > 3) "
#define GUARD OUT_OF_RANGE "return 0;\n"

/* The loop stands on the line after `@BEFORE`, its body begins with `@ITERATION`, and `@AFTER` follows it.
 * `@WATCH` follows the local variables. */
extern const Grammar loop_grammar;

/* A program has one outermost construct. `@START` begins the block of a region, `@ITERATION` the body of a
 * directive's loop, and `@DONE` ends that of a simd loop. `@ANY` stands where a loop has no schedule, and
 * `@TEAM` by code whose result may rightly depend on the number of threads. */
extern const Grammar directive_grammar;

#endif
