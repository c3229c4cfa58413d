/* Random loops. */
#ifndef ORACLE_GRAMMAR_H
#define ORACLE_GRAMMAR_H

#include <glib.h>
#include <stdbool.h>

/* All that it takes to write one loop again. */
typedef struct {
    guint32 seed;
    guint32 twin;    /* unless 0, it picks the one token in which this loop differs from that of its seed */
    guint64 dropped; /* a bit for each statement that is left out */
} Recipe;

enum { MAX_STATEMENTS = 64 };

/* Declarations that the loops use. */
extern const char *const grammar_prelude;

/* The functions around one loop, whose entry is `@NAME`. The loop stands on the line after `@BEFORE`, its
 * body begins with `@ITERATION`, and `@AFTER` follows it. `@WATCH` follows the local variables. */
char *grammar_write(Recipe recipe);

#endif
