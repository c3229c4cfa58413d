/* What the readers of the kinds of clause share. */
#ifndef FRONTEND_OPENMP_READING_H
#define FRONTEND_OPENMP_READING_H

#include "frontend/openmp/clause_table.h"

typedef struct {
    Program *program;
    Directive *directive;
    const char *fault;
    const char *word;  /* the name of the clause that is being read */
    const char *text;  /* and all of it */
    GPtrArray *unique; /* the names so far of those that may stand only once */
} Reading;

/* reading.c */
void refuse_clause(Reading *reading, const char *subject, const char *fault);
void leave_clause(const Reading *reading); /* unmodelled */
char *trimmed(const Reading *reading, const char *begin, const char *end);
/* The first of these characters that is outside of all brackets and literals and of any `?:`, or the text's
 * end. */
const char *find_outside(const char *text, const char *characters);
GPtrArray *split_outside(const Reading *reading, const char *text, const char *separator); /* trimmed texts */
Node *read_clause_expression(const Reading *reading, const char *text);
/* The block of some statements that are typed where the directive stands, but not run; or NULL. */
Node *read_statements(const Reading *reading, const char *text);

/* items.c */
void read_items(Reading *reading, DirectiveClause *clause, const char *text);

/* dependences.c */
/* Reads an `iterator` at the beginning of the clause's modifiers, and returns what follows it. */
const char *read_iterators(Reading *reading, DirectiveClause *clause, const char *modifiers);
void read_locator(Reading *reading, Item *item); /* of an item of `depend` */
void read_doacross(Reading *reading, DirectiveClause *clause, const char *kind);

/* declared_reduction.c */
void read_declared_reduction(Reading *reading, DirectiveClause *clause);

#endif
