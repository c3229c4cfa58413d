#include "analysis/memory/checkpoint.h"

typedef struct {
    GHashTable *table;
    const void *key;
} Entry;

struct Draft {
    Machine before;
    unsigned trail_length, jump_count;
    GArray *entries;
    GArray *locked_counts; /* unsigned: for each team, from the innermost on */
};

void draft_begin(Machine *machine)
{
    Arena *arena = arena_new();
    Draft draft = {*machine, machine->trail->len, machine->jumps->len,
                   g_array_new(FALSE, FALSE, sizeof(Entry)), g_array_new(FALSE, FALSE, sizeof(unsigned))};
    for (const Team *team = machine->team; team; team = team->outer)
        g_array_append_val(draft.locked_counts, team->locked_writes->len);
    machine->draft = arena_copy(arena, &draft, sizeof draft);
    machine->arena = arena;
    terms_begin_draft(machine->terms, arena);
}

void machine_note(Machine *machine, GHashTable *table, const void *key, void *value)
{
    if (g_hash_table_insert(table, (void *)key, value) && machine->draft)
        g_array_append_vals(machine->draft->entries, &(Entry){g_hash_table_ref(table), key}, 1);
}

void draft_end(Machine *machine)
{
    const Draft *draft = machine->draft;
    Arena *arena = machine->arena;
    unsigned clock = machine->clock, exchanges = machine->exchanges, level = 0;
    memory_undo(machine, draft->trail_length);
    g_array_set_size(machine->jumps, MIN(draft->jump_count, machine->jumps->len));
    for (unsigned i = 0; i < draft->entries->len; i++) {
        const Entry *entry = &g_array_index(draft->entries, Entry, i);
        g_hash_table_remove(entry->table, entry->key);
        g_hash_table_unref(entry->table);
    }
    *machine = draft->before;
    machine->clock = clock;
    machine->exchanges = exchanges;
    for (const Team *team = machine->team; team; team = team->outer)
        g_ptr_array_set_size(team->locked_writes,
                             (int)g_array_index(draft->locked_counts, unsigned, level++));
    terms_end_draft(machine->terms, machine->arena);
    g_array_unref(draft->entries);
    g_array_unref(draft->locked_counts);
    arena_free(arena);
}
