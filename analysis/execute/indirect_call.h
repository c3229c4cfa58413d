/* Calls through a pointer: each function that it may lead to runs under a guard of its own. */
#ifndef ANALYSIS_EXECUTE_INDIRECT_CALL_H
#define ANALYSIS_EXECUTE_INDIRECT_CALL_H

#include "analysis/memory/state.h"

/* Calls one function, which is NULL if it is not known. It may change `arguments`. */
typedef Term *DirectCall(State *state, const Function *function, const Node *call, Term **arguments,
                         GPtrArray *subscripts);

Term *call_through(State *state, Term *pointer, const Node *call, Term **arguments, GPtrArray *subscripts,
                   DirectCall *call_directly);
/* If the atom tells which function a pointer leads to, and a witness may choose that with the pointer: the
 * pointer. Else NULL. */
const Term *chosen_pointer(const Term *atom);

#endif
