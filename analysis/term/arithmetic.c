/* Division, wrap-around and the operations that polynomials cannot express. */
#include "analysis/term/term.h"

#include <limits.h>

static Wide divide_bound(Wide bound, Wide divisor, bool rounds_down)
{
    if (ABS(bound) >= UNBOUNDED)
        return bound;
    return rounds_down ? floor_divide(bound, divisor) : bound / divisor;
}

Term *term_divide(Terms *terms, TermKind kind, Term *term, Wide divisor)
{
    if (term->low >= 0 && (kind == TERM_QUOTIENT || kind == TERM_REMAINDER))
        kind = kind == TERM_QUOTIENT ? TERM_FLOOR : TERM_MODULO;
    bool is_rest = kind == TERM_MODULO || kind == TERM_REMAINDER;
    bool rounds_down = kind == TERM_FLOOR || kind == TERM_MODULO;
    Wide low = divide_bound(term->low, divisor, rounds_down),
         high = divide_bound(term->high, divisor, rounds_down);
    Term *quotient = NULL;
    if (low == high)
        quotient = term_constant(terms, low);
    else if (sum_divisor(term) % divisor == 0 && (rounds_down || sum_constant(term) % divisor == 0))
        quotient = sum_divided(terms, term, divisor);
    if (quotient)
        return is_rest ? term_subtract(terms, term, term_scale(terms, quotient, divisor)) : quotient;
    for (unsigned i = 0; kind == TERM_MODULO && i < sum_count(term); i++)
        if (sum_factor(term, i) % divisor == 0)
            return term_divide(
                terms, kind,
                term_subtract(terms, term, term_scale(terms, sum_monomial(term, i), sum_factor(term, i))),
                divisor);
    if (kind == TERM_FLOOR && sum_factor(term, 0) < 0) /* one form for both spellings of a quotient */
        return term_scale(
            terms,
            term_divide(terms, kind, term_plus(terms, term_scale(terms, term, -1), divisor - 1), divisor),
            -1);
    if (is_rest) {
        low = rounds_down ? 0 : 1 - divisor;
        high = divisor - 1;
    }
    return term_intern(
        terms,
        (Term){.kind = kind, .operands = &term, .count = 1, .value = divisor, .low = low, .high = high});
}

Term *term_low_bits(Terms *terms, Term *term, Wide mask)
{
    Term *bits = terms->no;
    for (Wide bit = 1; bit <= mask; bit *= 2)
        if (mask & bit)
            bits = term_add(terms, bits,
                            term_subtract(terms, term_divide(terms, TERM_MODULO, term, 2 * bit),
                                          term_divide(terms, TERM_MODULO, term, bit)));
    return bits;
}

/* The value nearest to 0 that is congruent to `value`. */
static Wide nearest_residue(Wide value, Wide modulus)
{
    return value - floor_divide(value + modulus / 2, modulus) * modulus;
}

/* A simpler term that is congruent modulo the type's range: inner wraps that are as wide make no difference.
 */
static Term *congruent(Terms *terms, Term *term, const Type *type, Wide modulus)
{
    Term *result = term_constant(terms, sum_constant(term));
    for (unsigned i = 0; i < sum_count(term); i++) {
        Term *part = term_constant(terms, nearest_residue(sum_factor(term, i), modulus));
        for (unsigned j = 0; j < monomial_degree(sum_monomial(term, i)); j++) {
            Term *atom = monomial_atom(sum_monomial(term, i), j);
            bool is_wide = atom->kind == TERM_WRAP && atom->type->size >= type->size;
            part = term_multiply(terms, part, is_wide ? atom->operands[0] : atom);
        }
        result = term_add(terms, result, part);
    }
    return term_plus(terms, result, nearest_residue(sum_constant(result), modulus) - sum_constant(result));
}

Term *term_wrap(Terms *terms, Term *term, const Type *type)
{
    Wide lowest = type_lowest(type), modulus = (Wide)1 << (type->size * CHAR_BIT);
    if (term->low >= lowest && term->high <= type_highest(type))
        return term;
    term = congruent(terms, term, type, modulus);
    Wide turns = floor_divide(term->low - lowest, modulus);
    if (term->low > -UNBOUNDED && term->high < UNBOUNDED &&
        turns == floor_divide(term->high - lowest, modulus))
        return term_plus(terms, term, -turns * modulus);
    return term_intern(terms, (Term){.kind = TERM_WRAP, .operands = &term, .count = 1, .type = type});
}

static void bound_application(Term *shape)
{
    const Term *left = shape->operands[0], *right = shape->operands[shape->count - 1];
    if (shape->value == APPLY_TABLE && shape->data) {
        shape->low = ((const Table *)shape->data)->low;
        shape->high = ((const Table *)shape->data)->high;
    } else if (shape->value == OP_BIT_AND && (left->low >= 0 || right->low >= 0)) {
        shape->high = MIN(left->low >= 0 ? left->high : UNBOUNDED, right->low >= 0 ? right->high : UNBOUNDED);
    } else if (left->low >= 0 && (shape->value == OP_REMAINDER || shape->value == OP_SHIFT_RIGHT ||
                                  (shape->value == OP_DIVIDE && right->low >= 0))) {
        shape->high = left->high;
    }
}

Term *term_apply(Terms *terms, int operation, const Type *type, const void *data, Term **operands,
                 unsigned count)
{
    const Table *table = operation == APPLY_TABLE ? data : NULL;
    if (table && operands[0]->kind == TERM_CONSTANT && operands[0]->value >= 0 &&
        operands[0]->value < table->count)
        return term_constant(terms, table->entries[operands[0]->value]);
    Term shape = {.kind = TERM_APPLY,
                  .value = operation,
                  .type = type,
                  .data = data,
                  .operands = operands,
                  .count = count};
    if (count > 0 && type && type_is_integer(type))
        bound_application(&shape);
    return term_intern(terms, shape);
}

bool term_is_division(const Term *term)
{
    return term->kind == TERM_APPLY && (term->value == OP_DIVIDE || term->value == OP_REMAINDER) &&
           term->type && type_is_integer(term->type);
}

static Term *with_constant(Terms *terms, Operator op, const Type *type, Term *left, Wide right)
{
    bool is_constant = left->kind == TERM_CONSTANT, is_shift = right >= 0 && right < type->size * CHAR_BIT;
    switch (op) {
    case OP_DIVIDE:
        return right == 0 ? NULL
                          : term_scale(terms, term_divide(terms, TERM_QUOTIENT, left, ABS(right)),
                                       right < 0 ? -1 : 1);
    case OP_REMAINDER:
        return right == 0 ? NULL : term_divide(terms, TERM_REMAINDER, left, ABS(right));
    case OP_SHIFT_LEFT: /* GCC and Clang let bits be shifted into and past the sign */
        return is_shift ? term_wrap(terms, term_scale(terms, left, (Wide)1 << right), type) : NULL;
    case OP_SHIFT_RIGHT:
        return is_shift ? term_divide(terms, TERM_FLOOR, left, (Wide)1 << right) : NULL;
    case OP_BIT_AND:
        if (is_constant)
            return term_constant(terms, left->value & right);
        return right >= 0 && (right & (right + 1)) == 0 ? term_divide(terms, TERM_MODULO, left, right + 1)
                                                        : NULL;
    case OP_BIT_OR:
        return is_constant ? term_constant(terms, left->value | right) : NULL;
    case OP_BIT_XOR:
        return is_constant ? term_constant(terms, left->value ^ right) : NULL;
    default:
        return NULL;
    }
}

Term *term_operate(Terms *terms, Operator op, const Type *type, Term *left, Term *right)
{
    if (op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY)
        return (op == OP_ADD        ? term_add
                : op == OP_SUBTRACT ? term_subtract
                                    : term_multiply)(terms, left, right);
    if (op == OP_BIT_AND && left->kind == TERM_CONSTANT && right->kind != TERM_CONSTANT)
        return term_operate(terms, op, type, right, left);
    Term *result = right->kind == TERM_CONSTANT ? with_constant(terms, op, type, left, right->value) : NULL;
    return result ? result : term_apply(terms, (int)op, type, NULL, (Term *[]){left, right}, 2);
}
