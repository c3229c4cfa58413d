#include "analysis/solver/scop.h"

bool is_derived_parameter(const Term *term)
{
    return term->depth == 0 && (term->kind == TERM_PRODUCT ||
                                (term->kind == TERM_APPLY && term->type && type_is_integer(term->type)));
}

bool term_is_affine(const Term *term, bool in_control)
{
    if (is_derived_parameter(term))
        return true;
    if (term_has_data(term) || term->kind == TERM_PRODUCT || term->kind == TERM_APPLY ||
        (term->kind == TERM_WRAP && !in_control))
        return false;
    for (unsigned i = 0; i < term->count; i++)
        if (!term_is_affine(term->operands[i], in_control))
            return false;
    return true;
}

Operator associative_operator(const Term *term)
{
    if (term->kind == TERM_SUM)
        return term_is_affine(term, false) ? OP_NONE : OP_ADD;
    if (term->kind != TERM_APPLY || term->type->kind != TYPE_FLOAT)
        return OP_NONE;
    return term->value == OP_ADD || term->value == OP_SUBTRACT ? OP_ADD
           : term->value == OP_MULTIPLY                        ? OP_MULTIPLY
                                                               : OP_NONE;
}

unsigned common_depth(const Nest *a, const Nest *b)
{
    while (a && b && a != b) {
        if (a->depth >= b->depth)
            a = a->outer;
        else
            b = b->outer;
    }
    return a && b ? a->depth : 0;
}

Term *scop_counter(Terms *terms, unsigned depth)
{
    return term_intern(
        terms,
        (Term){.kind = TERM_COUNTER, .value = depth, .depth = depth, .low = -UNBOUNDED, .high = UNBOUNDED});
}

Term *scop_read(Terms *terms, const Reference *read)
{
    return term_intern(
        terms, (Term){.kind = TERM_OPAQUE, .data = read, .type = read->array->type, .depth = DATA_DEPTH});
}
