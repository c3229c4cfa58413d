#include "analysis/memory/checkpoint.h"

typedef struct {
    GHashTable *table;
    const void *key;
} Entry;

struct Checkpoint {
    State before;
    unsigned trail_length, jump_count;
    GArray *entries;
    GArray *locked_counts; /* unsigned: for each team, from the innermost on */
};

void checkpoint_save(State *state)
{
    Arena *arena = arena_new();
    Checkpoint checkpoint = {*state, state->trail->len, state->jumps->len,
                             g_array_new(FALSE, FALSE, sizeof(Entry)),
                             g_array_new(FALSE, FALSE, sizeof(unsigned))};
    for (const Team *team = state->team; team; team = team->outer)
        g_array_append_val(checkpoint.locked_counts, team->locked_writes->len);
    state->checkpoint = arena_copy(arena, &checkpoint, sizeof checkpoint);
    state->arena = arena;
    terms_save(state->terms, arena);
}

void state_note(State *state, GHashTable *table, const void *key, void *value)
{
    if (g_hash_table_insert(table, (void *)key, value) && state->checkpoint)
        g_array_append_vals(state->checkpoint->entries, &(Entry){g_hash_table_ref(table), key}, 1);
}

void checkpoint_restore(State *state)
{
    const Checkpoint *checkpoint = state->checkpoint;
    Arena *arena = state->arena;
    unsigned clock = state->clock, exchanges = state->exchanges, level = 0;
    memory_undo(state, checkpoint->trail_length);
    g_array_set_size(state->jumps, MIN(checkpoint->jump_count, state->jumps->len));
    for (unsigned i = 0; i < checkpoint->entries->len; i++) {
        const Entry *entry = &g_array_index(checkpoint->entries, Entry, i);
        g_hash_table_remove(entry->table, entry->key);
        g_hash_table_unref(entry->table);
    }
    *state = checkpoint->before;
    state->clock = clock;
    state->exchanges = exchanges;
    for (const Team *team = state->team; team; team = team->outer)
        g_ptr_array_set_size(team->locked_writes,
                             (int)g_array_index(checkpoint->locked_counts, unsigned, level++));
    terms_restore(state->terms, state->arena);
    g_array_unref(checkpoint->entries);
    g_array_unref(checkpoint->locked_counts);
    arena_free(arena);
}
