/* Calls of the C library, by the table in library.c. */
#ifndef ANALYSIS_EXECUTE_LIBC_CALL_H
#define ANALYSIS_EXECUTE_LIBC_CALL_H

#include "analysis/memory/state.h"

bool builtin_fits(const Node *call, const LibraryFunction *function);
Term *evaluate_builtin(State *state, const Node *call, const Function *function, Term **arguments,
                       GPtrArray *subscripts);
Term *allocate(State *state);
void stop_program(State *state, const Node *call, const Function *function);

#endif
