#include "analysis/witness/shared_bytes.h"

#include "analysis/memory/alias.h"

#include <limits.h>

enum { MAX_PAIRS = 64 };

typedef struct {
    Term *value, *base, *offset;
    const Type *type;
    const Store *store; /* the last that may have set it */
} Load;

/* Like is_input, this takes pointers of different origin to lie apart. */
static GArray *loads_among(const LoopQuery *query, const GPtrArray *atoms)
{
    GArray *loads = g_array_new(FALSE, FALSE, sizeof(Load));
    for (unsigned i = 0; i < atoms->len; i++) {
        Term *atom = atoms->pdata[i];
        const Term *term = atom->kind == TERM_COPY ? atom->data : atom;
        const Store *store = term->kind == TERM_LOAD ? term->data : NULL;
        if (term->kind != TERM_LOAD || (store && store->depth >= query->target.depth))
            continue;
        Location at = location_at(query->state, term->operands[0], term->type);
        while (store && store->depth == 0 && relation(query->state, &at, &store->at, true) == RELATION_APART)
            store = store->older;
        Term *offset = location_offset(query->state, &at);
        Load load = {atom, at.base, atom == term ? offset : second(query, offset),
                     term->type ? term->type : &type_byte, store};
        if (at.base)
            g_array_append_val(loads, load);
    }
    return loads;
}

/* The bits of an integer, as an unsigned number. */
static Term *bits_of(Terms *terms, Term *value, Wide skipped, int64_t size)
{
    return term_divide(terms, TERM_MODULO,
                       term_divide(terms, TERM_FLOOR, value, (Wide)1 << (skipped * CHAR_BIT)),
                       (Wide)1 << (size * CHAR_BIT));
}

/* Integers have their lowest byte first. Of other types, only 0 has known bytes. */
static Term *pair_agrees(Terms *terms, const Load *wide, const Load *narrow)
{
    Term *distance = term_subtract(terms, narrow->offset, wide->offset);
    int64_t size = narrow->type->size, room = wide->type->size - size;
    bool is_aligned =
        room == 0 && size > 0 && sum_divisor(distance) % size == 0 && sum_constant(distance) % size == 0;
    if (size < 0 || (is_aligned && types_are_alike(wide->type, narrow->type)))
        return term_or(terms, term_not(terms, term_equal(terms, distance, terms->no)),
                       term_equal(terms, wide->value, narrow->value));
    if (distance->kind == TERM_CONSTANT && distance->value >= 0 && distance->value <= room &&
        type_is_integer(wide->type) && type_is_integer(narrow->type))
        return term_equal(terms, bits_of(terms, wide->value, distance->value, size),
                          bits_of(terms, narrow->value, 0, size));
    Term *are_zero = term_and(terms, term_equal(terms, wide->value, terms->no),
                              term_equal(terms, narrow->value, terms->no));
    Term *are_apart = term_or(terms, term_at_most(terms, term_constant(terms, wide->type->size), distance),
                              term_at_most(terms, distance, term_constant(terms, -size)));
    return term_or(terms, are_apart, are_zero);
}

Term *loads_agree(const LoopQuery *query, const GPtrArray *atoms, const GPtrArray *others)
{
    Terms *terms = query->terms;
    g_autoptr(GArray) own = loads_among(query, atoms),
                      other = others ? loads_among(query, others) : g_array_ref(own);
    Term *agree = terms->yes;
    unsigned count = 0;
    for (unsigned i = 0; i < own->len; i++) {
        for (unsigned j = 0; j < (others ? other->len : i); j++) {
            const Load *a = &g_array_index(own, Load, i), *b = &g_array_index(other, Load, j);
            if (a->value == b->value || a->store != b->store ||
                !bases_are_related(query->state, a->base, b->base) ||
                (others &&
                 (a->base != b->base || term_subtract(terms, a->offset, b->offset)->kind != TERM_CONSTANT)))
                continue;
            Term *agrees =
                a->type->size >= b->type->size ? pair_agrees(terms, a, b) : pair_agrees(terms, b, a);
            agree = term_and(terms, agree, agrees);
            if (agrees != terms->yes && ++count > MAX_PAIRS)
                return terms->no;
        }
    }
    return agree;
}

Term *equal_pointers_agree(const LoopQuery *query, const GPtrArray *atoms, GPtrArray *pointers)
{
    Terms *terms = query->terms;
    g_autoptr(GArray) loads = loads_among(query, atoms);
    Term *agree = terms->yes;
    for (unsigned i = 0; i < loads->len; i++) {
        const Load *a = &g_array_index(loads, Load, i);
        for (unsigned j = 0; j < i && g_ptr_array_find(pointers, a->base, NULL); j++) {
            const Load *b = &g_array_index(loads, Load, j);
            if (a->base == b->base || !g_ptr_array_find(pointers, b->base, NULL))
                continue;
            Term *is_same =
                term_equal(terms, term_add(terms, a->base, a->offset), term_add(terms, b->base, b->offset));
            agree = term_and(terms, agree,
                             term_or(terms, term_not(terms, is_same), term_equal(terms, a->value, b->value)));
        }
    }
    return agree;
}
