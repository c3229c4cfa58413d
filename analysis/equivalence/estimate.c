#include "analysis/equivalence/estimate.h"

#include "analysis/equivalence/normal_form.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

/* The bounds are of the first order, and the library's functions are not rounded exactly. */
#define SAFETY 16.0

static const Estimate unsure = {.is_unsure = true};

static Estimate whole(Wide value)
{
    return (Estimate){.whole = value};
}

static Estimate rounded(double value, double error, const Type *type)
{
    double precision = type->size == sizeof(float) ? FLT_EPSILON : DBL_EPSILON,
           least = type->size == sizeof(float) ? FLT_MIN : DBL_MIN,
           most = type->size == sizeof(float) ? FLT_MAX : DBL_MAX;
    if (!(fabs(value) <= most) || !isfinite(error))
        return unsure;
    return (Estimate){.real = type->size == sizeof(float) ? (float)value : value,
                      .error = error + precision * fabs(value) + least,
                      .is_real = true};
}

bool surely_differ(Estimate a, Estimate b)
{
    if (a.is_unsure || b.is_unsure)
        return false;
    return a.is_real ? fabs(a.real - b.real) > SAFETY * (a.error + b.error) : a.whole != b.whole;
}

static Estimate real_operation(const Term *term, Estimate a, Estimate b)
{
    bool is_decided = surely_differ(a, b) || a.error + b.error == 0;
    switch (term->value) {
    case OP_ADD:
        return rounded(a.real + b.real, a.error + b.error, term->type);
    case OP_SUBTRACT:
        return rounded(a.real - b.real, a.error + b.error, term->type);
    case OP_MULTIPLY:
        return rounded(a.real * b.real, fabs(a.real) * b.error + (fabs(b.real) + b.error) * a.error,
                       term->type);
    case OP_DIVIDE:
        return fabs(b.real) > SAFETY * b.error
                   ? rounded(a.real / b.real,
                             (a.error + fabs(a.real / b.real) * b.error) / (fabs(b.real) - b.error),
                             term->type)
                   : unsure;
    case OP_LESS:
        return is_decided ? whole(a.real < b.real) : unsure;
    case OP_LESS_EQUAL:
        return is_decided ? whole(a.real <= b.real) : unsure;
    case OP_EQUAL:
        return is_decided ? whole(a.real == b.real) : unsure;
    case APPLY_MINIMUM:
    case APPLY_MAXIMUM:
        a.real = term->value == APPLY_MINIMUM ? fmin(a.real, b.real) : fmax(a.real, b.real);
        a.error = fmax(a.error, b.error);
        return a;
    default:
        return unsure;
    }
}

static Estimate whole_operation(const Term *term, Wide a, Wide b)
{
    bool is_shift = b >= 0 && b < term->type->size * CHAR_BIT && a >= 0;
    switch (term->value) {
    case OP_DIVIDE:
        return b != 0 ? whole(a / b) : unsure;
    case OP_REMAINDER:
        return b != 0 ? whole(a % b) : unsure;
    case OP_SHIFT_LEFT:
        return is_shift && a <= type_highest(term->type) >> b ? whole(a << b) : unsure;
    case OP_SHIFT_RIGHT:
        return is_shift ? whole(a >> b) : unsure;
    case OP_BIT_AND:
        return whole(a & b);
    case OP_BIT_OR:
        return whole(a | b);
    case OP_BIT_XOR:
        return whole(a ^ b);
    default:
        return unsure;
    }
}

static Estimate conversion(Estimate value, const Type *type)
{
    if (type->kind == TYPE_FLOAT && !value.is_real && ABS(value.whole) <= MAX_EXACT_FLOAT)
        return (Estimate){.real = (double)value.whole, .is_real = true};
    if (type->kind == TYPE_FLOAT)
        return rounded(value.is_real ? value.real : (double)value.whole, value.error, type);
    double low = trunc(value.real - SAFETY * value.error), high = trunc(value.real + SAFETY * value.error);
    return low == high && low >= (double)type_lowest(type) && high < (double)type_highest(type)
               ? whole((Wide)low)
               : unsure;
}

static bool is_called(const char *name, const char *stem)
{
    return g_str_has_prefix(name, stem) && strlen(name) <= strlen(stem) + 1 &&
           strchr("fl", name[strlen(stem)]);
}

static Estimate call(const Term *term, Estimate x, Estimate y)
{
    static const struct {
        const char *name;
        double (*compute)(double);
    } functions[] = {{"fabs", fabs}, {"sqrt", sqrt}, {"exp", exp},   {"log", log},     {"sin", sin},
                     {"cos", cos},   {"tanh", tanh}, {"atan", atan}, {"floor", floor}, {"ceil", ceil}};
    if (!x.is_real || term->type->kind != TYPE_FLOAT || x.error > 1)
        return unsure;
    if (is_called(term->data, "pow") && term->count == 2 && x.real > SAFETY * x.error) {
        double power = pow(x.real, y.real);
        return rounded(power, power * (fabs(y.real) * x.error / x.real + fabs(log(x.real)) * y.error),
                       term->type);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(functions) && term->count == 1; i++) {
        if (!is_called(term->data, functions[i].name))
            continue;
        double value = functions[i].compute(x.real);
        return rounded(value,
                       fabs(functions[i].compute(x.real + x.error) - value) +
                           fabs(functions[i].compute(x.real - x.error) - value),
                       term->type);
    }
    return unsure;
}

static Estimate application(const Valuation *valuation, const Term *term)
{
    if (term->value == APPLY_LITERAL)
        return rounded(g_ascii_strtod(term->data, NULL), 0, term->type);
    Estimate a = term->count > 0 ? estimate(valuation, term->operands[0]) : unsure,
             b = term->count > 1 ? estimate(valuation, term->operands[1]) : a;
    if (a.is_unsure || b.is_unsure)
        return unsure;
    if (term->value == APPLY_CONVERT || term->value == APPLY_RESIZE)
        return conversion(a, term->type);
    if (term->value == APPLY_CALL)
        return call(term, a, b);
    a.real = term->value == OP_NEGATE ? -a.real : a.real;
    return term->value == OP_NEGATE ? a
           : a.is_real              ? real_operation(term, a, b)
                                    : whole_operation(term, a.whole, b.whole);
}

static Estimate polynomial(const Valuation *valuation, const Term *term)
{
    Wide total = term->kind == TERM_PRODUCT ? 1 : term->value;
    for (unsigned i = 0; i < term->count; i++) {
        Estimate part = estimate(valuation, term->operands[i]);
        if (part.is_unsure ||
            (term->kind == TERM_PRODUCT ? __builtin_mul_overflow(total, part.whole, &total)
                                        : __builtin_mul_overflow(part.whole, term->factors[i], &part.whole) ||
                                              __builtin_add_overflow(total, part.whole, &total)))
            return unsure;
    }
    return ABS(total / 2) < UNBOUNDED ? whole(total) : unsure;
}

static Estimate of_operand(const Valuation *valuation, const Term *term, Wide value)
{
    switch (term->kind) {
    case TERM_FLOOR:
        return whole(floor_divide(value, term->value));
    case TERM_MODULO:
        return whole(value - floor_divide(value, term->value) * term->value);
    case TERM_QUOTIENT:
        return whole(value / term->value);
    case TERM_REMAINDER:
        return whole(value % term->value);
    case TERM_WRAP: {
        Wide low = type_lowest(term->type), range = type_highest(term->type) - low + 1;
        return whole(value - floor_divide(value - low, range) * range);
    }
    case TERM_SELECT:
        return estimate(valuation, term->operands[value ? 1 : 2]);
    case TERM_AT_LEAST_ZERO:
        return whole(value >= 0);
    case TERM_AND:
        return value ? estimate(valuation, term->operands[1]) : whole(0);
    default:
        return whole(!value);
    }
}

Estimate estimate(const Valuation *valuation, const Term *term)
{
    if (term->kind == TERM_COUNTER)
        return whole(valuation->counters[term->depth]);
    if (term->kind == TERM_INPUT)
        return whole(valuation->parameters[term->value]);
    if (term->kind == TERM_OPAQUE)
        return valuation->reads[term_read(term)->order];
    if (term->kind <= TERM_PRODUCT)
        return polynomial(valuation, term);
    if (term->kind == TERM_APPLY)
        return application(valuation, term);
    Estimate first = estimate(valuation, term->operands[0]);
    return first.is_unsure ? unsure : of_operand(valuation, term, first.whole);
}
