/* The shapes of control flow that matter before anything is executed. */
#ifndef ANALYSIS_FACTS_CONTROL_FLOW_H
#define ANALYSIS_FACTS_CONTROL_FLOW_H

#include "frontend/ast/program.h"

/* A jump that keeps `root` from being executed in one pass from top to bottom, or NULL. */
const Node *irregular_jump(const Node *root, const Node *body);
/* The last of the label's following statements that jumps back to it, if these form a loop; or NULL. */
const Node *retry_end(const Node *label);
/* A `break`, `return` or `goto` that leaves the loop, or NULL. */
const Node *leaving_jump(const Node *loop);
/* A NodeTest: a label, or a jump that does not stay inside `root`. */
bool is_jump_or_label(const Node *node, const void *root);

#endif
