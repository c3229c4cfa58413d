#include "analysis/assumptions/monotonic_index.h"

#include "analysis/dependence/verdict.h"

enum { MAX_BOUNDS = 4 };

/* The array elements that bound the inner loops around an access: those of one table, or without one all. */
static GPtrArray *entries_in(const Trial *trial, const Access *access, const Term *table)
{
    GPtrArray *entries = g_ptr_array_new();
    for (const Iteration *iteration = access->event->iteration; iteration != trial->iteration;
         iteration = iteration->outer) {
        Term *ends[] = {iteration->first, iteration->last};
        for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
            for (unsigned j = 0; ends[i] && j < sum_count(ends[i]); j++)
                if (is_varying_entry(sum_monomial(ends[i], j), trial) &&
                    (!table || address_base(sum_monomial(ends[i], j)->operands[0]) == table))
                    g_ptr_array_add(entries, sum_monomial(ends[i], j));
    }
    return entries;
}

/* The array, if this is an element of a plain one that the loop leaves alone, and is named as `array[...]`.
 */
static const Node *array_of(const Trial *trial, Term *entry)
{
    const Node *node = g_hash_table_lookup(trial->state->names, entry);
    Location at = location_at(trial->state, entry->operands[0], entry->type);
    if (!node || node->kind != NODE_INDEX || !at.base || at.base->depth >= trial->target.depth ||
        is_written_in_loop(trial, &at, G_MAXUINT))
        return NULL;
    return node_bare(node->children[0])->kind == NODE_INDEX || !node_contains(trial->loop, node)
               ? NULL
               : node->children[0];
}

static Term *never_decreases(const Trial *trial, const Pair *pair, const Term *table)
{
    Terms *terms = trial->terms;
    g_autoptr(GPtrArray) own = entries_in(trial, pair->first, table),
                         others = entries_in(trial, pair->second, table);
    Term *facts = terms->yes, *order = pair_order(trial, pair);
    for (unsigned i = 0; i < MIN(own->len, MAX_BOUNDS); i++) {
        for (unsigned j = 0; j < MIN(others->len, MAX_BOUNDS); j++) {
            Term *a = own->pdata[i], *b = others->pdata[j];
            Term *distance = term_subtract(terms, second(trial, b->operands[0]), a->operands[0]);
            if (!array_of(trial, a) || !array_of(trial, b) || a->type->size != b->type->size ||
                a->type->is_signed != b->type->is_signed)
                continue;
            if (is_impossible(trial, term_and(terms, order, term_less(terms, distance, terms->no)),
                              terms->yes))
                facts = term_and(terms, facts, term_at_most(terms, a, second(trial, b)));
            if (is_impossible(trial, term_and(terms, order, term_less(terms, terms->no, distance)),
                              terms->yes))
                facts = term_and(terms, facts, term_at_most(terms, second(trial, b), a));
        }
    }
    return facts;
}

/* An array that keeps the two apart if it never decreases, or NULL. */
static const Node *separating_array(const Trial *trial, const Pair *pair)
{
    g_autoptr(GPtrArray) entries = entries_in(trial, pair->first, NULL);
    for (unsigned i = 0; i < MIN(entries->len, MAX_BOUNDS); i++) {
        Term *entry = entries->pdata[i];
        const Node *array = array_of(trial, entry);
        Pair assuming = *pair;
        assuming.also =
            array ? never_decreases(trial, pair, address_base(entry->operands[0])) : trial->terms->yes;
        if (assuming.also != trial->terms->yes && !may_conflict(trial, &assuming, false))
            return array;
    }
    return NULL;
}

bool try_rising_bounds(Trial *trial, const GArray *pairs)
{
    g_autoptr(GPtrArray) arrays = g_ptr_array_new();
    for (unsigned i = 0; i < pairs->len; i++) {
        const Node *array = separating_array(trial, &g_array_index(pairs, Pair, i));
        if (!array)
            return false;
        g_ptr_array_add(arrays, (void *)array);
    }
    for (unsigned i = 0; i < arrays->len; i++)
        trial_assume(trial, ASSUME_RISING_ENTRIES, trial_text(trial, arrays->pdata[i]));
    return true;
}
