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

Term *is_plausible(const RaceQuery *race, const Pair *pair)
{
    const LoopQuery *query = race->query;
    Terms *terms = query->terms;
    Term *own = term_and(terms, rests_on_no_rows(query, pair->first), has_own_slice(race, pair->first));
    Term *other = term_and(terms, rests_on_no_rows(query, pair->second), has_own_slice(race, pair->second));
    return term_and(terms, term_and(terms, own, second(query, other)),
                    has_roomy_strides(query, pair, STRIDES_AND_OFFSETS));
}
