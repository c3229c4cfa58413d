/* Whether a variable's value outlives a loop: a walk along every path from the loop's end, which stops where
 * the variable is assigned as a whole. */
#ifndef ANALYSIS_FACTS_LIVENESS_H
#define ANALYSIS_FACTS_LIVENESS_H

#include "analysis/facts/usage.h"

/* Whether the value that the variable has at the end of the loop may be read, given that no address that the
 * loop takes of it outlives the loop. */
bool is_live_after(const Usage *usage, const Node *loop, const Variable *variable);
/* A place in the same function that may read that value, or one that does; or NULL. Where directives are
 * obeyed, and for the second always, constructs that make the variable private are passed by. */
const Node *reader_after(const Usage *usage, const Node *statement, const Variable *variable);
const Node *sure_reader_after(const Node *statement, const Variable *variable);
bool is_privatized(const Node *node, const Variable *variable); /* by a construct around the node */

#endif
