#include "analysis/control/iteration.h"

#include "analysis/control/induction.h"

Iteration *iteration_begin(State *state, const Node *node)
{
    Iteration *iteration = ARENA_NEW(state->arena, Iteration, 1);
    *iteration = (Iteration){.node = node,
                             .outer = state->iteration,
                             .depth = state_depth(state) + 1,
                             .time = ++state->clock,
                             .entry = state->guard,
                             .first = state->terms->no,
                             .gap = state->terms->yes};
    iteration->first_event = state->target ? state->target->events->len : 0;
    iteration->crossings = arena_list(state->arena);
    iteration->stores = arena_list(state->arena);
    iteration->exits = arena_list(state->arena);
    state->iteration = iteration;
    return iteration;
}

Term *iteration_counter(State *state, const Iteration *iteration, Wide low, Wide high)
{
    return term_intern(state->terms, (Term){.kind = TERM_COUNTER,
                                            .iteration = iteration,
                                            .value = ++state->clock,
                                            .depth = iteration->depth,
                                            .low = low,
                                            .high = MAX(high, low + 1)});
}

Term *iteration_running(State *state, const Iteration *iteration)
{
    return term_truth(state->terms, term_intern(state->terms, (Term){.kind = TERM_RUNNING,
                                                                     .iteration = iteration,
                                                                     .data = iteration->counter,
                                                                     .type = &type_truth,
                                                                     .depth = iteration->depth}));
}

bool store_outlives(const Store *store, const Iteration *iteration)
{
    const Object *object = base_object(store->at.base);
    return !object || !object->is_automatic || object->address->depth < iteration->depth;
}

void iteration_end(State *state, Iteration *iteration, unsigned trail_length)
{
    for (unsigned i = trail_length; i < state->trail->len; i++)
        if (store_outlives(state->trail->pdata[i], iteration))
            g_ptr_array_add(iteration->stores, state->trail->pdata[i]);
    memory_undo(state, trail_length);
    state->iteration = iteration->outer;
    state->guard = iteration->entry;
}

Location store_footprint(const Store *store, const Iteration *iteration)
{
    return store->at.address && store->at.address->depth >= iteration->depth ? location_spread(store->at)
                                                                             : store->at;
}

static bool is_same_location(const Location *a, const Location *b)
{
    return a->base == b->base && a->size == b->size && a->type == b->type && a->field == b->field &&
           a->is_everything == b->is_everything && a->is_element == b->is_element &&
           a->is_punned == b->is_punned && a->is_bit_field == b->is_bit_field &&
           (a->size < 0 || a->address == b->address);
}

bool add_location(State *state, GPtrArray *list, const Location *at)
{
    for (unsigned i = list->len; i-- > 0;) {
        Location *known = list->pdata[i];
        if (!is_same_location(known, at) || (known->high < at->low || at->high < known->low))
            continue;
        bool grows = at->low < known->low || at->high > known->high;
        known->low = MIN(known->low, at->low);
        known->high = MAX(known->high, at->high);
        return grows;
    }
    g_ptr_array_add(list, arena_copy(state->arena, at, sizeof *at));
    return true;
}

void iteration_leave(State *state, const Iteration *iteration)
{
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    g_autoptr(GHashTable) computed = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < iteration->stores->len; i++) {
        const Store *store = iteration->stores->pdata[i];
        Location at = store_footprint(store, iteration);
        add_location(state, changed, &at);
        if (!store->is_input)
            g_hash_table_add(computed, at.base);
    }
    g_autofree Term **values = g_new0(Term *, changed->len + 1);
    for (unsigned i = 0; i < changed->len; i++) {
        const Location *at = changed->pdata[i];
        values[i] = iteration->invariant ? value_after(state, iteration, at) : NULL;
    }
    for (unsigned is_known = 0; is_known < 2; is_known++) {
        for (unsigned i = 0; i < changed->len; i++) {
            const Location *at = changed->pdata[i];
            if ((values[i] != NULL) != is_known)
                continue;
            Store *store = memory_put(state, at, values[i]);
            store->is_input = !g_hash_table_contains(computed, at->base);
            store->loop = iteration;
        }
    }
    Terms *terms = state->terms;
    for (unsigned i = 0; i < iteration->exits->len; i++) {
        Term *is_taken = term_truth(terms, term_intern(terms, (Term){.kind = TERM_OPAQUE,
                                                                     .type = &type_truth,
                                                                     .iteration = iteration,
                                                                     .value = ++state->clock,
                                                                     .depth = state_depth(state)}));
        jump_to(state, iteration->exits->pdata[i], term_and(terms, state->guard, is_taken));
        state->guard = term_and(terms, state->guard, term_not(terms, is_taken));
    }
}

bool iteration_collect_exits(State *state, Iteration *iteration, Control before)
{
    bool has_exits = state->jumps->len > before.jumps || state->stops != before.stops;
    for (unsigned i = before.jumps; i < state->jumps->len; i++) {
        const Node *target = g_array_index(state->jumps, Jump, i).target;
        if (target != iteration->node && !g_ptr_array_find(iteration->exits, target, NULL))
            g_ptr_array_add(iteration->exits, (void *)target);
    }
    g_array_set_size(state->jumps, MIN(before.jumps, state->jumps->len));
    return has_exits;
}
