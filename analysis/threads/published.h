/* Blocks that the threads allocate, and store in a shared table at their own numbers. */
#ifndef ANALYSIS_THREADS_PUBLISHED_H
#define ANALYSIS_THREADS_PUBLISHED_H

#include "analysis/memory/state.h"

/* Turns each event in such a block into one in that row of the table, as which the other threads see it. The
 * rows are added to the set: they stay what they are, though the team writes the table. */
void read_blocks_as_rows(State *state, const Team *team, GHashTable *stable);

#endif
