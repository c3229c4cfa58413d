/* Code that only runs when an allocation has failed, or on the way to the end of the program. A proof leaves
 * it out under an assumption that says so, whatever it calls. */
#ifndef ANALYSIS_EFFECTS_ERROR_PATHS_H
#define ANALYSIS_EFFECTS_ERROR_PATHS_H

#include "analysis/memory/state.h"

/* The condition of an `if`, without the failures of allocations that it handles in ways that threads could
 * notice. */
Term *without_failures(State *state, const Node *branch, Term *condition);
/* If the arm ends the program by way of more than the library, stops there and returns true. */
bool skips_ending(State *state, const Node *arm);

#endif
