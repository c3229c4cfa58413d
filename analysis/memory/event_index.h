/* Finding events without a look at all of them. An event is known by its place in a list. */
#ifndef ANALYSIS_MEMORY_EVENT_INDEX_H
#define ANALYSIS_MEMORY_EVENT_INDEX_H

#include "analysis/memory/state.h"

/* Some events of a list, such as those that may touch one location. */
typedef struct {
    const GPtrArray *places; /* NULL for all */
    unsigned count;
} Touching;

/* An index maps each key to a rising list of places. */
void list_under(Arena *arena, GHashTable *index, const void *key, unsigned place);
Touching listed_under(GHashTable *index, const void *key);

/* `known` keeps an index from call to call. */
Touching events_touching(Arena *arena, GHashTable *known, const GPtrArray *events, const Location *at);
/* Each moves to the next of them. False if there is none. */
bool step_back(Touching touching, unsigned *place);
bool step_on(Touching touching, unsigned *place);

#endif
