/* The tree, spelled as C again. */
#ifndef FRONTEND_AST_PRINT_H
#define FRONTEND_AST_PRINT_H

#include "frontend/ast/program.h"

/* Fills in Program.tokens and the token range of each loop. Macros and typedefs are expanded, and type
 * definitions and prototypes are left out. */
void spell_program(Program *program);

const char *operator_text(Operator op);
/* An expression or a jump on one line: as the user wrote it, unless a macro made it. */
const char *spell_code(Arena *arena, const Node *node);
/* The same for a message, where a long one is cut short. */
const char *spell_node(Arena *arena, const Node *node);

#endif
