/* What each construct makes of its statement. */
#ifndef ANALYSIS_THREADS_CONSTRUCT_H
#define ANALYSIS_THREADS_CONSTRUCT_H

#include "analysis/memory/state.h"

extern const ThreadOperations thread_operations;

/* Runs the statement under this directive and the inner ones. */
void execute_construct(State *state, const Node *statement, const Directive *directive);

bool ends_in_barrier(const Scope *scope);
/* The scope whose directive applies to the loop, or NULL. */
const Scope *scope_of_loop(const State *state, const Node *loop);
/* That this thread, of all, gets the iteration that is running. */
Term *gets_iteration(State *state, const Node *loop);

#endif
