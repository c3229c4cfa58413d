#include "analysis/solver/purify.h"

enum { MAX_RESIDUES = 1024 };

/* Below 0, so that no leaf which the program made has one as its time. */
typedef enum { ROLE_VALUE = -5, ROLE_FLOOR, ROLE_MODULO, ROLE_QUOTIENT, ROLE_REMAINDER } Role;

Purifier purifier_new(Terms *terms)
{
    return (Purifier){terms, g_hash_table_new(NULL, NULL), g_ptr_array_new(), false};
}

void purifier_clear(Purifier *purifier)
{
    g_hash_table_unref(purifier->values);
    g_ptr_array_unref(purifier->definitions);
}

static Term *leaf_for(Terms *terms, const Term *term, Role role, Wide low, Wide high)
{
    return term_intern(terms, (Term){.kind = TERM_OPAQUE,
                                     .data = term,
                                     .value = role,
                                     .depth = term->depth,
                                     .low = low,
                                     .high = high});
}

static void define(Purifier *purifier, Term *condition)
{
    g_ptr_array_add(purifier->definitions, condition);
}

static Term *is_between(Terms *terms, Term *low, Term *value, Term *high)
{
    return term_and(terms, term_at_most(terms, low, value), term_at_most(terms, value, high));
}

static Term *is_smaller(Terms *terms, Term *rest, Term *size)
{
    return is_between(terms, term_subtract(terms, terms->yes, size), rest, term_plus(terms, size, -1));
}

/* The sum's residue, if its atoms have the digits of `number` as theirs. */
static Wide residue_at(const Term *sum, GPtrArray *atoms, unsigned number, unsigned modulus)
{
    Wide residue = sum_constant(sum) % modulus;
    for (unsigned i = 0; i < sum_count(sum); i++) {
        Wide part = sum_factor(sum, i) % modulus;
        for (unsigned j = 0; j < monomial_degree(sum_monomial(sum, i)); j++) {
            unsigned digits = number;
            for (unsigned k = 0; atoms->pdata[k] != monomial_atom(sum_monomial(sum, i), j); k++)
                digits /= modulus;
            part = part * (digits % modulus) % modulus;
        }
        residue += part;
    }
    return residue % modulus;
}

/* As `i * (i + 1)` is one of 2. */
static bool is_always_multiple(const Term *sum, const Term *divisor)
{
    if (divisor->kind != TERM_CONSTANT || divisor->value < 2 || divisor->value > MAX_RESIDUES)
        return false;
    g_autoptr(GPtrArray) atoms = polynomial_atoms(sum);
    unsigned modulus = (unsigned)divisor->value, count = 1;
    for (unsigned i = 0; i < atoms->len && count <= MAX_RESIDUES; i++)
        count *= modulus;
    for (unsigned number = 0; number < count; number++)
        if (count > MAX_RESIDUES || residue_at(sum, atoms, number, modulus) != 0)
            return false;
    return true;
}

/* C11 6.5.5p6. A program that divides by 0 is undefined, so any result will do there, and x / 0 is taken to
 * be 0. */
static void define_remainder(Purifier *purifier, Term *dividend, Term *divisor, Term *quotient, Term *rest)
{
    Terms *terms = purifier->terms;
    Term *falls = term_less(terms, divisor, terms->no), *rises = term_less(terms, terms->no, divisor);
    define(purifier, term_or(terms, term_not(terms, rises), is_smaller(terms, rest, divisor)));
    define(purifier,
           term_or(terms, term_not(terms, falls), is_smaller(terms, rest, term_scale(terms, divisor, -1))));
    define(purifier, term_or(terms, term_or(terms, rises, falls), term_equal(terms, quotient, terms->no)));
    define(purifier, term_or(terms, is_between(terms, terms->no, rest, dividend),
                             term_less(terms, dividend, terms->no)));
    define(purifier, term_or(terms, is_between(terms, dividend, rest, terms->no),
                             term_less(terms, terms->no, dividend)));
}

static Term *value_of(Purifier *purifier, Term *term);

/* A quotient and the remainder of the same division share their leaves. */
static Term *divide(Purifier *purifier, Term *term)
{
    Terms *terms = purifier->terms;
    bool is_applied = term->kind == TERM_APPLY,
         rounds_down = term->kind == TERM_FLOOR || term->kind == TERM_MODULO;
    Term *dividend = value_of(purifier, term->operands[0]),
         *divisor = is_applied ? value_of(purifier, term->operands[1]) : term_constant(terms, term->value);
    Term *division = term_apply(terms, APPLY_OTHER, NULL, NULL, (Term *[]){dividend, divisor}, 2);
    bool is_exact = is_always_multiple(dividend, divisor);
    Term *quotient = leaf_for(terms, division, rounds_down ? ROLE_FLOOR : ROLE_QUOTIENT, 0, 0),
         *rest = is_exact ? terms->no
                          : leaf_for(terms, division, rounds_down ? ROLE_MODULO : ROLE_REMAINDER, 0, 0);
    if (g_hash_table_insert(purifier->values, quotient, quotient)) {
        define(purifier,
               term_equal(terms, dividend, term_add(terms, term_multiply(terms, divisor, quotient), rest)));
        if (rounds_down)
            define(purifier, is_between(terms, terms->no, rest, term_plus(terms, divisor, -1)));
        else if (!is_exact)
            define_remainder(purifier, dividend, divisor, quotient, rest);
    }
    bool is_rest =
        is_applied ? term->value == OP_REMAINDER : term->kind == TERM_MODULO || term->kind == TERM_REMAINDER;
    return is_rest ? rest : quotient;
}

static Term *choose(Purifier *purifier, Term *term, Term *condition, Term *then, Term *otherwise)
{
    Terms *terms = purifier->terms;
    condition = purify(purifier, condition);
    then = value_of(purifier, then);
    otherwise = value_of(purifier, otherwise);
    Term *leaf = leaf_for(terms, term, ROLE_VALUE, term->low, term->high);
    define(purifier,
           term_or(terms, term_and(terms, condition, term_equal(terms, leaf, then)),
                   term_and(terms, term_not(terms, condition), term_equal(terms, leaf, otherwise))));
    Term *sides[] = {then, otherwise};
    for (size_t i = 0; i < G_N_ELEMENTS(sides) && term->kind == TERM_SELECT && term->value != 0; i++)
        define(purifier,
               term->value > 0 ? term_at_most(terms, leaf, sides[i]) : term_at_most(terms, sides[i], leaf));
    return leaf;
}

/* Of a value that does wrap around, only the direction is kept. */
static Term *wrap(Purifier *purifier, Term *term)
{
    Terms *terms = purifier->terms;
    Term *value = value_of(purifier, term->operands[0]),
         *leaf = leaf_for(terms, term, ROLE_VALUE, term->low, term->high);
    Term *is_above = term_less(terms, term_constant(terms, term->high), value),
         *is_below = term_less(terms, value, term_constant(terms, term->low));
    define(purifier, term_or(terms, is_above, term_at_most(terms, value, leaf)));
    define(purifier, term_or(terms, is_below, term_at_most(terms, leaf, value)));
    purifier->has_wraps = true;
    return leaf;
}

static Term *polynomial_of(Purifier *purifier, Term *term)
{
    Terms *terms = purifier->terms;
    bool is_sum = term->kind == TERM_SUM;
    Term *result = is_sum ? term_constant(terms, term->value) : terms->yes;
    for (unsigned i = 0; i < term->count; i++) {
        Term *part = value_of(purifier, term->operands[i]);
        result = is_sum ? term_add(terms, result, term_scale(terms, part, term->factors[i]))
                        : term_multiply(terms, result, part);
    }
    return result;
}

static Term *value_by_kind(Purifier *purifier, Term *term)
{
    Terms *terms = purifier->terms;
    if (term->kind == TERM_SUM || term->kind == TERM_PRODUCT)
        return polynomial_of(purifier, term);
    if (term_is_division(term) || (term->kind >= TERM_FLOOR && term->kind <= TERM_REMAINDER))
        return divide(purifier, term);
    if (term->kind == TERM_SELECT)
        return choose(purifier, term, term->operands[0], term->operands[1], term->operands[2]);
    if (term_is_condition(term))
        return choose(purifier, term, term, terms->yes, terms->no);
    return term->kind == TERM_WRAP ? wrap(purifier, term)
                                   : leaf_for(terms, term, ROLE_VALUE, term->low, term->high);
}

static Term *value_of(Purifier *purifier, Term *term)
{
    if (term->kind == TERM_CONSTANT || term_is_leaf(term))
        return term;
    if (!g_hash_table_contains(purifier->values, term))
        g_hash_table_insert(purifier->values, term, value_by_kind(purifier, term));
    return g_hash_table_lookup(purifier->values, term);
}

Term *purify(Purifier *purifier, Term *condition)
{
    Terms *terms = purifier->terms;
    switch (condition->kind) {
    case TERM_NOT:
        return term_not(terms, purify(purifier, condition->operands[0]));
    case TERM_AND: {
        Term *first = purify(purifier, condition->operands[0]);
        return term_and(terms, first, purify(purifier, condition->operands[1]));
    }
    case TERM_AT_LEAST_ZERO:
        return term_at_most(terms, terms->no, value_of(purifier, condition->operands[0]));
    case TERM_IS_ZERO:
        return term_equal(terms, value_of(purifier, condition->operands[0]), terms->no);
    default:
        g_assert(condition->kind != TERM_EXISTS);
        return term_less(terms, terms->no, value_of(purifier, condition));
    }
}
