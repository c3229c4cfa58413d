#include "analysis/races/degenerate_inputs.h"

/* Where an array gives an inner loop's bounds, it decides which elements are touched, like an index array. */
static Term *rests_on_no_rows(const LoopQuery *query, const Access *access)
{
    Terms *terms = query->terms;
    Term *plain = terms->yes;
    for (const Iteration *iteration = access->event->iteration; iteration != query->iteration;
         iteration = iteration->outer) {
        if (!term_mentions(terms, access->offset, iteration->counter))
            continue;
        if (term_find(terms, iteration->first, is_loop_data, query))
            return terms->no;
        if (iteration->last && term_find(terms, iteration->last, is_loop_data, query))
            plain = term_and(terms, plain, term_equal(terms, iteration->counter, iteration->first));
    }
    return plain;
}

/* What the bounds of a thread's slice are divided by is taken for the number of threads. */
static Term *has_own_slice(const RaceQuery *race, const Access *access)
{
    const LoopQuery *query = race->query;
    Terms *terms = query->terms;
    Term *thread = race->scope ? query->target.thread : query->iteration->counter, *fits = terms->yes;
    Term *slice = term_add(terms, access->offset, term_given(terms, access->guard, query->iteration->guard));
    g_autoptr(GPtrArray) parts = term_collect(terms, slice, TERM_APPLY);
    for (unsigned i = 0; thread && i < parts->len; i++) {
        const Term *part = parts->pdata[i];
        if ((part->value == OP_DIVIDE || part->value == OP_REMAINDER) && part->type &&
            type_is_integer(part->type) && part->operands[1]->depth < query->target.depth &&
            term_mentions(terms, slice, thread))
            fits = term_and(terms, fits, term_less(terms, thread, part->operands[1]));
    }
    return fits;
}

/* If the entry is chosen by a counter that the offset has: that both iterations agree in those that it lacks.
 */
static Term *has_same_owner(const LoopQuery *query, const Term *entry, Term *offset)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) counters = term_collect(terms, entry->operands[0], TERM_COUNTER);
    Term *same = terms->yes;
    bool tells_place = false;
    for (unsigned i = 0; i < counters->len; i++) {
        Term *counter = counters->pdata[i];
        if (term_mentions(terms, offset, counter))
            tells_place |= counter->depth >= query->target.depth;
        else
            same = term_and(terms, same, term_equal(terms, counter, second(query, counter)));
    }
    return tells_place ? same : terms->yes;
}

static bool is_read_in_loop(const LoopQuery *query, const Term *base)
{
    for (unsigned i = 0; i < query->target.events->len; i++) {
        const Event *event = query->target.events->pdata[i];
        if (event->kind == EVENT_READ && event->at.base == base)
            return true;
    }
    return false;
}

/* In `if (mask[k][i]) y[i] = x[k][i]`, the mask says which iteration fills a place, as an index array would.
 * So a witness does not choose two of its entries. An update, or a constant, expects several to get there. */
static Term *has_one_owner(const LoopQuery *query, const Pair *pair)
{
    Terms *terms = query->terms;
    const Event *store = pair->first->event;
    Term *same = terms->yes;
    if (store != pair->second->event || !store->value || store->value->depth < query->target.depth)
        return same;
    g_autoptr(GPtrArray) parts = term_conjuncts(pair->first->guard);
    for (unsigned i = 0; i < parts->len; i++) {
        const Term *part = parts->pdata[i], *test = part->kind == TERM_NOT ? part->operands[0] : part;
        const Term *entry =
            test->kind == TERM_IS_ZERO || test->kind == TERM_AT_LEAST_ZERO ? test->operands[0] : test;
        entry = sum_count(entry) == 1 ? sum_monomial(entry, 0) : entry;
        if (is_varying_entry(entry, query) && !is_read_in_loop(query, store->at.base))
            same = term_and(terms, same, has_same_owner(query, entry, pair->first->offset));
    }
    return same;
}

Term *is_plausible(const RaceQuery *race, const Pair *pair)
{
    const LoopQuery *query = race->query;
    Terms *terms = query->terms;
    Term *own = term_and(terms, rests_on_no_rows(query, pair->first), has_own_slice(race, pair->first));
    Term *other = term_and(terms, rests_on_no_rows(query, pair->second), has_own_slice(race, pair->second));
    return term_and(
        terms, term_and(terms, own, second(query, other)),
        term_and(terms, has_one_owner(query, pair), has_roomy_strides(query, pair, STRIDES_AND_OFFSETS)));
}
