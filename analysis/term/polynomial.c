/* Sums and products in one normal form. A result that would grow too large stays an application. */
#include "analysis/term/term.h"

enum { MAX_MONOMIALS = 64, MAX_DEGREE = 12 };

#define MAX_FACTOR ((Wide)1 << 90)

Wide sum_factor_of(const Term *term, const Term *monomial)
{
    for (unsigned i = 0; i < sum_count(term); i++)
        if (sum_monomial(term, i) == monomial)
            return sum_factor(term, i);
    return 0;
}

unsigned monomial_degree(const Term *monomial)
{
    return monomial->kind == TERM_PRODUCT ? monomial->count : 1;
}

Term *monomial_atom(const Term *monomial, unsigned at)
{
    return monomial->kind == TERM_PRODUCT ? monomial->operands[at] : (Term *)monomial;
}

unsigned polynomial_degree(const Term *term)
{
    unsigned degree = 0;
    for (unsigned i = 0; i < sum_count(term); i++)
        degree = MAX(degree, monomial_degree(sum_monomial(term, i)));
    return degree;
}

GPtrArray *polynomial_atoms(const Term *term)
{
    GPtrArray *atoms = g_ptr_array_new();
    for (unsigned i = 0; i < sum_count(term); i++)
        for (unsigned j = 0; j < monomial_degree(sum_monomial(term, i)); j++)
            if (!g_ptr_array_find(atoms, monomial_atom(sum_monomial(term, i), j), NULL))
                g_ptr_array_add(atoms, monomial_atom(sum_monomial(term, i), j));
    return atoms;
}

bool is_factor_in(const Term *sum, const Term *atom)
{
    for (unsigned i = 0; i < sum_count(sum); i++) {
        const Term *product = sum_monomial(sum, i);
        for (unsigned j = 0; product->kind == TERM_PRODUCT && j < product->count; j++)
            if (product->operands[j] == atom)
                return true;
    }
    return false;
}

static Term *make_sum(Terms *terms, Wide constant, Term **monomials, Wide *factors, unsigned count)
{
    if (count == 0)
        return term_constant(terms, constant);
    if (count == 1 && constant == 0 && factors[0] == 1)
        return monomials[0];
    return term_compound(terms, TERM_SUM, constant, monomials, factors, count);
}

G_ALWAYS_INLINE static inline bool add_scaled(Wide base, Wide value, Wide factor, Wide *result)
{
    if (factor == 1 || factor == -1) {
        *result = factor == 1 ? base + value : base - value;
        return *result > -MAX_FACTOR && *result < MAX_FACTOR;
    }
    if (is_narrow(base) && is_narrow(value) && is_narrow(factor)) {
        *result = (int64_t)base + (int64_t)value * (int64_t)factor;
        return true;
    }
    return !__builtin_mul_overflow(value, factor, result) && !__builtin_add_overflow(*result, base, result) &&
           *result > -MAX_FACTOR && *result < MAX_FACTOR;
}

/* The parts of a sum that is being made. */
typedef struct {
    Term *monomials[2 * MAX_MONOMIALS];
    Wide factors[2 * MAX_MONOMIALS], constant;
    unsigned count;
} Parts;

/* A term that is no sum is one of a single part. */
typedef struct {
    Term *const *monomials;
    const Wide *factors;
    unsigned count;
} Summands;

static inline Summands summands_of(Term *const *term)
{
    static const Wide one = 1;
    bool is_sum = (*term)->kind == TERM_SUM || (*term)->kind == TERM_CONSTANT;
    return is_sum ? (Summands){(*term)->operands, (*term)->factors, (*term)->count}
                  : (Summands){term, &one, 1};
}

/* left + factor * right; false if that is too large. */
G_ALWAYS_INLINE static inline bool merge(Parts *parts, Term *left, Term *right, Wide factor)
{
    Summands a = summands_of(&left), b = summands_of(&right);
    unsigned count = 0, l = 0;
    for (unsigned r = 0; r < b.count; r++) {
        for (; l < a.count && a.monomials[l]->id < b.monomials[r]->id; l++, count++) {
            parts->monomials[count] = a.monomials[l];
            parts->factors[count] = a.factors[l];
        }
        bool is_shared = l < a.count && a.monomials[l] == b.monomials[r];
        parts->monomials[count] = b.monomials[r];
        if (!add_scaled(is_shared ? a.factors[l++] : 0, b.factors[r], factor, &parts->factors[count]))
            return false;
        count += parts->factors[count] != 0;
    }
    for (; l < a.count; l++, count++) {
        parts->monomials[count] = a.monomials[l];
        parts->factors[count] = a.factors[l];
    }
    parts->count = count;
    return count <= MAX_MONOMIALS &&
           add_scaled(sum_constant(left), sum_constant(right), factor, &parts->constant);
}

static Term *merged(Terms *terms, Term *left, Term *right, Wide factor)
{
    Parts parts;
    bool fits = factor == 1    ? merge(&parts, left, right, 1)
                : factor == -1 ? merge(&parts, left, right, -1)
                               : merge(&parts, left, right, factor);
    return fits ? make_sum(terms, parts.constant, parts.monomials, parts.factors, parts.count) : NULL;
}

static Term *merged_narrow(Terms *terms, Term *left, Term *right, int factor)
{
    return merged(terms, left, right, factor);
}

/* left + factor * right, or NULL if that is too large. */
static inline Term *combine(Terms *terms, Term *left, Term *right, Wide factor)
{
    if (right == terms->no || factor == 0)
        return left;
    if (left == terms->no && factor == 1)
        return right;
    return factor > G_MININT && factor < RECENT_AND
               ? term_recall(terms, merged_narrow, left, right, (int)factor)
               : merged(terms, left, right, factor);
}

static bool differ_by_constant(const Term *left, const Term *right)
{
    bool are_alike = left->kind == TERM_SUM && right->kind == TERM_SUM && left->count == right->count;
    for (unsigned i = 0; are_alike && i < left->count; i++)
        are_alike = left->operands[i] == right->operands[i] && left->factors[i] == right->factors[i];
    return are_alike;
}

Difference term_difference(Term *left, Term *right)
{
    if (differ_by_constant(left, right)) {
        Wide distance = left->value - right->value;
        return (Difference){distance, distance, distance, 0};
    }
    Parts parts;
    if (!merge(&parts, left, right, -1))
        return (Difference){-UNBOUNDED, UNBOUNDED, 0, 1};
    Term sum;
    sum.kind = TERM_SUM;
    sum.value = parts.constant;
    sum.count = parts.count;
    sum.operands = parts.monomials;
    sum.factors = parts.factors;
    Interval interval = sum_interval(&sum, NULL);
    return (Difference){interval.low, interval.high, parts.constant, sum_divisor(&sum)};
}

static Term *or_applied(Terms *terms, Term *result, Operator op, Term *left, Term *right)
{
    return result ? result : term_apply(terms, (int)op, NULL, NULL, (Term *[]){left, right}, 2);
}

Term *term_add(Terms *terms, Term *left, Term *right)
{
    return or_applied(terms, combine(terms, left, right, 1), OP_ADD, left, right);
}

Term *term_subtract(Terms *terms, Term *left, Term *right)
{
    return or_applied(terms, combine(terms, left, right, -1), OP_SUBTRACT, left, right);
}

Term *term_scale(Terms *terms, Term *term, Wide factor)
{
    Term *result = combine(terms, terms->no, term, factor);
    return result ? result : or_applied(terms, NULL, OP_MULTIPLY, term, term_constant(terms, factor));
}

Term *term_plus(Terms *terms, Term *term, Wide constant)
{
    return term_add(terms, term, term_constant(terms, constant));
}

static Term *make_monomial(Terms *terms, Term **atoms, unsigned count)
{
    if (count <= 1)
        return count == 0 ? terms->yes : atoms[0];
    return term_intern(terms, (Term){.kind = TERM_PRODUCT, .operands = atoms, .count = count});
}

static Term *multiply_monomials(Terms *terms, const Term *left, const Term *right)
{
    Term *atoms[MAX_DEGREE];
    unsigned count = monomial_degree(left) + monomial_degree(right), l = 0, r = 0;
    if (count > MAX_DEGREE)
        return NULL;
    for (unsigned i = 0; i < count; i++) {
        bool takes_left =
            r == monomial_degree(right) ||
            (l < monomial_degree(left) && monomial_atom(left, l)->id < monomial_atom(right, r)->id);
        atoms[i] = takes_left ? monomial_atom(left, l++) : monomial_atom(right, r++);
    }
    return make_monomial(terms, atoms, count);
}

static Term *times_monomial(Terms *terms, const Term *term, Term *monomial)
{
    Term *result = combine(terms, terms->no, monomial, sum_constant(term));
    for (unsigned i = 0; i < sum_count(term) && result; i++) {
        Term *product = multiply_monomials(terms, sum_monomial(term, i), monomial);
        result = product ? combine(terms, result, product, sum_factor(term, i)) : NULL;
    }
    return result;
}

Term *term_multiply(Terms *terms, Term *left, Term *right)
{
    Term *result = combine(terms, terms->no, left, sum_constant(right));
    for (unsigned i = 0; i < sum_count(right) && result; i++) {
        Term *part = times_monomial(terms, left, sum_monomial(right, i));
        result = part ? combine(terms, result, part, sum_factor(right, i)) : NULL;
    }
    return or_applied(terms, result, OP_MULTIPLY, left, right);
}

Wide sum_divisor(const Term *term)
{
    Wide divisor = 0;
    for (unsigned i = 0; i < sum_count(term) && divisor != 1; i++)
        divisor = common_divisor(ABS(sum_factor(term, i)), divisor);
    return divisor;
}

Term *sum_divided(Terms *terms, Term *term, Wide divisor)
{
    Term *monomials[MAX_MONOMIALS];
    Wide factors[MAX_MONOMIALS];
    unsigned count = sum_count(term);
    if (divisor == 1)
        return term;
    for (unsigned i = 0; i < count; i++) {
        monomials[i] = sum_monomial(term, i);
        factors[i] = quotient_of(sum_factor(term, i), divisor);
    }
    return make_sum(terms, floor_divide(sum_constant(term), divisor), monomials, factors, count);
}

Term *monomial_quotient(Terms *terms, const Term *dividend, const Term *divisor)
{
    Term *atoms[MAX_DEGREE];
    unsigned count = 0, matched = 0;
    for (unsigned i = 0; i < monomial_degree(dividend); i++) {
        if (matched < monomial_degree(divisor) &&
            monomial_atom(dividend, i) == monomial_atom(divisor, matched))
            matched++;
        else
            atoms[count++] = monomial_atom(dividend, i);
    }
    return matched == monomial_degree(divisor) ? make_monomial(terms, atoms, count) : NULL;
}

Term *term_long_divide(Terms *terms, Term *term, Term *divisor)
{
    unsigned lead = 0;
    for (unsigned i = 1; i < sum_count(divisor); i++)
        if (monomial_degree(sum_monomial(divisor, i)) > monomial_degree(sum_monomial(divisor, lead)))
            lead = i;
    Term *quotient = terms->no;
    for (unsigned round = 0; round < MAX_MONOMIALS && sum_count(divisor) > 0; round++) {
        Term *part = NULL;
        for (unsigned i = 0; i < sum_count(term) && !part; i++) {
            if (sum_factor(term, i) % sum_factor(divisor, lead) == 0)
                part = monomial_quotient(terms, sum_monomial(term, i), sum_monomial(divisor, lead));
            if (part)
                part = term_scale(terms, part, sum_factor(term, i) / sum_factor(divisor, lead));
        }
        if (!part)
            break;
        quotient = term_add(terms, quotient, part);
        term = term_subtract(terms, term, term_multiply(terms, part, divisor));
    }
    return quotient;
}
