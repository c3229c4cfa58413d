/* Each thread has its own errno (C11 7.5p2). So iterations never meet in it, and none may use what another
 * left there. */
#ifndef ANALYSIS_MEMORY_THREAD_ERRNO_H
#define ANALYSIS_MEMORY_THREAD_ERRNO_H

#include "analysis/memory/state.h"

Location errno_location(State *state);
Term *errno_read(State *state, const Location *at, const Node *node);
void errno_write(State *state, const Location *at, Term *value, const Node *node);
void errno_may_be_set(State *state, const Node *call);

#endif
