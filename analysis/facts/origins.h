/* Where a value may come from, whatever the order of the statements. This proves nothing: it tells what the
 * code in sight makes likely, and so what may not be assumed. */
#ifndef ANALYSIS_FACTS_ORIGINS_H
#define ANALYSIS_FACTS_ORIGINS_H

#include "analysis/facts/usage.h"

typedef enum { IN_FUNCTION, THROUGH_CALLS } Reach;

/* The greatest magnitude among the constants that the expression's value may be computed from. */
Wide greatest_constant(const Node *expression, const Function *function, Reach reach);
/* The expression that a declaration or an assignment stores, or NULL. */
const Node *stored_value(const Node *change);
bool is_constant_expression(const Node *node);

typedef enum { SPECIAL_INFINITY = 1, SPECIAL_NAN = 2 } Specials;

/* The floating-point values other than numbers that the file makes or tests for. */
Specials specials_in_sight(const Program *program);

#endif
