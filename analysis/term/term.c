/* The table of terms, and what each term knows of its own value. */
#include "analysis/term/term.h"

#include <limits.h>
#include <string.h>

enum { MAX_PIECES = 1 << 14, FIRST_SLOTS = 256 };

/* The hash is kept beside the term, so that a search touches few terms. */
struct Slot {
    Term *term;
    unsigned hash;
};

Terms *terms_new(Arena *arena)
{
    Terms *terms = ARENA_NEW(arena, Terms, 1);
    terms->arena = arena;
    terms->slot_count = FIRST_SLOTS;
    terms->slots = g_new0(struct Slot, FIRST_SLOTS);
    terms->recent = g_new0(Recent, 1 << RECENT_BITS);
    terms->links = g_ptr_array_new();
    terms->chain = g_ptr_array_new();
    terms->no = term_constant(terms, 0);
    terms->yes = term_constant(terms, 1);
    return terms;
}

void terms_free(Terms *terms)
{
    g_free(terms->slots);
    g_free(terms->recent);
    g_ptr_array_unref(terms->links);
    g_ptr_array_unref(terms->chain);
}

void terms_save(Terms *terms, Arena *arena)
{
    terms->arena = arena;
    terms->lasting = terms->count;
}

void terms_note_link(Terms *terms, void *place)
{
    if (terms->lasting > 0)
        g_ptr_array_add(terms->links, place);
}

/* Those behind it move up, unless that would put them in front of where their search begins. */
static void empty_slot(Terms *terms, struct Slot slot)
{
    unsigned mask = terms->slot_count - 1, hole = slot.hash & mask;
    while (terms->slots[hole].term != slot.term)
        hole = (hole + 1) & mask;
    for (unsigned at = (hole + 1) & mask; terms->slots[at].term; at = (at + 1) & mask) {
        if (((at - terms->slots[at].hash) & mask) >= ((at - hole) & mask)) {
            terms->slots[hole] = terms->slots[at];
            hole = at;
        }
    }
    terms->slots[hole].term = NULL;
}

void terms_restore(Terms *terms, Arena *arena)
{
    for (; terms->newest; terms->newest = terms->newest->older)
        empty_slot(terms, (struct Slot){terms->newest, terms->newest->hash});
    for (unsigned i = 0; i < terms->links->len; i++)
        memset(terms->links->pdata[i], 0, sizeof(void *));
    g_ptr_array_set_size(terms->links, 0);
    g_ptr_array_set_size(terms->chain, 0);
    terms->arena = arena;
    terms->count = terms->lasting;
    terms->lasting = 0;
    terms->epoch++;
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
    if (a == (int32_t)a && b == (int64_t)b)
        return (Wide)(int64_t)a * (int64_t)b;
    if (__builtin_mul_overflow(a, b, &product))
        return (a < 0) == (b < 0) ? UNBOUNDED : -UNBOUNDED;
    return CLAMP(product, -UNBOUNDED, UNBOUNDED);
}

Interval sum_interval(const Term *sum, const Term *left_out)
{
    bool has_low = true, has_high = true;
    Wide low = sum->value, high = sum->value;
    for (unsigned i = 0; i < sum->count; i++) {
        const Term *part = sum->operands[i];
        if (part == left_out)
            continue;
        bool rises = sum->factors[i] > 0;
        Wide least = bound_product(sum->factors[i], rises ? part->low : part->high);
        Wide most = bound_product(sum->factors[i], rises ? part->high : part->low);
        has_low &= least > -UNBOUNDED;
        has_high &= most < UNBOUNDED;
        low += least;
        high += most;
    }
    return (Interval){has_low ? CLAMP(low, -UNBOUNDED, UNBOUNDED - 1) : -UNBOUNDED,
                      has_high ? CLAMP(high, 1 - UNBOUNDED, UNBOUNDED) : UNBOUNDED};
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
        Interval interval = sum_interval(term, NULL);
        term->low = interval.low;
        term->high = interval.high;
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

static inline unsigned hash_of(TermKind kind, Wide value, guintptr own, Term *const *operands,
                               const Wide *factors, unsigned count)
{
    const guint64 odd = 0x9e3779b97f4a7c15U;
    guint64 hash = (((guint64)value * odd + own) * odd + kind) * odd;
    for (unsigned i = 0; i < count; i++)
        hash =
            ((hash ^ hash >> 32) + (guintptr)operands[i] + (factors ? (guint64)factors[i] << 40 : 0)) * odd;
    return (unsigned)(hash >> 32);
}

static inline bool has_parts(const Term *term, TermKind kind, Wide value, Term *const *operands,
                             const Wide *factors, unsigned count)
{
    bool is_same = term->kind == kind && term->count == count && term->value == value;
    for (unsigned i = 0; i < count && is_same; i++)
        is_same = term->operands[i] == operands[i] && (!factors || term->factors[i] == factors[i]);
    return is_same;
}

static void put_in_slot(Terms *terms, struct Slot slot)
{
    unsigned at = slot.hash;
    while (terms->slots[at & (terms->slot_count - 1)].term)
        at++;
    terms->slots[at & (terms->slot_count - 1)] = slot;
}

static void grow_table(Terms *terms)
{
    g_autofree struct Slot *old = terms->slots;
    unsigned count = terms->slot_count;
    terms->slot_count *= 4;
    terms->slots = g_new0(struct Slot, terms->slot_count);
    for (unsigned i = 0; i < count; i++)
        if (old[i].term)
            put_in_slot(terms, old[i]);
}

static Term *add_term(Terms *terms, const Term *shape, unsigned hash)
{
    unsigned count = shape->count, factors = shape->factors ? count : 0;
    Term *term = arena_alloc(terms->arena, sizeof *term + factors * sizeof(Wide) + count * sizeof(Term *));
    *term = *shape;
    Wide *own_factors = (Wide *)(term + 1);
    term->factors = shape->factors ? own_factors : NULL;
    term->operands = (Term **)(own_factors + factors);
    for (unsigned i = 0; i < count; i++) {
        term->operands[i] = shape->operands[i];
        if (factors > 0)
            own_factors[i] = shape->factors[i];
    }
    term->is_bound = term->kind == TERM_COPY && term->value == SIDE_BOUND;
    term->rewriting = term->mark = 0;
    term->is_asked = term->is_never = false;
    term->copies[0] = term->copies[1] = term->negation = NULL;
    for (unsigned i = 0; i < term->count; i++) {
        term->depth = MAX(term->depth, term->operands[i]->depth);
        term->is_bound |= term->operands[i]->is_bound;
    }
    term->length = term->kind == TERM_AND ? term->operands[0]->length + 1 : 1;
    term->id = terms->count++;
    term->pieces = count_pieces(term);
    set_interval(term);
    if (terms->count > terms->slot_count / 2)
        grow_table(terms);
    put_in_slot(terms, (struct Slot){term, hash});
    term->hash = hash;
    if (terms->lasting > 0) {
        term->older = terms->newest;
        terms->newest = term;
    }
    return term;
}

Term *term_intern(Terms *terms, Term shape)
{
    unsigned hash = hash_of(shape.kind, shape.value, (guintptr)shape.data + (guintptr)shape.iteration,
                            shape.operands, shape.factors, shape.count);
    for (unsigned at = hash;; at++) {
        struct Slot slot = terms->slots[at & (terms->slot_count - 1)];
        if (!slot.term)
            return add_term(terms, &shape, hash);
        if (slot.hash == hash &&
            has_parts(slot.term, shape.kind, shape.value, shape.operands, shape.factors, shape.count) &&
            slot.term->data == shape.data && slot.term->iteration == shape.iteration &&
            (slot.term->type == shape.type || types_are_alike(slot.term->type, shape.type)))
            return slot.term;
    }
}

Term *term_compound(Terms *terms, TermKind kind, Wide value, Term **operands, Wide *factors, unsigned count)
{
    unsigned hash = hash_of(kind, value, 0, operands, factors, count);
    for (unsigned at = hash;; at++) {
        struct Slot slot = terms->slots[at & (terms->slot_count - 1)];
        if (!slot.term)
            return add_term(
                terms,
                &(Term){
                    .kind = kind, .value = value, .operands = operands, .factors = factors, .count = count},
                hash);
        if (slot.hash == hash && has_parts(slot.term, kind, value, operands, factors, count))
            return slot.term;
    }
}

Term *term_constant(Terms *terms, Wide value)
{
    if (value < -SMALL_CONSTANTS || value >= SMALL_CONSTANTS)
        return term_compound(terms, TERM_CONSTANT, value, NULL, NULL, 0);
    Term **known = &terms->small[value + SMALL_CONSTANTS];
    if (!*known) {
        *known = term_compound(terms, TERM_CONSTANT, value, NULL, NULL, 0);
        terms_note_link(terms, (void *)known);
    }
    return *known;
}

bool term_is_unknown(const Term *term)
{
    return term_is_leaf(term) || term->kind == TERM_APPLY || term->kind == TERM_PRODUCT;
}
