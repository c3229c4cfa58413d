#include "analysis/threads/published.h"

#include "analysis/memory/alias.h"
#include "analysis/memory/checkpoint.h"

static bool stores_own_block(const Team *team, const Event *event)
{
    const Object *block = event->kind == EVENT_WRITE ? base_object(event->value) : NULL;
    if (!block || !block->is_published || event->value->depth != team->iteration->depth || !event->at.base ||
        event->at.base->depth >= team->iteration->depth || event->at.size != type_address.size)
        return false;
    const Term *address = event->at.address;
    return sum_count(address) == 2 && sum_factor_of(address, team->iteration->counter) >= type_address.size;
}

/* Whether the access may touch the entry of any thread. */
static bool may_touch_entries(State *state, const Team *team, const Location *at, const Location *entry)
{
    Location any = *entry;
    any.address = term_copy(state->terms, entry->address, team->iteration->depth, SIDE_SECOND);
    return at->base == entry->base && relation(state, at, &any, true) != RELATION_APART;
}

/* Nothing else goes into the table, nor the block anywhere else. A lock could order the accesses to a block
 * without covering them. */
static bool is_only_store(State *state, const Team *team, const Event *store)
{
    const GPtrArray *events = state->target->events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        const Object *object = base_object(event->at.base);
        bool is_write = event->kind == EVENT_WRITE;
        if (event->kind > EVENT_WRITE || (object && object->is_automatic && !object->is_exposed))
            continue;
        bool is_in_table = may_touch_entries(state, team, &event->at, &store->at);
        if (is_in_table && event->sync.held)
            return false;
        bool is_cleared = event->at.address == store->at.address && event->value == state->terms->no;
        if (is_write && event != store &&
            (is_in_table ? !is_cleared : event->value && address_base(event->value) == store->value))
            return false;
    }
    return true;
}

static void move_to_row(State *state, const Team *team, Event *event, Term *entry, GHashTable *stable)
{
    Term *offset = location_offset(state, &event->at);
    event->at.base = term_intern(state->terms, (Term){.kind = TERM_LOAD,
                                                      .operands = &entry,
                                                      .count = 1,
                                                      .type = &type_address,
                                                      .iteration = team->iteration,
                                                      .depth = team->iteration->depth});
    event->at.address = term_add(state->terms, event->at.base, offset);
    g_hash_table_add(stable, event->at.base);
}

static bool is_entry_like(State *state, Term *address, const Team *team, const Location *entry)
{
    Wide stride = sum_factor_of(entry->address, team->iteration->counter);
    Term *offset = term_subtract(state->terms, address, entry->base);
    return address_base(address) == entry->base && sum_divisor(offset) % stride == 0 &&
           (sum_constant(offset) - sum_constant(entry->address)) % stride == 0;
}

void read_blocks_as_rows(State *state, const Team *team, GHashTable *stable)
{
    const GPtrArray *events = state->target->events;
    for (unsigned i = 0; team->others_blocks->is_published && i < events->len; i++) {
        const Event *store = events->pdata[i];
        if (!stores_own_block(team, store) || !is_only_store(state, team, store))
            continue;
        for (unsigned j = 0; j < events->len; j++) {
            Event *event = events->pdata[j];
            Term *base = event->kind <= EVENT_WRITE ? event->at.base : NULL;
            if (base == store->value)
                move_to_row(state, team, event, store->at.address, stable);
            else if (base && base->kind == TERM_LOAD &&
                     is_entry_like(state, base->operands[0], team, &store->at))
                move_to_row(state, team, event, base->operands[0], stable);
            else
                continue;
            state_note(state, state->names, event->at.base, (void *)store->node);
        }
    }
}
