#include "analysis/races/degenerate_inputs.h"

enum { SMALL_SIZE = 64 };

/* Primes that are far apart. */
static const Wide large_values[] = {1009, 100003, 10000019, 1000003, 10007};

static bool is_parameter(const Term *term, const void *query)
{
    return (term->kind == TERM_LOAD || term->kind == TERM_INPUT) && term->type &&
           type_is_integer(term->type) && term->depth < ((const LoopQuery *)query)->target.depth;
}

bool rests_on_parameters(const LoopQuery *query, Term *condition)
{
    return term_find(query->terms, condition, is_parameter, query) != NULL;
}

static GPtrArray *parameters_of(const LoopQuery *query, Term *term)
{
    GPtrArray *found = term_collect(query->terms, term, TERM_LOAD);
    g_ptr_array_extend_and_steal(found, term_collect(query->terms, term, TERM_INPUT));
    for (unsigned i = found->len; i-- > 0;)
        if (!is_parameter(found->pdata[i], query))
            g_ptr_array_remove_index(found, i);
    return found;
}

/* A parameter of the subscripts that bounds no loop is a stride or an offset: it is large, and sizes are
 * small. */
static Term *has_roomy_strides(const LoopQuery *query, const Pair *pair)
{
    Terms *terms = query->terms;
    Term *guards = term_and(terms, pair->first->guard, pair->second->guard), *roomy = terms->yes;
    g_autoptr(GPtrArray) used = parameters_of(query, pair_distance(query, pair)),
                         sizes = parameters_of(query, guards);
    size_t count = 0;
    for (unsigned i = 0; i < used->len; i++) {
        Term *stride = used->pdata[i];
        if (g_ptr_array_find(sizes, stride, NULL))
            continue;
        if (count == G_N_ELEMENTS(large_values))
            return terms->no;
        Wide value = large_values[count++];
        roomy =
            term_and(terms, roomy, term_equal(terms, stride, term_constant(terms, MIN(value, stride->high))));
    }
    for (unsigned i = 0; i < sizes->len && count > 0; i++)
        roomy =
            term_and(terms, roomy, term_at_most(terms, sizes->pdata[i], term_constant(terms, SMALL_SIZE)));
    return roomy;
}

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
    return term_and(terms, term_and(terms, own, second(query, other)), has_roomy_strides(query, pair));
}
