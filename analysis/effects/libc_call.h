/* Calls of the C library, by the table in libc_effects.c. */
#ifndef ANALYSIS_EFFECTS_LIBC_CALL_H
#define ANALYSIS_EFFECTS_LIBC_CALL_H

#include "analysis/memory/state.h"

bool libc_call_fits(const Node *call, const LibraryFunction *function);
Term *evaluate_libc_call(State *state, const Node *node, const Function *function, Term **arguments,
                         GPtrArray *subscripts);
Term *allocate(State *state);
Term *allocate_filled(State *state);                 /* with contents from elsewhere, such as pointers */
void note_exception(State *state, const Node *call); /* OpenMP 5.2, 4.3.1 */
void stop_program(State *state, const Node *call, const Function *function);

#endif
