/* Random loops. */
#ifndef ORACLE_GRAMMAR_H
#define ORACLE_GRAMMAR_H

#include "bench/expand.h"

/* Declarations that the loops use. */
extern const char *const grammar_prelude;

/* The functions around one loop, whose entry is `@NAME`. The loop stands on the line after `@BEFORE`, its
 * body begins with `@ITERATION`, and `@AFTER` follows it. `@WATCH` follows the local variables. */
char *grammar_write(Recipe recipe);

#endif
