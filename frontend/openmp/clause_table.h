/* What the readers of directives share. */
#ifndef FRONTEND_OPENMP_CLAUSE_TABLE_H
#define FRONTEND_OPENMP_CLAUSE_TABLE_H

#include "frontend/ast/directive.h"

/* directive_name.c */
size_t word_length(const char *text); /* of the name or number that it begins with */
/* Sets the name, the constructs and the placement. Returns what follows the name, or NULL for an unknown one.
 */
const char *read_name(Arena *arena, Directive *directive);
bool has_leaf_among(const Directive *directive, const char *names);
bool lists_variables(const Directive *directive); /* in parentheses behind its name */
/* Notes the first part that is not modelled. */
void leave_unmodelled(Arena *arena, Directive *directive, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* clauses.c: for a directive in a finished tree, or outside of functions. A fault joins Program.errors. */
void read_clauses(Program *program, Directive *directive);
void check_default(Program *program, Directive *directive); /* once all directives are read */

/* operands.c */
Node *operand_node(Program *program, const Directive *directive, NodeKind kind, unsigned count);
/* The variable that the name means where the directive stands, or NULL. */
Node *read_operand_name(Program *program, const Directive *directive, const char *name);
/* The typed tree of an expression. One that was not read is opaque, and leaves the directive unmodelled. */
Node *read_operand(Program *program, const Directive *directive, const char *text);

#endif
