/* The table of terms, and what each term knows of its own value. */
#include "analysis/term.h"

#include <limits.h>

enum { MAX_PIECES = 1 << 14 };

static guint hash_term(const void *term)
{
    return ((const Term *)term)->hash;
}

static gboolean same_shape(const void *left, const void *right)
{
    const Term *a = left, *b = right;
    if (a->kind != b->kind || a->count != b->count || a->value != b->value || a->data != b->data ||
        a->run != b->run)
        return false;
    if (a->type != b->type && !types_are_alike(a->type, b->type))
        return false;
    for (unsigned i = 0; i < a->count; i++)
        if (a->operands[i] != b->operands[i] || (a->factors && a->factors[i] != b->factors[i]))
            return false;
    return true;
}

Terms *terms_new(Arena *arena)
{
    Terms *terms = ARENA_NEW(arena, Terms, 1);
    terms->arena = arena;
    terms->known = g_hash_table_new(hash_term, same_shape);
    terms->no = term_constant(terms, 0);
    terms->yes = term_constant(terms, 1);
    return terms;
}

void terms_free(Terms *terms)
{
    g_hash_table_unref(terms->known);
}

Wide type_lowest(const Type *type)
{
    if (!type || !(type_is_integer(type) || type->kind == TYPE_POINTER))
        return -UNBOUNDED;
    return type->is_signed ? -type_highest(type) - 1 : 0;
}

Wide type_highest(const Type *type)
{
    if (!type || !type_is_integer(type))
        return UNBOUNDED;
    return type->kind == TYPE_BOOL ? 1 : ((Wide)1 << (type->size * CHAR_BIT - type->is_signed)) - 1;
}

static Wide bound_product(Wide a, Wide b)
{
    Wide product = 0;
    if (__builtin_mul_overflow(a, b, &product))
        return (a < 0) == (b < 0) ? UNBOUNDED : -UNBOUNDED;
    return CLAMP(product, -UNBOUNDED, UNBOUNDED);
}

static void bound_sum(Term *term)
{
    bool has_low = true, has_high = true;
    term->low = term->high = term->value;
    for (unsigned i = 0; i < term->count; i++) {
        Wide a = bound_product(term->factors[i], term->operands[i]->low);
        Wide b = bound_product(term->factors[i], term->operands[i]->high);
        has_low &= MIN(a, b) > -UNBOUNDED;
        has_high &= MAX(a, b) < UNBOUNDED;
        term->low += MIN(a, b);
        term->high += MAX(a, b);
    }
    term->low = has_low ? CLAMP(term->low, -UNBOUNDED, UNBOUNDED - 1) : -UNBOUNDED;
    term->high = has_high ? CLAMP(term->high, 1 - UNBOUNDED, UNBOUNDED) : UNBOUNDED;
}

static void bound_monomial(Term *term)
{
    term->low = term->high = 1;
    for (unsigned i = 0; i < term->count; i++) {
        const Term *atom = term->operands[i];
        Wide a = bound_product(term->low, atom->low), b = bound_product(term->low, atom->high);
        Wide c = bound_product(term->high, atom->low), d = bound_product(term->high, atom->high);
        term->low = MIN(MIN(a, b), MIN(c, d));
        term->high = MAX(MAX(a, b), MAX(c, d));
    }
}

static void set_interval(Term *term)
{
    if (term->kind == TERM_CONSTANT || term->kind == TERM_NAMED) {
        term->low = term->high = term->value;
    } else if (term->kind == TERM_SUM) {
        bound_sum(term);
    } else if (term->kind == TERM_PRODUCT) {
        bound_monomial(term);
    } else if (term_is_condition(term)) {
        term->low = 0;
        term->high = 1;
    } else if (term->low == term->high) {
        term->low = type_lowest(term->type);
        term->high = type_highest(term->type);
    }
}

static unsigned count_pieces(const Term *term)
{
    if (term_is_leaf(term) || term->kind == TERM_APPLY || term->kind == TERM_PRODUCT)
        return 1;
    bool splits = term->kind == TERM_SELECT || term->kind == TERM_QUOTIENT || term->kind == TERM_REMAINDER;
    if (term->kind == TERM_NOT)
        return MIN(term->operands[0]->pieces + 1, MAX_PIECES);
    unsigned pieces = splits ? 2 : 1;
    for (unsigned i = 0; i < term->count; i++)
        pieces = MIN(pieces * term->operands[i]->pieces, MAX_PIECES);
    return pieces;
}

Term *term_intern(Terms *terms, Term shape)
{
    unsigned hash =
        shape.kind * 31U + (unsigned)shape.value + g_direct_hash(shape.data) + g_direct_hash(shape.run);
    for (unsigned i = 0; i < shape.count; i++)
        hash = (hash * 1000003U + shape.operands[i]->id) * 31U +
               (shape.factors ? (unsigned)shape.factors[i] : 0);
    shape.hash = hash;
    Term *term = g_hash_table_lookup(terms->known, &shape);
    if (term)
        return term;
    term = arena_copy(terms->arena, &shape, sizeof shape);
    if (shape.count > 0)
        term->operands = arena_copy(terms->arena, shape.operands, shape.count * sizeof(Term *));
    if (shape.factors)
        term->factors = arena_copy(terms->arena, shape.factors, shape.count * sizeof(Wide));
    for (unsigned i = 0; i < shape.count; i++)
        term->depth = MAX(term->depth, shape.operands[i]->depth);
    term->id = g_hash_table_size(terms->known);
    term->pieces = count_pieces(term);
    set_interval(term);
    g_hash_table_add(terms->known, term);
    return term;
}

Term *term_constant(Terms *terms, Wide value)
{
    return term_intern(terms, (Term){.kind = TERM_CONSTANT, .value = value});
}

bool term_is_leaf(const Term *term)
{
    return term->kind >= TERM_OBJECT;
}

bool term_is_condition(const Term *term)
{
    return term->kind >= TERM_AT_LEAST_ZERO && term->kind <= TERM_EXISTS;
}
