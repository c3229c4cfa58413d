/* Random programs from a grammar that is a table.
 *
 * In a rule, <name> stands for one of the rules of that name, [|a|b|] for one of several tokens, and ` for a
 * number that is unique to the statement. Between <enter> and <leave>, a name also stands for the rules of
 * "inner " and that name. <again> repeats what stood between <keep> and <kept>. A twin differs in a token
 * within the rule that the grammar names as varied. */
#ifndef BENCH_EXPAND_H
#define BENCH_EXPAND_H

#include <glib.h>
#include <stdbool.h>

/* All that it takes to write one program again. */
typedef struct {
    guint32 seed;
    guint32 twin; /* unless 0, it picks the one token in which this program differs from that of its seed */
    guint64 dropped; /* a bit for each statement that is left out */
} Recipe;

enum { MAX_STATEMENTS = 64 };

typedef struct {
    const char *name;
    int weight;
    const char *text;
} Rule;

typedef struct {
    const Rule *rules;
    size_t count;
    const char *varied;
} Grammar;

char *expand_program(const Grammar *grammar, Recipe recipe); /* from the rule "program" */

#endif
