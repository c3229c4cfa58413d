/* The query about a loop directive. */
#ifndef ANALYSIS_RACES_WORKSHARING_H
#define ANALYSIS_RACES_WORKSHARING_H

#include "analysis/races/query.h"

/* Execution stands just before the loop's first test */
void check_shared_loop(State *state, const Node *loop, const Scope *scope, DirectiveResult *result);

#endif
