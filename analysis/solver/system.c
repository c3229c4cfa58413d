#include "analysis/solver/system.h"

enum { SUBSTITUTION_WORK = 30 };

System system_new(Terms *terms, bool has_wraps)
{
    return (System){terms, g_ptr_array_new(), g_ptr_array_new(), has_wraps, false};
}

System system_copy(const System *system)
{
    System copy = *system;
    copy.facts = g_ptr_array_copy(system->facts, NULL, NULL);
    copy.definitions = g_ptr_array_copy(system->definitions, NULL, NULL);
    return copy;
}

void system_clear(System *system)
{
    g_ptr_array_unref(system->facts);
    g_ptr_array_unref(system->definitions);
}

static bool add_once(GPtrArray *list, Term *fact)
{
    if (g_ptr_array_find(list, fact, NULL))
        return false;
    g_ptr_array_add(list, fact);
    return true;
}

static bool are_opposite(const Term *left, const Term *right)
{
    bool are = sum_count(left) == sum_count(right) && sum_constant(left) == -sum_constant(right);
    for (unsigned i = 0; are && i < sum_count(left); i++)
        are = sum_monomial(left, i) == sum_monomial(right, i) && sum_factor(left, i) == -sum_factor(right, i);
    return are;
}

/* Two opposite inequalities make an equation. */
static bool add_inequality(System *system, Term *inequality, GPtrArray *equations)
{
    Term *sum = inequality->operands[0];
    for (unsigned i = 0; i < system->facts->len; i++) {
        const Term *fact = system->facts->pdata[i];
        bool is_opposite = fact->kind != TERM_NOT && are_opposite(fact->operands[0], sum);
        if (fact == inequality || (fact->kind == TERM_IS_ZERO && (is_opposite || fact->operands[0] == sum)))
            return false;
        Term *equation = is_opposite ? term_equal(system->terms, sum, system->terms->no) : NULL;
        if (equation && equation->kind == TERM_IS_ZERO) {
            g_ptr_array_remove_index(system->facts, i);
            return add_once(equations, equation);
        }
    }
    g_ptr_array_add(system->facts, inequality);
    return true;
}

static bool add(System *system, Term *condition, GPtrArray *equations)
{
    switch (condition->kind) {
    case TERM_AND: {
        bool is_new = add(system, condition->operands[0], equations);
        return add(system, condition->operands[1], equations) || is_new;
    }
    case TERM_AT_LEAST_ZERO:
        return add_inequality(system, condition, equations);
    case TERM_IS_ZERO:
        return add_once(equations, condition);
    case TERM_NOT:
        return add_once(system->facts, condition);
    default:
        system->is_false |= condition == system->terms->no;
        return system->is_false;
    }
}

bool system_assume(System *system, Term *condition)
{
    return add(system, condition, system->facts);
}

bool system_define(System *system, Term *condition)
{
    return add(system, condition, system->definitions);
}

Term *system_range(const System *system, const Term *atom, Term *value)
{
    Terms *terms = system->terms;
    Wide limit = system->has_wraps && atom->kind != TERM_PRODUCT ? UNBOUNDED : NEAR_END;
    Term *above =
        ABS(atom->low) < limit ? term_inequality(terms, term_plus(terms, value, -atom->low)) : terms->yes;
    return ABS(atom->high) < limit
               ? term_and(
                     terms, above,
                     term_inequality(terms, term_subtract(terms, term_constant(terms, atom->high), value)))
               : above;
}

GPtrArray *choice_cases(Terms *terms, Term *choice)
{
    Term *denied = choice->operands[0];
    if (denied->kind == TERM_IS_ZERO) {
        GPtrArray *sides = g_ptr_array_new();
        g_ptr_array_add(sides, term_less(terms, terms->no, denied->operands[0]));
        g_ptr_array_add(sides, term_less(terms, denied->operands[0], terms->no));
        return sides;
    }
    GPtrArray *cases = term_conjuncts(denied);
    for (unsigned i = 0; i < cases->len; i++)
        cases->pdata[i] = term_not(terms, cases->pdata[i]);
    return cases;
}

/* What the sum's being 0 makes of one of its leaves, whose factor is 1 or -1. */
static Term *solved_for(Terms *terms, Term *sum, unsigned at)
{
    return term_subtract(terms, sum_monomial(sum, at), term_scale(terms, sum, sum_factor(sum, at)));
}

/* The equations should stay short, as their form shows the strides; after that, the products should. */
static unsigned cost_of(const System *system, Term *leaf, Term *value)
{
    unsigned length = 0;
    bool is_factor = false;
    for (unsigned i = 0; i < system->facts->len; i++) {
        const Term *fact = system->facts->pdata[i];
        if (fact->kind == TERM_IS_ZERO)
            length += sum_count(term_replace(system->terms, fact->operands[0], leaf, value));
        is_factor |= fact->kind != TERM_NOT && is_factor_in(fact->operands[0], leaf);
    }
    return 2 * length + is_factor;
}

/* A leaf never stands for what varies more than it does. The sum's count, if there is none to solve for. */
static unsigned choose_leaf(const System *system, Term *sum)
{
    unsigned best = sum_count(sum), least = G_MAXUINT;
    for (unsigned i = 0; i < sum_count(sum); i++) {
        Term *leaf = sum_monomial(sum, i);
        if (!term_is_leaf(leaf) || ABS(sum_factor(sum, i)) != 1 || leaf->depth < sum->depth ||
            is_factor_in(sum, leaf))
            continue;
        unsigned cost = cost_of(system, leaf, solved_for(system->terms, sum, i));
        best = cost < least ? i : best;
        least = MIN(least, cost);
    }
    return best;
}

static void replace_leaf(System *system, Term *leaf, Term *value)
{
    g_auto(System) old = *system;
    system->facts = g_ptr_array_new();
    system->definitions = g_ptr_array_new();
    for (unsigned i = 0; i < old.facts->len; i++) {
        Term *fact = old.facts->pdata[i];
        (fact->kind == TERM_NOT ? system_define : system_assume)(system,
                                                                 term_replace(old.terms, fact, leaf, value));
    }
    for (unsigned i = 0; i < old.definitions->len; i++)
        system_define(system, term_replace(old.terms, old.definitions->pdata[i], leaf, value));
    system_assume(system, system_range(system, leaf, value));
}

static bool solve(System *system, Term *equation)
{
    Term *sum = equation->operands[0];
    unsigned at = choose_leaf(system, sum);
    if (at < sum_count(sum))
        replace_leaf(system, sum_monomial(sum, at), solved_for(system->terms, sum, at));
    return at < sum_count(sum);
}

static bool solve_next(System *system)
{
    while (system->definitions->len > 0) {
        Term *equation = g_ptr_array_steal_index(system->definitions, 0);
        if (solve(system, equation))
            return true;
        system_assume(system, equation);
    }
    for (unsigned i = 0; i < system->facts->len; i++) {
        Term *fact = system->facts->pdata[i];
        if (fact->kind == TERM_IS_ZERO && polynomial_degree(fact->operands[0]) == 1 && solve(system, fact))
            return true;
    }
    return false;
}

void system_substitute(System *system, long *work)
{
    while (!system->is_false && *work > 0 && solve_next(system))
        *work -= (long)SUBSTITUTION_WORK * system->facts->len;
}
