#include "analysis/assumptions/sighted_repeats.h"

#include "analysis/assumptions/data_text.h"
#include "analysis/dependence/known_entries.h"
#include "analysis/facts/entry_values.h"

/* An inner loop whose bounds are data goes through a compressed row, whose columns come again in others. */
static bool is_row_counter(const Term *term, const void *data)
{
    const LoopQuery *query = data;
    return term->kind == TERM_COUNTER && term->depth > query->target.depth && term->iteration &&
           term->iteration->last && term->iteration->last->depth >= query->target.depth &&
           term_find(query->terms, term->iteration->last, is_loop_data, query);
}

/* The least number of iterations that store, where the loop's header tells it. */
static Term *sure_stores(const LoopQuery *query, const Access *access)
{
    const Iteration *iteration = query->iteration;
    bool is_sure = iteration->is_exact && iteration->last && !iteration->is_team &&
                   term_given(query->terms, access->event->guard, iteration->guard) == query->terms->yes;
    return is_sure
               ? term_plus(query->terms, term_subtract(query->terms, iteration->last, iteration->first), 1)
               : NULL;
}

/* Whether there are more iterations than values of the entry's type, or than elements to store to. */
static bool is_outnumbered(const LoopQuery *query, const Access *access, const Term *entry,
                           unsigned key_count)
{
    Terms *terms = query->terms;
    const Iteration *iteration = query->iteration;
    Term *values = term_constant(terms, entry->high - entry->low + 1), *stores = sure_stores(query, access);
    Term *is_beyond = term_at_most(terms, values, term_subtract(terms, iteration->counter, iteration->first));
    if (key_count == 1 && entry->type->size == 1 && !is_impossible(query, is_beyond, access->guard))
        return true;
    const Object *object = base_object(access->event->at.base);
    Term *bytes = !object ? NULL
                  : object->variable && object->variable->type->size > 0
                      ? term_constant(terms, object->variable->type->size)
                  : object->bytes ? as_offset(object->bytes)
                                  : NULL;
    if (!stores)
        return false;
    Term *fits = key_count == 1 ? term_at_most(terms, stores, values) : terms->yes;
    if (bytes && access->event->at.size > 0)
        fits = term_and(terms, fits,
                        term_at_most(terms, term_scale(terms, stores, access->event->at.size), bytes));
    Term *is_long = term_less(terms, terms->yes, stores);
    return !is_impossible(query, is_long, terms->yes) &&
           is_impossible(query, term_and(terms, fits, is_long), terms->yes);
}

/* A TermTest: the filling loop takes it from something other than its counters. */
static bool is_uncounted(const Term *term, const void *fill)
{
    return term->depth >= ((const Fill *)fill)->loop->depth && term_is_leaf(term) &&
           term->kind != TERM_COUNTER;
}

/* Whether such values repeat depends on their parameters, as with `7 * i % n`. */
static bool is_intricate(const Term *term, const void *fill)
{
    return term->depth >= ((const Fill *)fill)->loop->depth &&
           (term->kind == TERM_PRODUCT ||
            (term->kind == TERM_APPLY && (term->count == 0 || term->operands[0]->kind != TERM_COUNTER)));
}

/* Behind a cursor, each store has an element of its own. */
static Term *are_other_elements(Terms *terms, const Fill *fill, const FillSource *a, const FillSource *b)
{
    unsigned depth = fill->loop->depth;
    Term *address = a->store->at.address;
    if (!term_find(terms, address, is_uncounted, fill))
        return term_not(
            terms, term_equal(terms, address, term_copy(terms, b->store->at.address, depth, SIDE_SECOND)));
    Term *differ = a == b ? terms->no : terms->yes;
    for (unsigned i = 0; i < a->loops->len; i++) {
        Term *counter = ((const Iteration *)a->loops->pdata[i])->counter;
        differ = term_or(
            terms, differ,
            term_not(terms, term_equal(terms, counter, term_copy(terms, counter, depth, SIDE_SECOND))));
    }
    return is_behind_cursor(terms, fill, a) ? differ : terms->no;
}

static bool may_be_alike(const LoopQuery *query, const Fill *fill, const FillSource *a, const FillSource *b)
{
    Terms *terms = query->terms;
    unsigned depth = fill->loop->depth;
    Term *is_twice = term_and(
        terms, term_equal(terms, a->store->value, term_copy(terms, b->store->value, depth, SIDE_SECOND)),
        are_other_elements(terms, fill, a, b));
    Term *happen = term_and(terms, a->store->guard, term_copy(terms, b->store->guard, depth, SIDE_SECOND));
    /* The arms of a branch are not both taken in one iteration. */
    if (a != b && a->loops->len == 1 && term_given(terms, a->store->guard, b->store->guard) == terms->no) {
        Term *counter = ((const Iteration *)a->loops->pdata[0])->counter;
        is_twice = term_and(
            terms, is_twice,
            term_not(terms, term_equal(terms, counter, term_copy(terms, counter, depth, SIDE_SECOND))));
    }
    return !is_impossible(query, is_twice, happen) &&
           !solver_never_nonlinear(query->state->solver, is_twice, happen, depth);
}

static const Fill *fill_in_sight(const LoopQuery *query, const Term *entry)
{
    Location array = entry_array(query, entry);
    return likely_fill(query->state, &array);
}

static bool has_twins(const LoopQuery *query, const Fill *fill, bool is_plain)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) counted = g_ptr_array_new();
    for (unsigned i = 0; fill && i < fill->sources->len; i++) {
        Term *value = ((const FillSource *)fill->sources->pdata[i])->store->value;
        if (value->high < 0 || term_find(terms, value, is_uncounted, fill) ||
            (is_plain && term_find(terms, value, is_intricate, fill)))
            continue;
        g_ptr_array_add(counted, fill->sources->pdata[i]);
        for (unsigned j = 0; j < counted->len; j++)
            if (may_be_alike(query, fill, fill->sources->pdata[i], counted->pdata[j]))
                return true;
    }
    return false;
}

bool is_filled_twice(const LoopQuery *query, const Term *entry)
{
    return has_twins(query, fill_in_sight(query, entry), true);
}

/* Whether the loop may read entries that a fill by counters alone has left as they were. Where an entry is
 * tested first, the others may be marked. */
static bool may_outrun_fill(const LoopQuery *query, const Access *access, Term *entry, const Fill *fill)
{
    Terms *terms = query->terms;
    for (unsigned i = 0; i < fill->sources->len; i++) {
        const Store *store = ((const FillSource *)fill->sources->pdata[i])->store;
        if (term_find(terms, store->value, is_uncounted, fill) ||
            (!fill->span.begin && term_find(terms, store->at.address, is_uncounted, fill)))
            return false;
    }
    return !is_tested(access, entry) &&
           !is_impossible(query, term_not(terms, fill_covers(terms, fill, entry->operands[0])),
                          term_and(terms, access->guard, access->bounds));
}

bool is_filled_by_chance(const LoopQuery *query, const Term *entry)
{
    const Node *node = entry_node(query, entry);
    return node && fill_in_sight(query, entry) &&
           entry_repeats(query->state->usage, node, query->loop) == REPEATS_BY_CHANCE;
}

/* To mark the members of a set, as in `seen[v[i]] = 1`, one need not list each only once. */
static bool is_mark(const Access *access)
{
    const Event *event = access->event;
    return access->is_write && event->value && event->value->kind == TERM_CONSTANT &&
           event->value->value == 1 && type_is_integer(event->at.type);
}

/* Of several keys, each may repeat. */
bool likely_repeats(const LoopQuery *query, const Access *access, Term *entry, unsigned key_count)
{
    Usage *usage = query->state->usage;
    const Node *node = entry_node(query, entry);
    if (term_find(query->terms, entry, is_row_counter, query) ||
        is_outnumbered(query, access, entry, key_count))
        return true;
    if (key_count > 1)
        return entry_repeats(usage, node, query->loop) == REPEATS_BY_CHANCE || is_mark(access);
    /* The starts of rows repeat only where one is empty, which those on a list to be stored in are not. */
    if (term_find(query->terms, entry->operands[0], is_varying_entry, query) && holds_totals(usage, node))
        return false;
    const Fill *fill = fill_in_sight(query, entry);
    return entry_repeats(usage, node, query->loop) != REPEATS_UNSEEN || has_twins(query, fill, false) ||
           (fill && may_outrun_fill(query, access, entry, fill)) ||
           (is_mark(access) && !lists_counters(usage, node));
}
