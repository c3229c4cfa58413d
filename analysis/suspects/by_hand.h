/* Signs that the code protects an access in a way that is not modelled. */
#ifndef ANALYSIS_SUSPECTS_BY_HAND_H
#define ANALYSIS_SUSPECTS_BY_HAND_H

#include "analysis/dependence/query.h"

/* Whether it stands, within `root`, between two calls such as `acquire(&m);` and `release(&m);`. */
bool is_between_lock_calls(const Node *node, const Node *root);
/* Whether a directive that is not modelled may order the accesses, or give the variable copies. */
bool may_protect(const Directive *directive, const Variable *variable);
bool seems_protected(const LoopQuery *query, const Event *event);

#endif
