#include "analysis/execute/iteration.h"

#include "analysis/execute/induction.h"

Run *run_begin(State *state, const Node *node)
{
    Run *run = ARENA_NEW(state->arena, Run, 1);
    *run = (Run){.node = node,
                 .outer = state->run,
                 .depth = state_depth(state) + 1,
                 .time = ++state->clock,
                 .entry = state->guard,
                 .first = state->terms->no,
                 .gap = state->terms->yes};
    run->first_event = state->target ? state->target->events->len : 0;
    run->crossings = arena_list(state->arena);
    run->stores = arena_list(state->arena);
    run->exits = arena_list(state->arena);
    state->run = run;
    return run;
}

Term *run_counter(State *state, const Run *run, Wide low, Wide high)
{
    return term_intern(state->terms, (Term){.kind = TERM_COUNTER,
                                            .run = run,
                                            .value = ++state->clock,
                                            .depth = run->depth,
                                            .low = low,
                                            .high = MAX(high, low + 1)});
}

Term *run_running(State *state, const Run *run)
{
    return term_truth(state->terms, term_intern(state->terms, (Term){.kind = TERM_RUNNING,
                                                                     .run = run,
                                                                     .data = run->counter,
                                                                     .type = &type_truth,
                                                                     .depth = run->depth}));
}

bool store_outlives(const Store *store, const Run *run)
{
    const Object *object = base_object(store->at.base);
    return !object || !object->is_automatic || object->address->depth < run->depth;
}

void run_end(State *state, Run *run, unsigned trail_length)
{
    for (unsigned i = trail_length; i < state->trail->len; i++)
        if (store_outlives(state->trail->pdata[i], run))
            g_ptr_array_add(run->stores, state->trail->pdata[i]);
    memory_undo(state, trail_length);
    state->run = run->outer;
    state->guard = run->entry;
}

Location store_footprint(const Store *store, const Run *run)
{
    return store->at.address && store->at.address->depth >= run->depth ? location_spread(store->at)
                                                                       : store->at;
}

static bool is_same_location(const Location *a, const Location *b)
{
    return a->base == b->base && a->size == b->size && a->type == b->type &&
           a->is_everything == b->is_everything && a->is_punned == b->is_punned &&
           a->is_bit_field == b->is_bit_field && (a->size < 0 || a->address == b->address);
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

void run_leave(State *state, const Run *run)
{
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    g_autoptr(GHashTable) computed = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < run->stores->len; i++) {
        const Store *store = run->stores->pdata[i];
        Location at = store_footprint(store, run);
        add_location(state, changed, &at);
        if (!store->is_input)
            g_hash_table_add(computed, at.base);
    }
    g_autofree Term **values = g_new0(Term *, changed->len + 1);
    for (unsigned i = 0; i < changed->len; i++) {
        const Location *at = changed->pdata[i];
        values[i] = run->plan ? value_after(state, run, at) : NULL;
    }
    for (unsigned is_known = 0; is_known < 2; is_known++) {
        for (unsigned i = 0; i < changed->len; i++) {
            const Location *at = changed->pdata[i];
            if ((values[i] != NULL) == is_known)
                memory_put(state, at, values[i])->is_input = !g_hash_table_contains(computed, at->base);
        }
    }
    Terms *terms = state->terms;
    for (unsigned i = 0; i < run->exits->len; i++) {
        Term *is_taken = term_truth(terms, state_fresh(state, TERM_OPAQUE, &type_truth));
        jump_to(state, run->exits->pdata[i], term_and(terms, state->guard, is_taken));
        state->guard = term_and(terms, state->guard, term_not(terms, is_taken));
    }
}

bool run_collect_exits(State *state, Run *run, Control before)
{
    bool has_exits = state->jumps->len > before.jumps || state->stops != before.stops;
    for (unsigned i = before.jumps; i < state->jumps->len; i++) {
        const Node *target = g_array_index(state->jumps, Jump, i).target;
        if (target != run->node && !g_ptr_array_find(run->exits, target, NULL))
            g_ptr_array_add(run->exits, (void *)target);
    }
    g_array_set_size(state->jumps, MIN(before.jumps, state->jumps->len));
    return has_exits;
}
