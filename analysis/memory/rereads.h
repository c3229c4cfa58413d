/* Most of what a body reads are its counters and bounds, again and again. The latest reads of plain local
 * variables are kept, so that the next needs no search. */
#ifndef ANALYSIS_MEMORY_REREADS_H
#define ANALYSIS_MEMORY_REREADS_H

#include "analysis/memory/state.h"

/* Each takes the node that names the variable. */
Term *reread(State *state, const Node *node); /* as access_read; NULL if that must be done in full */
void note_read(State *state, const Node *node, const Location *at, Term *value);

#endif
