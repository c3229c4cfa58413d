/* The program's own reads and writes: they reach memory, and leave events. */
#ifndef ANALYSIS_MEMORY_ACCESS_H
#define ANALYSIS_MEMORY_ACCESS_H

#include "analysis/memory/state.h"

Term *access_read(State *state, const Location *at, const Node *node);
void access_write(State *state, const Location *at, Term *value, const Node *node);
/* A write that may not happen, or not to all bytes. */
void access_may_write(State *state, const Location *at, bool is_input, const Node *node);
Store *access_anything(State *state, bool is_everything);

#endif
