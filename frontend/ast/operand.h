/* The expressions in a directive's clauses. They hang on the directive, so that a statement's children are
 * the same with and without it. */
#ifndef FRONTEND_AST_OPERAND_H
#define FRONTEND_AST_OPERAND_H

#include "frontend/ast/directive.h"

/* One that may have an effect is run once, into a hidden variable, and its value is that variable. */
typedef struct {
    const char *text;
    Node *value;
    Node *code;    /* a block that evaluates it, whose parent is the directive's statement */
    bool is_taken; /* by a clause */
} Operand;

/* Like node_find, but it also looks into the clauses of the directives on `root` and within it. */
const Node *node_find_with_clauses(const Node *root, NodeTest *test, const void *data);
/* The code of each operand of the directives on a statement in turn, and then NULL. */
const Node *operand_code(const Node *statement, unsigned index);

#endif
