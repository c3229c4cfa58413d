#include "analysis/clauses/sample.h"

#include <limits.h>
#include <math.h>

enum { MAX_CONSTANTS = 32, SMALL_VALUES = 12, LEAST_VALUE = -3, MAX_SHIFT = 63, ALIGNMENT = 64 };

__extension__ typedef unsigned __int128 Bits;

static Number whole(Wide value)
{
    return (Number){.whole = value, .real = (double)value};
}

static Number real(double value)
{
    return (Number){
        .whole = fabs(value) < (double)UNBOUNDED ? (Wide)value : 0, .real = value, .is_real = true};
}

/* Complex numbers are sampled on the real line. */
Number number_as(Number number, const Type *type)
{
    if (!type)
        return number;
    if (type->kind == TYPE_BOOL)
        return whole(number_is_true(number));
    if (type->kind == TYPE_FLOAT || (type->kind == TYPE_OTHER && !is_wide_integer(type)))
        return real(type->size == sizeof(float) ? (float)number.real : number.real);
    if (type->kind != TYPE_INTEGER)
        return whole(number.whole);
    Bits mask = ((Bits)1 << (type->size * CHAR_BIT)) - 1;
    return whole((Wide)(((Bits)number.whole - (Bits)type_lowest(type)) & mask) + type_lowest(type));
}

bool number_is_true(Number number)
{
    return number.real != 0;
}

Number number_operate(int operation, Number left, Number right)
{
    bool is_real = left.is_real || right.is_real, divides = right.whole != 0 && right.whole != -1;
    bool is_less = is_real ? left.real < right.real : left.whole < right.whole;
    bool is_equal = is_real ? left.real == right.real : left.whole == right.whole;
    Bits a = (Bits)left.whole, b = (Bits)right.whole;
    switch (operation) {
    case OP_ADD:
        return is_real ? real(left.real + right.real) : whole((Wide)(a + b));
    case OP_SUBTRACT:
        return is_real ? real(left.real - right.real) : whole((Wide)(a - b));
    case OP_MULTIPLY:
        return is_real ? real(left.real * right.real) : whole((Wide)(a * b));
    case OP_DIVIDE:
        return is_real ? real(left.real / right.real)
                       : whole(divides ? left.whole / right.whole : (Wide)(a * b));
    case OP_REMAINDER:
        return whole(divides ? left.whole % right.whole : 0);
    case OP_SHIFT_LEFT:
        return whole((Wide)(a << (b & MAX_SHIFT)));
    case OP_SHIFT_RIGHT:
        return whole(left.whole >> (b & MAX_SHIFT));
    case OP_BIT_AND:
        return whole((Wide)(a & b));
    case OP_BIT_OR:
        return whole((Wide)(a | b));
    case OP_BIT_XOR:
        return whole((Wide)(a ^ b));
    case OP_LESS:
        return whole(is_less);
    case OP_LESS_EQUAL:
        return whole(is_less || is_equal);
    case OP_AND:
        return whole(number_is_true(left) && number_is_true(right));
    case OP_OR:
        return whole(number_is_true(left) || number_is_true(right));
    case APPLY_MINIMUM:
        return is_less ? left : right;
    case APPLY_MAXIMUM:
        return is_less ? right : left;
    default:
        return whole(is_equal);
    }
}

static uint64_t mix(uint64_t a, uint64_t b)
{
    uint64_t mixed = (a ^ (b + 0x9e3779b97f4a7c15U + (a << 6))) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 29)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 32);
}

static Number made_up(Sample *sample, const Type *type, uint64_t key)
{
    uint64_t bits = mix(sample->seed, key), choice = bits >> 16;
    const GArray *constants = sample->constants;
    sample->has_guessed = true;
    if (type && type->element)
        return whole((Wide)(choice % G_MAXUINT16 + 1) * ALIGNMENT);
    if (constants && constants->len > 0 && bits % 3 == 0)
        return number_as(
            whole(g_array_index(constants, Wide, choice % constants->len) + (int)((bits >> 8) % 3) - 1),
            type);
    Wide small = (Wide)(choice % SMALL_VALUES) + LEAST_VALUE;
    bool has_fraction = type && type->kind == TYPE_FLOAT && bits % 3 == 1;
    return number_as(has_fraction
                         ? real((double)small / 4)
                         : whole(type && type_is_integer(type) && !type->is_signed ? ABS(small) : small),
                     type);
}

Number sample_any(Sample *sample, const Type *type, unsigned key)
{
    return made_up(sample, type, mix(key, sample->iteration));
}

/* Of a term that is not worked out: it is the same for equal operands. */
static Number unknown_value(Sample *sample, Term *term)
{
    bool varies = term_is_leaf(term) && term->depth >= sample->fold->state->target->depth;
    uint64_t key = mix(term->id, varies ? sample->iteration + 1 : 0);
    if (term->kind == TERM_LOAD && term->iteration && !base_object(term->operands[0]))
        key = 0;
    for (unsigned i = 0; i < term->count; i++)
        key = mix(key, (uint64_t)sample_value(sample, term->operands[i]).whole);
    Number value = made_up(sample, term->type, key);
    return value.is_real || term->low >= term->high ? value
                                                    : whole(CLAMP(value.whole, term->low, term->high));
}

static Number call_value(Sample *sample, Term *call)
{
    static const struct {
        const char *name;
        double (*compute)(double);
    } functions[] = {{"fabs", fabs},   {"sqrt", sqrt},   {"floor", floor}, {"ceil", ceil},
                     {"round", round}, {"trunc", trunc}, {"exp", exp},     {"log", log}};
    if (calls_math(call, "inf") || calls_math(call, "huge_val") || calls_math(call, "nan"))
        return real(calls_math(call, "nan") ? NAN : INFINITY);
    double x[3] = {0};
    for (unsigned i = 0; i < call->count && i < G_N_ELEMENTS(x); i++)
        x[i] = sample_value(sample, call->operands[i]).real;
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        if (calls_math(call, functions[i].name))
            return real(functions[i].compute(x[0]));
    if (calls_math(call, "fma"))
        return real(x[0] * x[1] + x[2]);
    if (calls_math(call, "ldexp") || calls_math(call, "scalbn"))
        return real(x[0] * exp2(x[1]));
    if (calls_math(call, "copysign"))
        return real(copysign(x[0], x[1]));
    sample->fails |= !((const Function *)call->data)->is_library && is_tainted(sample->fold, call);
    return unknown_value(sample, call);
}

static Number applied_value(Sample *sample, Term *term)
{
    if (term->value == APPLY_LITERAL && term->data)
        return real(g_ascii_strtod(term->data, NULL));
    if (term->value == APPLY_CALL)
        return call_value(sample, term);
    Number first = term->count > 0 ? sample_value(sample, term->operands[0]) : whole(0);
    if (term->value == APPLY_CONVERT || term->value == APPLY_RESIZE)
        return first;
    if (term->value == OP_NEGATE || term->value == OP_BIT_NOT)
        return number_operate(OP_SUBTRACT, whole(term->value == OP_NEGATE ? 0 : -1), first);
    if (term->count == 2 &&
        (term->value <= OP_EQUAL || term->value == APPLY_MINIMUM || term->value == APPLY_MAXIMUM))
        return number_operate((int)term->value, first, sample_value(sample, term->operands[1]));
    const Table *table = term->value == APPLY_TABLE ? term->data : NULL;
    return table ? whole(table->entries[(Bits)first.whole % table->count]) : unknown_value(sample, term);
}

/* An inner loop runs once. */
static Number leaf_value(Sample *sample, Term *term)
{
    unsigned depth = sample->fold->state->target->depth;
    if (is_running_value(term, sample->fold))
        return sample->running;
    if (term->kind == TERM_RUNNING || term->kind == TERM_NAMED)
        return whole(term->kind == TERM_RUNNING);
    if (term->kind == TERM_RESTRICT)
        return sample_value(sample, term->operands[0]);
    if (term->kind != TERM_COUNTER || term->depth < depth || !term->iteration || term->iteration->is_team)
        return unknown_value(sample, term);
    Number moved = number_operate(OP_MULTIPLY, sample_value(sample, term->iteration->gap),
                                  whole(term->depth == depth ? sample->iteration : sample->seed % 2));
    return number_operate(OP_ADD, sample_value(sample, term->iteration->first), moved);
}

static Number polynomial_value(Sample *sample, const Term *term)
{
    bool is_sum = term->kind != TERM_PRODUCT;
    Number result = whole(is_sum ? term->value : 1);
    for (unsigned i = 0; i < term->count; i++) {
        Number part = sample_value(sample, term->operands[i]);
        result = is_sum ? number_operate(OP_ADD, result,
                                         number_operate(OP_MULTIPLY, part, whole(term->factors[i])))
                        : number_operate(OP_MULTIPLY, result, part);
    }
    return result;
}

static Number value_by_kind(Sample *sample, Term *term)
{
    if (term_is_leaf(term))
        return leaf_value(sample, term);
    if (term->kind <= TERM_PRODUCT)
        return polynomial_value(sample, term);
    if (term->kind == TERM_APPLY)
        return number_as(applied_value(sample, term), term->type);
    Number first = sample_value(sample, term->operands[0]);
    switch (term->kind) {
    case TERM_FLOOR:
        return whole(floor_divide(first.whole, term->value));
    case TERM_MODULO:
        return whole((first.whole % term->value + term->value) % term->value);
    case TERM_QUOTIENT:
        return whole(first.whole / term->value);
    case TERM_REMAINDER:
        return whole(first.whole % term->value);
    case TERM_WRAP:
        return number_as(first, term->type);
    case TERM_SELECT:
        return sample_value(sample, term->operands[number_is_true(first) ? 1 : 2]);
    case TERM_AT_LEAST_ZERO:
        return whole(first.whole >= 0);
    case TERM_AND:
        return number_is_true(first) ? sample_value(sample, term->operands[1]) : first;
    case TERM_EXISTS:
        return first;
    default:
        return whole(!number_is_true(first));
    }
}

typedef struct {
    Number value;
    unsigned move;
} Known;

Number sample_value(Sample *sample, Term *term)
{
    Known *known = g_hash_table_lookup(sample->values, term);
    if (!known)
        g_hash_table_insert(sample->values, term, known = g_new0(Known, 1));
    if (known->move != sample->moves)
        *known = (Known){value_by_kind(sample, term), sample->moves};
    return known->value;
}

Sample sample_new(const Fold *fold, const GArray *constants)
{
    return (Sample){.fold = fold,
                    .constants = constants,
                    .moves = 1,
                    .values = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

void sample_clear(Sample *sample)
{
    g_hash_table_unref(sample->values);
}

void sample_reseed(Sample *sample, unsigned seed)
{
    sample->seed = seed;
    sample->fails = sample->has_guessed = false;
    sample_move_to(sample, 0);
}

void sample_move_to(Sample *sample, unsigned iteration)
{
    sample->moves++;
    sample->iteration = iteration;
}

/* What data are compared with, or divided by. */
static bool add_constant(const Term *term, const void *data)
{
    GArray *constants = (GArray *)data;
    Wide value = 0;
    if (term->kind == TERM_AT_LEAST_ZERO || term->kind == TERM_IS_ZERO)
        value = sum_constant(term->operands[0]) * (sum_factor(term->operands[0], 0) < 0 ? 1 : -1);
    else if (term->kind == TERM_APPLY && term->value == APPLY_LITERAL && term->data)
        value = real(g_ascii_strtod(term->data, NULL)).whole;
    else if (term->kind == TERM_APPLY && term->value == APPLY_CONVERT)
        value = sum_constant(term->operands[0]);
    else if (term->kind == TERM_MODULO || term->kind == TERM_REMAINDER)
        value = term->value;
    if (value != 0 && ABS(value) <= G_MAXINT32)
        g_array_append_val(constants, value);
    return constants->len >= MAX_CONSTANTS;
}

void add_constants(Terms *terms, Term *term, GArray *constants)
{
    term_find(terms, term, add_constant, constants);
}
