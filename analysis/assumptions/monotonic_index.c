#include "analysis/assumptions/monotonic_index.h"

#include "analysis/dependence/verdict.h"

enum { MAX_BOUNDS = 4 };

/* The array elements that bound the inner loops around an access: those of one table, or without one all. */
static GPtrArray *entries_in(const LoopQuery *query, const Access *access, const Term *table)
{
    GPtrArray *entries = g_ptr_array_new();
    for (const Iteration *iteration = access->event->iteration; iteration != query->iteration;
         iteration = iteration->outer) {
        Term *ends[] = {iteration->first, iteration->last};
        for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
            for (unsigned j = 0; ends[i] && j < sum_count(ends[i]); j++)
                if (is_varying_entry(sum_monomial(ends[i], j), query) &&
                    (!table || address_base(sum_monomial(ends[i], j)->operands[0]) == table))
                    g_ptr_array_add(entries, sum_monomial(ends[i], j));
    }
    return entries;
}

/* The array, if this is an element of a plain one that the loop leaves alone, and is named as `array[...]`.
 */
static const Node *array_of(const LoopQuery *query, Term *entry)
{
    const Node *node = g_hash_table_lookup(query->state->names, entry);
    Location at = location_at(query->state, entry->operands[0], entry->type);
    if (!node || node->kind != NODE_INDEX || !at.base || at.base->depth >= query->target.depth ||
        is_written_in_loop(query, &at, G_MAXUINT))
        return NULL;
    return node_bare(node->children[0])->kind == NODE_INDEX || !node_contains(query->loop, node)
               ? NULL
               : node->children[0];
}

static Term *never_decreases(const LoopQuery *query, const Pair *pair, const Term *table)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) own = entries_in(query, pair->first, table),
                         others = entries_in(query, pair->second, table);
    Term *facts = terms->yes, *order = pair_order(query, pair);
    for (unsigned i = 0; i < MIN(own->len, MAX_BOUNDS); i++) {
        for (unsigned j = 0; j < MIN(others->len, MAX_BOUNDS); j++) {
            Term *a = own->pdata[i], *b = others->pdata[j];
            Term *distance = term_subtract(terms, second(query, b->operands[0]), a->operands[0]);
            if (!array_of(query, a) || !array_of(query, b) || a->type->size != b->type->size ||
                a->type->is_signed != b->type->is_signed)
                continue;
            if (is_impossible(query, term_and(terms, order, term_less(terms, distance, terms->no)),
                              terms->yes))
                facts = term_and(terms, facts, term_at_most(terms, a, second(query, b)));
            if (is_impossible(query, term_and(terms, order, term_less(terms, terms->no, distance)),
                              terms->yes))
                facts = term_and(terms, facts, term_at_most(terms, second(query, b), a));
        }
    }
    return facts;
}

/* An array that keeps the two apart if it never decreases, or NULL. */
static const Node *separating_array(const LoopQuery *query, const Pair *pair)
{
    g_autoptr(GPtrArray) entries = entries_in(query, pair->first, NULL);
    for (unsigned i = 0; i < MIN(entries->len, MAX_BOUNDS); i++) {
        Term *entry = entries->pdata[i];
        const Node *array = array_of(query, entry);
        Pair assuming = *pair;
        assuming.also =
            array ? never_decreases(query, pair, address_base(entry->operands[0])) : query->terms->yes;
        if (assuming.also != query->terms->yes && !may_conflict(query, &assuming, false))
            return array;
    }
    return NULL;
}

bool try_rising_bounds(LoopQuery *query, const GArray *pairs)
{
    g_autoptr(GPtrArray) arrays = g_ptr_array_new();
    for (unsigned i = 0; i < pairs->len; i++) {
        const Node *array = separating_array(query, &g_array_index(pairs, Pair, i));
        if (!array)
            return false;
        g_ptr_array_add(arrays, (void *)array);
    }
    for (unsigned i = 0; i < arrays->len; i++)
        query_assume(query, ASSUME_RISING_ENTRIES, query_text(query, arrays->pdata[i]));
    return true;
}
