#include "analysis/memory/whole_numbers.h"

#include "analysis/facts/libc_effects.h"

/* Far enough below 2^53 that no quotient is rounded to an integer that it is not. */
#define MAX_EXACT ((Wide)1 << 44)

enum { MAX_PIECES = 256 };

static Term *if_exact(Term *value)
{
    return value && value->low > -MAX_EXACT && value->high < MAX_EXACT ? value : NULL;
}

static Term *rounded_quotient(Terms *terms, const Term *call)
{
    const Function *function = call->data;
    int sign = g_str_equal(function->name, "floor") ? 1 : g_str_equal(function->name, "ceil") ? -1 : 0;
    const Term *quotient = sign != 0 && call->count == 1 && library_find(function) ? call->operands[0] : NULL;
    if (!quotient || quotient->kind != TERM_APPLY || quotient->value != OP_DIVIDE ||
        quotient->type->size != sizeof(double))
        return NULL;
    Term *dividend = whole_number_of(terms, quotient->operands[0]),
         *divisor = whole_number_of(terms, quotient->operands[1]);
    if (!dividend || !divisor || divisor->kind != TERM_CONSTANT || divisor->value <= 0)
        return NULL;
    return term_scale(
        terms, term_divide(terms, TERM_FLOOR, term_scale(terms, dividend, sign), divisor->value), sign);
}

Term *whole_number_of(Terms *terms, Term *real)
{
    if (real->kind == TERM_SELECT && real->pieces <= MAX_PIECES) {
        Term *then = whole_number_of(terms, real->operands[1]),
             *otherwise = then ? whole_number_of(terms, real->operands[2]) : NULL;
        return otherwise ? term_select(terms, real->operands[0], then, otherwise) : NULL;
    }
    if (real->kind != TERM_APPLY || !real->type || real->type->kind != TYPE_FLOAT ||
        real->type->size != sizeof(double))
        return NULL;
    if (real->value == APPLY_CONVERT)
        return if_exact(real->operands[0]);
    return real->value == APPLY_CALL ? rounded_quotient(terms, real) : NULL;
}
