#include "analysis/assumptions/parameters.h"

#include "analysis/dependence/invariant_names.h"
#include "analysis/dependence/prologue.h"
#include "analysis/dependence/verdict.h"

enum { MAX_CONDITIONS = 3, MANY_TRIPS = 1000 };

/* A value from before the loop that isl would split into cases becomes an unknown of its own. A minimum or
 * maximum stays, as comparisons have taken it apart. */
static Term *as_unknown(Terms *terms, Term *term, void *query)
{
    if (term->depth >= ((const LoopQuery *)query)->target.depth || term->kind < TERM_FLOOR ||
        term->kind > TERM_SELECT || (term->kind == TERM_SELECT && term->value != 0))
        return NULL;
    return term_intern(terms,
                       (Term){.kind = TERM_OPAQUE, .data = term, .low = term->low, .high = term->high});
}

static bool is_parameter(const Term *term, const void *names)
{
    return term->kind != TERM_COUNTER && g_hash_table_contains((GHashTable *)names, term);
}

/* To isl a product is just another unknown, so `wanted` rules out values below its factors. */
static void name_product(const LoopQuery *query, Term *product, GHashTable *names, Term **wanted)
{
    const char *text = product->depth < query->target.depth ? term_text(query, product) : NULL;
    if (text && !g_hash_table_contains(names, product))
        g_hash_table_insert(names, product, (void *)text);
    for (unsigned i = 0; text && i < product->count; i++)
        *wanted = term_and(query->terms, *wanted, term_less(query->terms, product->operands[i], product));
}

/* Gives the names to unknowns. A name for a compound value needs one more, which `context` then ties to it.
 */
static GHashTable *name_unknowns(const LoopQuery *query, const GPtrArray *cases, Term **context,
                                 Term **wanted)
{
    Terms *terms = query->terms;
    GHashTable *names = g_hash_table_new(NULL, NULL);
    const GPtrArray *named = query->named;
    for (unsigned i = 0; i < named->len; i++) {
        if (!is_parameter(named->pdata[i], query->names))
            continue;
        Term *value = term_rewrite(terms, named->pdata[i], as_unknown, (void *)query), *unknown = value;
        if (!term_is_unknown(value) &&
            relevant_part(query, *context, term_less(terms, terms->no, value)) != terms->yes) {
            unknown = term_intern(
                terms, (Term){.kind = TERM_OPAQUE, .data = value, .low = value->low, .high = value->high});
            *context = term_and(terms, *context, term_equal(terms, unknown, value));
        }
        g_hash_table_insert(names, unknown, g_hash_table_lookup(query->names, named->pdata[i]));
    }
    g_autoptr(GPtrArray) products = g_ptr_array_new();
    for (unsigned i = 0; i < cases->len; i++)
        g_ptr_array_extend_and_steal(products, term_collect(terms, cases->pdata[i], TERM_PRODUCT));
    for (unsigned i = 0; i < products->len; i++)
        name_product(query, products->pdata[i], names, wanted);
    return names;
}

/* A condition is of use only if both accesses still happen under it, and the loop can still be long. */
static Term *useful_iteration(const LoopQuery *query, Term *guards)
{
    Terms *terms = query->terms;
    Term *trips = term_subtract(terms, query->iteration->counter, query->iteration->first);
    Term *is_long = term_at_most(terms, term_constant(terms, MANY_TRIPS), trips);
    Term *wanted = is_impossible(query, is_long, guards) ? term_less(terms, terms->no, trips) : is_long;
    return term_and(terms, wanted, guards);
}

static char *condition_for(const LoopQuery *query, const Pair *pair)
{
    Terms *terms = query->terms;
    Term *distance = term_add(terms, pair_distance(query, pair), pair_same_base(query, pair));
    if (!term_find(terms, distance, is_parameter, query->names) ||
        term_find(terms, distance, is_loop_data, query))
        return NULL;
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    Term *core = term_and(terms, pair_order(query, pair), term_less(terms, terms->no, distance));
    Term *guards = term_rewrite(terms, term_and(terms, pair_guards(query, pair), query->iteration->entry),
                                as_unknown, (void *)query);
    guards = relevant_part(query, term_rewrite(terms, core, as_unknown, (void *)query), guards);
    for (Order order = ORDER_FORWARD; order <= ORDER_BACKWARD; order++)
        g_ptr_array_extend_and_steal(
            cases,
            conflict_cases(query, &(Pair){pair->first, pair->second, order, pair->also}, false, G_MAXUINT));
    for (unsigned i = 0; i < cases->len; i++)
        cases->pdata[i] = term_rewrite(terms, cases->pdata[i], as_unknown, (void *)query);
    guards = term_and(terms, guards,
                      term_not(terms, term_equal(terms, query->iteration->counter,
                                                 second(query, query->iteration->counter))));
    Term *wanted = term_rewrite(terms, useful_iteration(query, guards), as_unknown, (void *)query);
    g_autoptr(GHashTable) names = name_unknowns(query, cases, &guards, &wanted);
    return solver_condition(query->state->solver, cases, guards, term_and(terms, wanted, guards), names);
}

bool conflicts_in_sight(const LoopQuery *query, const GArray *pairs)
{
    for (unsigned i = 0; i < pairs->len; i++) {
        Pair pair = g_array_index(pairs, Pair, i);
        Term *values = sighted_values(query, pair_distance(query, &pair));
        if (!values || values == query->terms->yes)
            continue;
        /* What else decides the conflict, such as an inner loop's length, may be what the condition is about.
         */
        Term *guards = term_given(query->terms, term_and(query->terms, pair.first->guard, pair.second->guard),
                                  query->iteration->guard);
        Term *others = sighted_values(query, guards);
        pair.also = others ? term_and(query->terms, pair.also, term_and(query->terms, values, others)) : NULL;
        if (pair.also && may_conflict(query, &pair, false))
            return true;
    }
    return false;
}

bool try_conditions(LoopQuery *query, const GArray *pairs)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < pairs->len; i++) {
        g_autofree char *text = condition_for(query, &g_array_index(pairs, Pair, i));
        if (text && !g_ptr_array_find_with_equal_func(found, text, g_str_equal, NULL))
            g_ptr_array_add(found, g_strdup(text));
        if (!text || found->len > MAX_CONDITIONS)
            return false;
    }
    for (unsigned i = 0; i < found->len; i++)
        query_assume(query, ASSUME_CONDITION, found->pdata[i]);
    return true;
}

/* Whether small values already make an affine part of a subscript wrap around, as `i - 1` does at i = 0. That
 * is then what the code means, and nothing to assume away. */
static bool wraps_early(const LoopQuery *query, const Access *access)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) wraps = term_collect(terms, access->offset, TERM_WRAP);
    for (unsigned i = 0; i < wraps->len; i++) {
        const Term *wrap = wraps->pdata[i];
        Term *value = wrap->operands[0];
        g_autoptr(GPtrArray) products = term_collect(terms, value, TERM_PRODUCT);
        Term *early = term_or(terms, term_less(terms, value, term_constant(terms, wrap->low)),
                              term_less(terms, term_constant(terms, wrap->high), value));
        for (unsigned j = 0; j < sum_count(value); j++)
            early = term_and(
                terms, early,
                term_and(terms, term_at_most(terms, terms->no, sum_monomial(value, j)),
                         term_at_most(terms, sum_monomial(value, j), term_constant(terms, MANY_TRIPS))));
        if (products->len == 0 && wrap->type->size >= type_int.size &&
            !is_impossible(query, early, access->guard))
            return true;
    }
    return false;
}

bool try_without_wraps(LoopQuery *query, const GArray *pairs)
{
    for (unsigned i = 0; i < pairs->len; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        if (may_conflict(query, pair, true) || wraps_early(query, pair->first) ||
            wraps_early(query, pair->second))
            return false;
    }
    query_assume(query, ASSUME_NO_WRAP, NULL);
    return true;
}
