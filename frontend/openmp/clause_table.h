/* What the readers of directives share. */
#ifndef FRONTEND_OPENMP_CLAUSE_TABLE_H
#define FRONTEND_OPENMP_CLAUSE_TABLE_H

#include "frontend/ast/directive.h"

typedef enum { FORM_LIST, FORM_LINEAR, FORM_EXPRESSION, FORM_OPTIONAL, FORM_SCHEDULE, FORM_OTHER } ClauseForm;

typedef struct {
    const char *names; /* separated by spaces */
    ClauseForm form;
    Sharing sharing;
} ClauseSyntax;

/* clause_table.c */
size_t word_length(const char *text); /* of the name or number that it begins with */
const ClauseSyntax *clause_syntax(const char *name);
/* Sets the name and the constructs. Returns the clauses that are left to read, or NULL for an unknown name.
 */
const char *read_name(Arena *arena, Directive *directive);

/* clauses.c: for a directive in a finished tree, or outside of functions. A fault joins Program.errors. */
void read_clauses(Program *program, Directive *directive);
void check_default(Program *program, Directive *directive); /* once all directives are read */

/* clause_expression.c */
Node *operand_node(Program *program, const Directive *directive, NodeKind kind, unsigned count);
/* The variable that the name means where the directive stands, or NULL. */
Node *read_operand_name(Program *program, const Directive *directive, const char *name);
/* Arithmetic on integer variables. Anything else is an opaque node, with the variables that it mentions. */
Node *read_operand(Program *program, const Directive *directive, const char *text);

#endif
