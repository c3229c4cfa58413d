#include "analysis/memory/event_index.h"

void list_under(Arena *arena, GHashTable *index, const void *key, unsigned place)
{
    GPtrArray *places = g_hash_table_lookup(index, key);
    if (!places)
        g_hash_table_insert(index, (void *)key, places = arena_list(arena));
    g_ptr_array_add(places, GUINT_TO_POINTER(place));
}

Touching listed_under(GHashTable *index, const void *key)
{
    const GPtrArray *places = g_hash_table_lookup(index, key);
    return (Touching){places, places ? places->len : 0};
}

static unsigned count_below(const GPtrArray *places, unsigned place)
{
    unsigned low = 0;
    for (unsigned high = places->len; low < high;) {
        unsigned middle = low + (high - low) / 2;
        if (GPOINTER_TO_UINT(places->pdata[middle]) < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

typedef struct {
    GHashTable *by_object;
    unsigned count; /* with `last`, it tells whether the list is still the same */
    const Event *last;
} Index;

/* Only an object that no pointer leads to has events of its own. */
Touching events_touching(Arena *arena, GHashTable *known, const GPtrArray *events, const Location *at)
{
    if (!base_object(at->base) || base_object(at->base)->is_exposed || events->len == 0)
        return (Touching){NULL, events->len};
    Index *index = g_hash_table_lookup(known, &events->len);
    const Event *last = events->pdata[events->len - 1];
    if (!index || index->count != events->len || index->last != last) {
        index = arena_copy(arena, &(Index){arena_set(arena), events->len, last}, sizeof *index);
        for (unsigned i = 0; i < events->len; i++)
            if (base_object(((const Event *)events->pdata[i])->at.base))
                list_under(arena, index->by_object, ((const Event *)events->pdata[i])->at.base, i);
        g_hash_table_insert(known, (void *)&events->len, index);
    }
    return listed_under(index->by_object, at->base);
}

bool step_back(Touching touching, unsigned *place)
{
    unsigned count = touching.places ? count_below(touching.places, *place) : MIN(*place, touching.count);
    if (count > 0)
        *place = touching.places ? GPOINTER_TO_UINT(touching.places->pdata[count - 1]) : count - 1;
    return count > 0;
}

bool step_on(Touching touching, unsigned *place)
{
    unsigned next = touching.places ? count_below(touching.places, *place + 1) : *place + 1;
    if (next < touching.count)
        *place = touching.places ? GPOINTER_TO_UINT(touching.places->pdata[next]) : next;
    return next < touching.count;
}
