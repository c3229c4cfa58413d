#include "analysis/witness/small_factors.h"

/* The search has an allowance of its own, of which the query pays only a share. */
enum { SEARCH_WORK = 4000, SHARE = 8 };

/* Sizes are positive, and tell most when they are small but not 1. */
static const Wide sizes[] = {2, 3, 1, 4, 5}, places[] = {0, 1, 2, 3, -1};

typedef struct {
    const LoopQuery *query;
    const GPtrArray *atoms;
    Completion *complete;
    void *data;
    GHashTable *fixed;
} Search;

Term *demanded_value(Terms *terms, Term *condition, Term *atom)
{
    g_autoptr(GPtrArray) parts = term_conjuncts(condition);
    for (unsigned i = 0; i < parts->len; i++) {
        const Term *part = parts->pdata[i];
        Term *rest = part->kind == TERM_IS_ZERO ? term_subtract(terms, atom, part->operands[0]) : atom;
        if (rest->kind == TERM_CONSTANT)
            return rest;
    }
    return NULL;
}

/* The divisors, and of each product all factors but one that varies most. */
static GPtrArray *nonlinear_parts_of(Terms *terms, Term *condition)
{
    GPtrArray *parts = g_ptr_array_new();
    g_autoptr(GPtrArray) applied = term_collect(terms, condition, TERM_APPLY),
                         products = term_collect(terms, condition, TERM_PRODUCT);
    for (unsigned i = 0; i < applied->len; i++)
        if (term_is_division(applied->pdata[i]))
            g_ptr_array_add(parts, ((const Term *)applied->pdata[i])->operands[1]);
    for (unsigned i = 0; i < products->len; i++) {
        const Term *product = products->pdata[i];
        bool has_spared = false;
        for (unsigned j = product->count; j-- > 0;) {
            if (has_spared || product->operands[j]->depth < product->depth)
                g_ptr_array_add(parts, product->operands[j]);
            else
                has_spared = true;
        }
    }
    return parts;
}

/* Of the open atoms in those parts, one that varies least. */
static Term *next_atom(const Search *search, Term *condition)
{
    Terms *terms = search->query->terms;
    g_autoptr(GPtrArray) parts = nonlinear_parts_of(terms, condition);
    Term *best = NULL;
    for (unsigned i = 0; i < search->atoms->len; i++) {
        Term *atom = search->atoms->pdata[i];
        if (atom->is_bound || (best && atom->depth >= best->depth) ||
            g_hash_table_contains(search->fixed, atom))
            continue;
        for (unsigned j = 0; j < parts->len && best != atom; j++)
            best = term_mentions(terms, parts->pdata[j], atom) ? atom : best;
    }
    return best;
}

static GHashTable *search_on(Search *search, Term *condition)
{
    const LoopQuery *query = search->query;
    Terms *terms = query->terms;
    Term *atom = next_atom(search, condition);
    if (!solver_soon_meets(query->state->solver, condition))
        return NULL;
    if (!atom)
        return search->complete(search->fixed, condition, search->data);
    Term *demanded = demanded_value(terms, condition, atom);
    GHashTable *values = NULL;
    for (size_t i = 0; i < (demanded ? 1 : G_N_ELEMENTS(sizes)) && !values; i++) {
        Term *value = demanded
                          ? demanded
                          : term_constant(terms, atom->depth < query->target.depth ? sizes[i] : places[i]);
        if (value->value < atom->low || value->value > atom->high || solver_is_spent(query->state->solver))
            continue;
        g_hash_table_insert(search->fixed, atom, value);
        values = search_on(search, term_replace(terms, condition, atom, value));
    }
    g_hash_table_remove(search->fixed, atom);
    return values;
}

/* Small sizes easily make a derived one, such as `width - 2 * margin`, 0 or less, which no caller means. */
static Term *derived_sizes_are_positive(const LoopQuery *query, Term *condition)
{
    Terms *terms = query->terms;
    Term *positive = terms->yes;
    for (unsigned i = 0; i < query->named->len; i++) {
        Term *value = query->named->pdata[i];
        g_autoptr(GPtrArray) atoms = polynomial_atoms(value);
        bool is_derived = !term_is_leaf(value);
        for (unsigned j = 0; j < atoms->len && is_derived; j++)
            is_derived = term_mentions(terms, condition, atoms->pdata[j]);
        positive = is_derived ? term_and(terms, positive, term_less(terms, terms->no, value)) : positive;
    }
    g_autoptr(GPtrArray) parts = term_conjuncts(condition);
    for (unsigned i = 0; i < parts->len; i++) {
        const Term *part = parts->pdata[i];
        g_autoptr(GPtrArray) atoms = part->kind == TERM_IS_ZERO ? polynomial_atoms(part->operands[0]) : NULL;
        for (unsigned j = 0; atoms && j < atoms->len; j++) {
            Term *stride = term_long_divide(terms, part->operands[0], atoms->pdata[j]);
            if (((const Term *)atoms->pdata[j])->depth >= query->target.depth &&
                stride->depth < query->target.depth)
                positive = term_and(terms, positive, term_truth(terms, stride));
        }
    }
    return positive;
}

GHashTable *search_factors(const LoopQuery *query, Term *condition, const GPtrArray *atoms,
                           Completion *complete, void *data)
{
    Solver *solver = query->state->solver;
    g_autoptr(GHashTable) fixed = g_hash_table_new(NULL, NULL);
    Search search = {query, atoms, complete, data, fixed};
    if (!next_atom(&search, condition) || !solver_grants_search(solver))
        return NULL;
    condition = term_and(query->terms, condition, derived_sizes_are_positive(query, condition));
    long left = solver_allow(solver, SEARCH_WORK);
    GHashTable *values = search_on(&search, condition);
    solver_allow(solver, left - (SEARCH_WORK - solver_allow(solver, 0)) / SHARE);
    return values;
}
