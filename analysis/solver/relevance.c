#include "analysis/solver/relevance.h"

enum { MAX_PARTS = 64, MAX_PIECES = 1024, MAX_CHOICE_PIECES = 32 };

typedef struct {
    GHashTable *known; /* the unknowns of the conjuncts that are taken */
    unsigned depth, visit;
    bool takes;
    /* What the walk met: */
    bool has_known, has_new, has_product, has_quantifier, has_wrap;
    bool has_stray; /* a new unknown that varies */
} Walk;

static void walk(Walk *own, Term *term)
{
    if (term->visit == own->visit)
        return;
    term->visit = own->visit;
    own->has_quantifier |= term->kind == TERM_EXISTS;
    own->has_wrap |= term->kind == TERM_WRAP;
    own->has_product |= term->depth >= own->depth && (term->kind == TERM_PRODUCT || term_is_division(term));
    if (term_is_leaf(term) || (term->kind == TERM_APPLY && !term_is_division(term))) {
        *(g_hash_table_contains(own->known, term) ? &own->has_known : &own->has_new) = true;
        own->has_stray |= term->depth > own->depth && !g_hash_table_contains(own->known, term);
        if (own->takes)
            g_hash_table_add(own->known, term);
        return;
    }
    for (unsigned i = 0; i < term->count; i++)
        walk(own, term->operands[i]);
}

static Walk walk_over(Terms *terms, Term *part, GHashTable *known, unsigned depth, bool takes)
{
    Walk own = {.known = known, .depth = depth, .visit = ++terms->visit, .takes = takes};
    walk(&own, part);
    return own;
}

/* A choice that brings in an unknown of its own, as a test of data does, would only multiply the cases. So
 * would a value that wraps around, beside the counter of another loop. */
static bool is_relevant(const Term *part, const Walk *met)
{
    return met->has_known && !(met->has_wrap && met->has_stray) &&
           (part->kind != TERM_NOT || (!met->has_new && part->pieces <= MAX_CHOICE_PIECES));
}

GPtrArray *nonlinear_parts(Terms *terms, Term *goal, Term *given, unsigned depth, unsigned *goals)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    g_autoptr(GPtrArray) parts = term_conjuncts(goal);
    bool has_product = false;
    for (unsigned round = 0, before = G_MAXUINT; round < 2 || taken->len != before; round++) {
        before = taken->len;
        for (unsigned i = 0; i < parts->len && taken->len < MAX_PARTS; i++) {
            Term *part = parts->pdata[i];
            if (!part || (round > 0 && part->pieces > MAX_PIECES))
                continue;
            Walk met = walk_over(terms, part, known, depth, false);
            if (met.has_quantifier || (round > 0 && !is_relevant(part, &met)))
                continue;
            has_product |= walk_over(terms, part, known, depth, true).has_product;
            g_ptr_array_add(taken, g_steal_pointer(&parts->pdata[i]));
        }
        if (round == 0) {
            *goals = taken->len;
            g_ptr_array_unref(parts);
            parts = term_conjuncts(given);
        }
    }
    return has_product ? g_steal_pointer(&taken) : NULL;
}
