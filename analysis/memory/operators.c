#include "analysis/memory/operators.h"

#include "analysis/memory/whole_numbers.h"

enum { MAX_ALIGNMENT = 1 << 16 };

static Term *apply(State *state, int operation, const Type *type, Term *left, Term *right)
{
    return term_apply(state->terms, operation, type, NULL, (Term *[]){left, right}, right ? 2 : 1);
}

/* Signed overflow is undefined (C11 6.5p5), but narrow types are computed as int and converted back. */
bool type_wraps(const State *state, const Type *type)
{
    return type_is_integer(type) &&
           (!type->is_signed || type->size < type_int.size || state->program->signed_overflow_wraps);
}

static Term *address_from(Terms *terms, Term *number);

/* Image code flips an address's lowest bits to undo the byte order of a word, which keeps it within that
 * word. Other code clears them, to align it. */
static Term *masked_address(Terms *terms, const Term *number)
{
    enum { WORD_BITS = 3 };
    const Term *mask = number->operands[1];
    Term *address = mask->kind == TERM_CONSTANT ? address_from(terms, number->operands[0]) : NULL;
    if (!address)
        return NULL;
    Wide unit = (number->type->is_signed ? 0 : type_highest(number->type) + 1) - mask->value;
    if (number->value == OP_BIT_AND)
        return unit > 0 && unit <= MAX_ALIGNMENT && (unit & (unit - 1)) == 0
                   ? term_subtract(terms, address, term_divide(terms, TERM_MODULO, address, unit))
                   : NULL;
    return mask->value >> WORD_BITS == 0
               ? term_add(terms, term_plus(terms, address, mask->value),
                          term_scale(terms, term_low_bits(terms, address, mask->value), -2))
               : NULL;
}

/* The address that an integer was made from, or NULL. Only a constant is sure not to lead to another object.
 */
static Term *address_from(Terms *terms, Term *number)
{
    if (number->kind == TERM_SUM && number->count == 1 && number->factors[0] == 1 &&
        ABS(number->value) <= MAX_ALIGNMENT) {
        Term *address = address_from(terms, number->operands[0]);
        return address ? term_plus(terms, address, number->value) : NULL;
    }
    if (!number->type || number->type->size != type_address.size)
        return NULL;
    if (number->kind == TERM_WRAP)
        return address_from(terms, number->operands[0]);
    if (number->kind != TERM_APPLY || !type_is_integer(number->type))
        return NULL;
    if (number->value == APPLY_CONVERT)
        return address_base(number->operands[0]) ? number->operands[0] : NULL;
    return number->value == OP_BIT_XOR || number->value == OP_BIT_AND ? masked_address(terms, number) : NULL;
}

Term *convert(State *state, Term *value, const Type *from, const Type *to)
{
    if (!from || !to || to->kind == TYPE_VOID)
        return value;
    bool is_address = from->element || from->kind == TYPE_FUNCTION;
    if (to->kind == TYPE_BOOL)
        return truth_of(state, value, from);
    if (type_is_integer(from) && type_is_integer(to)) {
        bool fits = type_lowest(to) <= type_lowest(from) && type_highest(from) <= type_highest(to);
        /* Where a size is known not to be negative, `size_t` has the same term for it as `int`. */
        fits |= from->is_signed && to->size == type_offset.size && from->size <= to->size && value->low < 0 &&
                term_is_natural(state->terms, value, state->guard);
        return fits ? value : term_wrap(state->terms, value, to);
    }
    /* A value outside the type is undefined (C11 6.3.1.4p1). */
    Term *whole =
        from->kind == TYPE_FLOAT && type_is_integer(to) ? whole_number_of(state->terms, value) : NULL;
    if (whole)
        return to->is_signed ? whole : term_wrap(state->terms, whole, to);
    if (to->kind == TYPE_POINTER && (is_address || (type_is_integer(from) && value == state->terms->no)))
        return value;
    if (from->kind == to->kind && from->size == to->size &&
        (from->kind != TYPE_OTHER || g_str_equal(from->name, to->name)))
        return value;
    Term *address = to->kind == TYPE_POINTER ? address_from(state->terms, value) : NULL;
    if (address)
        return address;
    if (is_address)
        record_escape(state, value);
    return apply(state, from->kind == TYPE_FLOAT && to->kind == TYPE_FLOAT ? APPLY_RESIZE : APPLY_CONVERT, to,
                 value, NULL);
}

static bool is_exact_type(const Type *type)
{
    return type_is_integer(type) || type->element || type->kind == TYPE_FUNCTION;
}

Term *compare(State *state, Operator op, const Type *type, Term *left, Term *right)
{
    Terms *terms = state->terms;
    if (op == OP_GREATER || op == OP_GREATER_EQUAL)
        return compare(state, op == OP_GREATER ? OP_LESS : OP_LESS_EQUAL, type, right, left);
    if (op == OP_NOT_EQUAL)
        return term_not(terms, compare(state, OP_EQUAL, type, left, right));
    if (!is_exact_type(type)) {
        Term *own = type->kind == TYPE_FLOAT ? whole_number_of(terms, left) : NULL,
             *other = own ? whole_number_of(terms, right) : NULL;
        return other ? compare(state, op, &type_offset, own, other)
                     : term_truth(terms, apply(state, (int)op, &type_truth, left, right));
    }
    if (type->element && left != terms->no && right != terms->no)
        record_escape(state, term_subtract(terms, left, right));
    return (op == OP_LESS ? term_less : op == OP_LESS_EQUAL ? term_at_most : term_equal)(terms, left, right);
}

Term *truth_of(State *state, Term *value, const Type *type)
{
    Term *zero =
        is_exact_type(type) ? state->terms->no : apply(state, APPLY_CONVERT, type, state->terms->no, NULL);
    return compare(state, OP_NOT_EQUAL, type, value, zero);
}

static Term *pointer_difference(State *state, Term *left, Term *right, const Type *element, const Type *type)
{
    Term *bytes = term_subtract(state->terms, left, right), *size = size_of(state, element);
    record_escape(state, bytes);
    if (address_base(left) == address_base(right) && size->kind == TERM_CONSTANT && size->value > 0)
        return term_divide(state->terms, TERM_FLOOR, bytes, size->value);
    return apply(state, APPLY_OTHER, type, bytes, size);
}

Term *operate(State *state, Operator op, const Type *type, Term *left, const Type *left_type, Term *right,
              const Type *right_type)
{
    Terms *terms = state->terms;
    if (op >= OP_LESS && op <= OP_NOT_EQUAL)
        return compare(state, op, left_type->element || !right_type->element ? left_type : right_type, left,
                       right);
    if (left_type->element && right_type->element)
        return pointer_difference(state, left, right, left_type->element, type);
    if (right_type->element)
        return operate(state, op, type, right, right_type, left, left_type);
    if (left_type->element) {
        Term *bytes = term_multiply(terms, as_offset(right), size_of(state, left_type->element));
        return (op == OP_ADD ? term_add : term_subtract)(terms, left, bytes);
    }
    if (!type_is_integer(type))
        return apply(state, (int)op, type, left, right);
    if ((op == OP_DIVIDE || op == OP_REMAINDER) && right->kind == TERM_CONSTANT && right->value > 0 &&
        term_is_natural(terms, left, state->guard))
        return term_divide(terms, op == OP_DIVIDE ? TERM_FLOOR : TERM_MODULO, left, right->value);
    Term *result = term_operate(terms, op, type, left, right);
    return type_wraps(state, type) && op <= OP_MULTIPLY ? term_wrap(terms, result, type) : result;
}
