#include "analysis/solver/relaxation.h"

enum { MAX_ROUNDS = 3, MAX_INEQUALITIES = 600, SPARE_VARIABLES = 16, PRODUCT_WORK = 20, SUM_WORK = 10 };

static void add_condition(Relaxation *relaxation, Term *condition, bool stays);

/* The sign of a monomial, in the form of `signs`, or 0. */
static int monomial_sign(const Relaxation *relaxation, const Term *monomial)
{
    int sign = 1, size = 2;
    for (unsigned i = 0; i < monomial_degree(monomial); i++) {
        Term *atom = monomial_atom(monomial, i);
        int own = GPOINTER_TO_INT(g_hash_table_lookup(relaxation->signs, atom));
        if (own == 0 && i + 1 < monomial_degree(monomial) && monomial_atom(monomial, i + 1) == atom) {
            own = 1; /* a square */
            i++;
        }
        sign *= (own > 0) - (own < 0);
        size = MIN(size, ABS(own));
    }
    return sign * size;
}

/* That a value has a sign in the form of `signs`. */
static Term *has_sign(Terms *terms, Term *value, int sign)
{
    return sign == 0 ? terms->yes
                     : term_inequality(terms, term_plus(terms, term_scale(terms, value, sign > 0 ? 1 : -1),
                                                        1 - ABS(sign)));
}

static unsigned variable_of(const Relaxation *relaxation, const Term *monomial)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(relaxation->variables, monomial));
}

static void add_variables(Relaxation *relaxation, const Term *sum)
{
    for (unsigned i = 0; i < sum_count(sum); i++) {
        Term *monomial = sum_monomial(sum, i);
        unsigned variable = variable_of(relaxation, monomial) ? 0 : simplex_new_variable(relaxation->simplex);
        if (variable == 0)
            continue;
        g_hash_table_insert(relaxation->variables, monomial, GUINT_TO_POINTER(variable));
        g_ptr_array_add(relaxation->monomials, monomial);
        add_condition(relaxation, system_range(relaxation->system, monomial, monomial), true);
        add_condition(relaxation,
                      has_sign(relaxation->system->terms, monomial, monomial_sign(relaxation, monomial)),
                      true);
    }
}

/* It is left out if one of its monomials has no variable. */
static void add_sum(Relaxation *relaxation, const Term *sum, int sign)
{
    Summand summands[MAX_VARIABLES];
    summands[0] = (Summand){sign * sum_constant(sum), 0};
    for (unsigned i = 0; i < sum_count(sum); i++) {
        unsigned variable = variable_of(relaxation, sum_monomial(sum, i));
        if (variable == 0)
            return;
        summands[i + 1] = (Summand){sign * sum_factor(sum, i), variable};
    }
    *relaxation->work -= SUM_WORK;
    simplex_add(relaxation->simplex, summands, sum_count(sum) + 1);
}

/* Choices are left out. */
static void add_condition(Relaxation *relaxation, Term *condition, bool stays)
{
    if (condition->kind == TERM_AND) {
        add_condition(relaxation, condition->operands[0], stays);
        add_condition(relaxation, condition->operands[1], stays);
    }
    if ((condition->kind != TERM_AT_LEAST_ZERO && condition->kind != TERM_IS_ZERO) ||
        (stays && !g_hash_table_add(relaxation->sums, condition)))
        return;
    if (stays)
        add_variables(relaxation, condition->operands[0]);
    add_sum(relaxation, condition->operands[0], 1);
    if (condition->kind == TERM_IS_ZERO)
        add_sum(relaxation, condition->operands[0], -1);
}

Relaxation relaxation_new(System *system, Simplex *simplex, long *work)
{
    Relaxation relaxation = {.system = system,
                             .simplex = simplex,
                             .work = work,
                             .variables = g_hash_table_new(NULL, NULL),
                             .monomials = g_ptr_array_new(),
                             .sums = g_hash_table_new(NULL, NULL),
                             .signs = g_hash_table_new(NULL, NULL)};
    simplex_clear(simplex);
    for (unsigned i = 0; i < system->facts->len; i++)
        add_condition(&relaxation, system->facts->pdata[i], true);
    return relaxation;
}

void relaxation_clear(Relaxation *relaxation)
{
    g_hash_table_unref(relaxation->variables);
    g_ptr_array_unref(relaxation->monomials);
    g_hash_table_unref(relaxation->sums);
    g_hash_table_unref(relaxation->signs);
}

static void add_variables_of(Relaxation *relaxation, const Term *condition)
{
    for (unsigned i = 0; condition->kind == TERM_AND && i < condition->count; i++)
        add_variables_of(relaxation, condition->operands[i]);
    if (condition->kind == TERM_AT_LEAST_ZERO || condition->kind == TERM_IS_ZERO)
        add_variables(relaxation, condition->operands[0]);
}

bool relaxation_denies(Relaxation *relaxation, Term *condition)
{
    Terms *terms = relaxation->system->terms;
    if (condition == terms->no || g_hash_table_contains(relaxation->sums, term_not(terms, condition)))
        return true;
    add_variables_of(relaxation, condition);
    unsigned size = simplex_size(relaxation->simplex);
    add_condition(relaxation, condition, false);
    bool is_denied = simplex_refutes(relaxation->simplex, relaxation->work);
    simplex_truncate(relaxation->simplex, size);
    return is_denied;
}

int relaxation_sign(Relaxation *relaxation, Term *sum)
{
    Terms *terms = relaxation->system->terms;
    return relaxation_denies(relaxation, term_less(terms, sum, terms->no))   ? 1
           : relaxation_denies(relaxation, term_less(terms, terms->no, sum)) ? -1
                                                                             : 0;
}

static int find_sign(Relaxation *relaxation, Term *atom)
{
    Terms *terms = relaxation->system->terms;
    int sign = GPOINTER_TO_INT(g_hash_table_lookup(relaxation->signs, atom));
    sign = sign != 0 ? sign : relaxation_sign(relaxation, atom);
    if (ABS(sign) == 1 && relaxation_denies(relaxation, has_sign(terms, atom, -sign)))
        sign *= 2;
    g_hash_table_insert(relaxation->signs, atom, GINT_TO_POINTER(sign));
    system_assume(relaxation->system, has_sign(terms, atom, sign));
    system_assume(relaxation->system, system_range(relaxation->system, atom, atom));
    add_condition(relaxation, has_sign(terms, atom, sign), true);
    return sign;
}

static GPtrArray *factors_of(const Relaxation *relaxation)
{
    GPtrArray *factors = g_ptr_array_new();
    for (unsigned i = 0; i < relaxation->system->facts->len; i++) {
        const Term *fact = relaxation->system->facts->pdata[i], *sum = fact->operands[0];
        for (unsigned j = 0; fact->kind != TERM_NOT && j < sum_count(sum); j++) {
            const Term *product = sum_monomial(sum, j);
            for (unsigned k = 0; product->kind == TERM_PRODUCT && k < product->count; k++)
                if (!g_ptr_array_find(factors, product->operands[k], NULL))
                    g_ptr_array_add(factors, product->operands[k]);
        }
    }
    return factors;
}

/* Facts are multiplied by what varies least, so the sign of anything else is not worth cases. */
static bool is_multiplier(const Relaxation *relaxation, const Term *atom)
{
    for (unsigned i = 0; i < relaxation->monomials->len; i++) {
        const Term *product = relaxation->monomials->pdata[i];
        unsigned count = 0, least = G_MAXUINT;
        for (unsigned j = 0; product->kind == TERM_PRODUCT && j < product->count; j++) {
            count += product->operands[j] == atom;
            least = MIN(least, product->operands[j]->depth);
        }
        if (count > 0 && (atom->depth < product->depth || atom->depth == least))
            return true;
    }
    return false;
}

Term *relaxation_find_signs(Relaxation *relaxation)
{
    g_autoptr(GPtrArray) factors = factors_of(relaxation);
    Term *open = NULL;
    for (unsigned i = 0; i < factors->len; i++) {
        Term *atom = factors->pdata[i];
        if (find_sign(relaxation, atom) == 0 && (!open || atom->depth < open->depth) &&
            is_multiplier(relaxation, atom))
            open = atom;
    }
    for (unsigned i = 0; i < relaxation->monomials->len; i++) {
        Term *monomial = relaxation->monomials->pdata[i];
        add_condition(relaxation,
                      has_sign(relaxation->system->terms, monomial, monomial_sign(relaxation, monomial)),
                      true);
    }
    return open;
}

static bool adds_no_product(const Relaxation *relaxation, const Term *left, const Term *right)
{
    for (unsigned i = 0; i < sum_count(left); i++)
        for (unsigned j = 0; j < sum_count(right); j++)
            if (!variable_of(relaxation, term_multiply(relaxation->system->terms, sum_monomial(left, i),
                                                       sum_monomial(right, j))))
                return false;
    return true;
}

/* The factor is at least 0, unless the fact is an equation. */
static void add_product(Relaxation *relaxation, const Term *fact, Term *factor)
{
    Terms *terms = relaxation->system->terms;
    if (simplex_size(relaxation->simplex) >= MAX_INEQUALITIES)
        return;
    Term *product = term_multiply(terms, fact->operands[0], factor);
    *relaxation->work -= PRODUCT_WORK;
    add_condition(relaxation,
                  fact->kind == TERM_IS_ZERO ? term_equal(terms, product, terms->no)
                                             : term_inequality(terms, product),
                  true);
}

/* Multiplies the fact so that the monomial comes up in it. Only a factor that varies no more than the rest of
 * the monomial may bring in other monomials. */
static void multiply_towards(Relaxation *relaxation, const Term *fact, const Term *monomial)
{
    Terms *terms = relaxation->system->terms;
    const Term *sum = fact->operands[0];
    for (unsigned i = 0; i < sum_count(sum); i++) {
        Term *part = sum_monomial(sum, i), *factor = monomial_quotient(terms, monomial, part);
        int sign = !factor || factor == terms->yes ? 0
                   : fact->kind == TERM_IS_ZERO    ? 1
                                                   : monomial_sign(relaxation, factor);
        bool has_room = relaxation->monomials->len + sum_count(sum) + SPARE_VARIABLES < MAX_VARIABLES;
        if (sign == 0)
            continue;
        bool is_steadier =
            factor->depth < part->depth || (factor->depth == part->depth && part->depth == sum->depth);
        if ((has_room && is_steadier) || adds_no_product(relaxation, sum, factor))
            add_product(relaxation, fact, term_scale(terms, factor, sign > 0 ? 1 : -1));
    }
}

static void multiply_pairs(Relaxation *relaxation, const GPtrArray *facts)
{
    for (unsigned i = 0; i < facts->len; i++) {
        const Term *fact = facts->pdata[i];
        for (unsigned j = i; j < facts->len; j++) {
            Term *other = ((const Term *)facts->pdata[j])->operands[0];
            *relaxation->work -= 2;
            if (adds_no_product(relaxation, fact->operands[0], other))
                add_product(relaxation, fact, other);
        }
    }
}

bool relaxation_multiply(Relaxation *relaxation)
{
    g_autoptr(GPtrArray) facts = g_ptr_array_new();
    for (unsigned i = 0; i < relaxation->system->facts->len; i++) {
        Term *fact = relaxation->system->facts->pdata[i];
        if (fact->kind != TERM_NOT && ABS(sum_constant(fact->operands[0])) < NEAR_END)
            g_ptr_array_add(facts, fact);
    }
    for (unsigned round = 0, done = 0; round < MAX_ROUNDS && done < relaxation->monomials->len; round++) {
        for (unsigned end = relaxation->monomials->len; done < end && *relaxation->work > 0; done++) {
            const Term *monomial = relaxation->monomials->pdata[done];
            for (unsigned i = 0; i < facts->len && monomial->kind == TERM_PRODUCT; i++)
                multiply_towards(relaxation, facts->pdata[i], monomial);
            *relaxation->work -= facts->len;
        }
        if (round == 0)
            multiply_pairs(relaxation, facts);
        if (simplex_refutes(relaxation->simplex, relaxation->work))
            return true;
    }
    return false;
}
