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

static bool is_uncounted(const Term *term, const void *fill)
{
    return term->depth >= ((const Fill *)fill)->loop->depth &&
           (term->kind == TERM_PRODUCT ||
            (term->kind == TERM_APPLY && (term->count == 0 || term->operands[0]->kind != TERM_COUNTER)) ||
            (term_is_leaf(term) && term->kind != TERM_COUNTER));
}

bool is_filled_twice(const LoopQuery *query, const Term *entry)
{
    Terms *terms = query->terms;
    Location array = entry_array(query, entry);
    const Fill *fill = likely_fill(query->state, &array);
    for (unsigned i = 0; fill && i < fill->sources->len; i++) {
        for (unsigned j = 0; j <= i; j++) {
            const Store *a = ((const FillSource *)fill->sources->pdata[i])->store,
                        *b = ((const FillSource *)fill->sources->pdata[j])->store;
            Term *copies[] = {b->guard, b->value, b->at.address};
            for (size_t k = 0; k < G_N_ELEMENTS(copies); k++)
                copies[k] = term_copy(terms, copies[k], fill->loop->depth, SIDE_SECOND);
            Term *is_twice = term_and(terms, term_equal(terms, a->value, copies[1]),
                                      term_not(terms, term_equal(terms, a->at.address, copies[2])));
            if (a->value->high >= 0 && !term_find(terms, a->value, is_uncounted, fill) &&
                !term_find(terms, b->value, is_uncounted, fill) &&
                !term_find(terms, a->at.address, is_uncounted, fill) &&
                !is_impossible(query, is_twice, term_and(terms, a->guard, copies[0])))
                return true;
        }
    }
    return false;
}

bool is_filled_by_chance(const LoopQuery *query, const Term *entry)
{
    Location array = entry_array(query, entry);
    const Node *node = entry_node(query, entry);
    return node && likely_fill(query->state, &array) &&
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
    return entry_repeats(usage, node, query->loop) != REPEATS_UNSEEN || is_filled_twice(query, entry) ||
           (is_mark(access) && !lists_counters(usage, node));
}
