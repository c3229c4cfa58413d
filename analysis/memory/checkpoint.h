/* A query makes many more terms than the execution around it, and none is needed afterwards. They live in an
 * arena of their own, and whatever older thing came to point into it is put back. */
#ifndef ANALYSIS_MEMORY_CHECKPOINT_H
#define ANALYSIS_MEMORY_CHECKPOINT_H

#include "analysis/memory/state.h"

/* Once restored, the state is as it was when it was saved, and all that was made in between is freed. */
void checkpoint_save(State *state);
void checkpoint_restore(State *state);
/* Adds to a table that may be older than the checkpoint. */
void state_note(State *state, GHashTable *table, const void *key, void *value);

#endif
