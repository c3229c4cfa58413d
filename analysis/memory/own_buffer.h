/* The scratch memory of which, by a contract, each thread has its own. */
#ifndef ANALYSIS_MEMORY_OWN_BUFFER_H
#define ANALYSIS_MEMORY_OWN_BUFFER_H

#include "analysis/memory/state.h"

/* Some place in the calling thread's. Two calls may or may not give the same. */
Term *own_buffer(State *state, const Node *call, const char *name);
/* Whether the address comes from a call that the judged loop makes, and so from the thread that runs it. */
bool is_in_buffer_of_iteration(const State *state, Term *address);

#endif
