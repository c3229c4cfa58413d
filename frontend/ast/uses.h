/* What an expression does with a variable. The marks of `loopjury cc` and the footprints that the model reads
 * rest on this; the prover does not. */
#ifndef FRONTEND_AST_USES_H
#define FRONTEND_AST_USES_H

#include "frontend/ast/program.h"

typedef enum { USE_READS, USE_SETS, USE_MODIFIES, USE_ESCAPES } Use;

/* Of the variable itself or of its own elements and members, not of what it points to. */
Use use_of(const Node *mention);
const Node *change_of(const Node *lvalue); /* the assignment or the step whose target it is, or NULL */
bool is_access(const Node *node);          /* a variable, an element, a member or a pointer's target */

/* The operators of one kind may be mixed in a reduction (OpenMP 5.0, 2.19.5.1). */
typedef enum {
    UPDATE_NONE,
    UPDATE_SUM,
    UPDATE_PRODUCT,
    UPDATE_AND,
    UPDATE_OR,
    UPDATE_XOR,
    UPDATE_ALL,
    UPDATE_ANY,
    UPDATE_EXTREME
} UpdateKind;

/* Node -> UpdateKind, for each `x` of `x += e`, `x = e * x`, `if (e > x) x = e` and their kin whose value is
 * not used, and for the variable that such an `x` begins with. */
GHashTable *find_updates(Arena *arena, const Node *body);
UpdateKind update_at(GHashTable *updates, const Node *node);
const Node *step_of(const Node *change); /* the `e` of `x += e` or `x = x - e`; itself for `x++`; else NULL */

#endif
