#include "analysis/dependence/known_entries.h"

#include "analysis/memory/alias.h"

static const char fixed_mark, fill_mark;

Location entry_array(const LoopQuery *query, const Term *entry)
{
    Location at = location_at(query->state, entry->operands[0], entry->type);
    return whole_array(&at);
}

/* Under which the query keeps an answer about the array. */
static Term *array_key(const LoopQuery *query, const Location *array, const char *mark)
{
    return term_apply(query->terms, APPLY_OTHER, array->type, mark, (Term *[]){array->base}, 1);
}

bool is_fixed_entry(const LoopQuery *query, const Term *term)
{
    if (term->kind != TERM_LOAD || !term->iteration || !term->type ||
        term->operands[0]->depth < query->target.depth || query->target.has_unseen_writes)
        return false;
    Location array = entry_array(query, term);
    if (!array.base || is_iteration_local(query, array.base))
        return false;
    Term *key = array_key(query, &array, &fixed_mark);
    if (!g_hash_table_contains(query->settled, key))
        g_hash_table_insert(query->settled, key, is_written_in_loop(query, &array, G_MAXUINT) ? NULL : key);
    return g_hash_table_lookup(query->settled, key) != NULL;
}

GPtrArray *integer_entries(const LoopQuery *query, Term *term)
{
    GPtrArray *entries = term_collect(query->terms, term, TERM_LOAD);
    for (unsigned i = entries->len; i-- > 0;)
        if (!is_varying_entry(entries->pdata[i], query) || !is_fixed_entry(query, entries->pdata[i]))
            g_ptr_array_remove_index(entries, i);
    return entries;
}

GPtrArray *noted_values(const LoopQuery *query, const Term *entry)
{
    const GPtrArray *events = query->target.events;
    if (entry->kind != TERM_LOAD || !entry->type || !type_is_integer(entry->type) ||
        entry->operands[0]->depth < query->target.depth || query->target.has_unseen_writes)
        return NULL;
    Location array = entry_array(query, entry);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (unsigned i = 0; array.base && i < events->len; i++) {
        const Event *write = events->pdata[i];
        if (write->kind != EVENT_WRITE || relation(query->state, &array, &write->at, true) == RELATION_APART)
            continue;
        if (!write->value || write->at.base != array.base)
            return NULL;
        g_ptr_array_add(values, write->value);
    }
    return values->len > 0 ? g_steal_pointer(&values) : NULL;
}

const Fill *entry_fill(const LoopQuery *query, const Term *entry)
{
    Location array = entry_array(query, entry);
    const Term *offset = term_subtract(query->terms, entry->operands[0], array.base);
    if (array.base->depth >= query->target.depth || sum_divisor(offset) % entry->type->size != 0 ||
        sum_constant(offset) % entry->type->size != 0)
        return NULL;
    Term *key = array_key(query, &array, &fill_mark);
    if (!g_hash_table_contains(query->settled, key))
        g_hash_table_insert(query->settled, key, (void *)sure_fill(query->state, &array));
    return g_hash_table_lookup(query->settled, key);
}

static bool varies_freely(const Term *term, const void *data)
{
    const Fill *fill = data;
    const Iteration *loop = ((const FillSource *)fill->sources->pdata[0])->loops->pdata[0];
    return term_is_leaf(term) && term->depth >= fill->loop->depth && term != loop->counter;
}

/* What an iteration leaves in its one element. In the span, one of the stores has happened. */
static Term *stored_value(Terms *terms, const Fill *fill)
{
    const FillSource *first = fill->sources->pdata[0];
    Term *value = first->store->value;
    for (unsigned i = 1; i < fill->sources->len; i++) {
        const FillSource *source = fill->sources->pdata[i];
        const Iteration *loop = source->loops->pdata[0];
        if (source->loops->len != 1 || loop != first->loops->pdata[0] ||
            source->store->at.address != first->store->at.address)
            return NULL;
        value = term_select(terms, term_given(terms, source->store->guard, loop->guard), source->store->value,
                            value);
    }
    return value;
}

/* The value at an address of the span, if one loop stores there a function of its counter alone. */
static Term *filled_value(Terms *terms, const Fill *fill, Term *address)
{
    const FillSource *source = fill->sources->pdata[0];
    const Store *store = source->store;
    Term *value = stored_value(terms, fill);
    if (fill->is_shuffled || !value || source->loops->len != 1 ||
        term_find(terms, store->at.address, varies_freely, fill) ||
        term_find(terms, value, varies_freely, fill))
        return NULL;
    Term *counter = ((const Iteration *)source->loops->pdata[0])->counter;
    Wide step = sum_factor_of(store->at.address, counter);
    Term *origin = term_subtract(terms, store->at.address, term_scale(terms, counter, step));
    if (ABS(step) != store->at.size || origin->depth >= fill->loop->depth)
        return NULL;
    Term *steps = sum_divided(terms, term_subtract(terms, address, origin), store->at.size);
    return term_replace(terms, value, counter, term_scale(terms, steps, step < 0 ? -1 : 1));
}

typedef struct {
    const LoopQuery *query;
    Term *known;
} Reading;

static Term *known_value(Terms *terms, Term *term, void *data)
{
    const Reading *reading = data;
    const LoopQuery *query = reading->query;
    if (term->depth < query->target.depth)
        return term;
    const Fill *fill =
        is_varying_entry(term, query) && is_fixed_entry(query, term) ? entry_fill(query, term) : NULL;
    if (!fill)
        return NULL;
    Term *address = term_rewrite(terms, term->operands[0], known_value, data);
    Term *value = filled_value(terms, fill, address);
    return value && is_impossible(query, term_not(terms, fill_covers(terms, fill, address)), reading->known)
               ? value
               : NULL;
}

Term *with_known_entries(const LoopQuery *query, const Access *access, Term *term)
{
    Terms *terms = query->terms;
    if (!term || !term_find(terms, term, is_varying_entry, query))
        return term;
    return term_rewrite(terms, term, known_value,
                        &(Reading){query, term_and(terms, access->guard, access->bounds)});
}

bool is_read_before(const LoopQuery *query, const Access *access, const Term *entry)
{
    for (unsigned i = 0; i < access->event->order; i++) {
        const Event *event = query->target.events->pdata[i];
        if (event->kind == EVENT_READ && event->value == entry &&
            term_given(query->terms, event->guard, access->event->guard) == query->terms->yes)
            return true;
    }
    return false;
}

/* The read of an entry, as an access that happens wherever this one does. */
static const Access *read_of(const LoopQuery *query, const Access *access, const Term *entry)
{
    Arena *arena = query->state->arena;
    Event *event = arena_copy(arena, access->event, sizeof *event);
    event->at = location_at(query->state, entry->operands[0], entry->type);
    Access read = {.event = event,
                   .offset = location_offset(query->state, &event->at),
                   .unit = -1,
                   .guard = access->guard,
                   .bounds = access->bounds};
    return arena_copy(arena, &read, sizeof read);
}

Term *is_same_entry(const LoopQuery *query, const Pair *pair, Term *own, Term *other)
{
    Pair reads = {read_of(query, pair->first, own), read_of(query, pair->second, other), pair->order,
                  pair->also};
    return may_conflict(query, &reads, false)
               ? term_equal(query->terms, own->operands[0], second(query, other->operands[0]))
               : query->terms->no;
}

bool is_tested(const Access *access, const Term *value)
{
    g_autoptr(GPtrArray) parts = term_conjuncts(access->guard);
    for (unsigned i = 0; i < parts->len && value->kind != TERM_COUNTER; i++) {
        const Term *part = parts->pdata[i], *test = part->kind == TERM_NOT ? part->operands[0] : part;
        if (test->count == 1 && sum_count(test->operands[0]) == 1 &&
            sum_monomial(test->operands[0], 0) == value)
            return true;
    }
    return false;
}
