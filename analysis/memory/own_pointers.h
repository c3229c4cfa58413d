/* Pointers that a thread, or an iteration, keeps for itself. */
#ifndef ANALYSIS_MEMORY_OWN_POINTERS_H
#define ANALYSIS_MEMORY_OWN_POINTERS_H

#include "analysis/memory/state.h"

/* Says more of a pointer that was just read, if that is possible. An entry of a table of its own leads into
 * one of the objects that it put there. A threadprivate pointer is an entry of a table by the thread's
 * number.
 */
Term *own_pointer(State *state, const Location *at, Term *value);
/* Whether the threadprivate variable is only ever given new blocks, and no thread gets another's value. */
bool holds_own_buffer(const State *state, const Variable *variable);
/* Notes a block that a thread has allocated, if this store lets the others reach it. */
void note_published(State *state, const Location *at, Term *value);

#endif
