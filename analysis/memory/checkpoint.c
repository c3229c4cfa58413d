#include "analysis/memory/checkpoint.h"

typedef struct {
    GHashTable *table;
    const void *key;
} Entry;

struct Draft {
    State before;
    unsigned trail_length, jump_count;
    GArray *entries;
    GArray *locked_counts; /* unsigned: for each team, from the innermost on */
};

void draft_begin(State *state)
{
    Arena *arena = arena_new();
    Draft draft = {*state, state->trail->len, state->jumps->len, g_array_new(FALSE, FALSE, sizeof(Entry)),
                   g_array_new(FALSE, FALSE, sizeof(unsigned))};
    for (const Team *team = state->team; team; team = team->outer)
        g_array_append_val(draft.locked_counts, team->locked_writes->len);
    state->draft = arena_copy(arena, &draft, sizeof draft);
    state->arena = arena;
    terms_begin_draft(state->terms, arena);
}

void state_note(State *state, GHashTable *table, const void *key, void *value)
{
    if (g_hash_table_insert(table, (void *)key, value) && state->draft)
        g_array_append_vals(state->draft->entries, &(Entry){g_hash_table_ref(table), key}, 1);
}

void draft_end(State *state)
{
    const Draft *draft = state->draft;
    Arena *arena = state->arena;
    unsigned clock = state->clock, exchanges = state->exchanges, level = 0;
    memory_undo(state, draft->trail_length);
    g_array_set_size(state->jumps, MIN(draft->jump_count, state->jumps->len));
    for (unsigned i = 0; i < draft->entries->len; i++) {
        const Entry *entry = &g_array_index(draft->entries, Entry, i);
        g_hash_table_remove(entry->table, entry->key);
        g_hash_table_unref(entry->table);
    }
    *state = draft->before;
    state->clock = clock;
    state->exchanges = exchanges;
    for (const Team *team = state->team; team; team = team->outer)
        g_ptr_array_set_size(team->locked_writes,
                             (int)g_array_index(draft->locked_counts, unsigned, level++));
    terms_end_draft(state->terms, state->arena);
    g_array_unref(draft->entries);
    g_array_unref(draft->locked_counts);
    arena_free(arena);
}
