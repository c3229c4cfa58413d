/* What a loop's own directives keep apart. Where that is in doubt, they are taken to. */
#ifndef FUSION_MARK_SHARING_H
#define FUSION_MARK_SHARING_H

#include "frontend/ast/directive.h"

/* The directive that gives the loop's iterations to a team's threads, as far as a run can judge it; or NULL.
 */
const Directive *sharing_directive(const Node *loop);
const Node *chunk_size(const Directive *directive); /* or NULL */
/* Whether each thread or each task has its own, within this loop. */
bool is_private_in(const Node *loop, const Variable *variable);
bool is_linear_in(const Node *loop, const Variable *variable);
bool reduces_memory(const Node *loop); /* a reduction names a section behind a pointer */

#endif
