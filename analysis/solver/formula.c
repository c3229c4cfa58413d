#include "analysis/solver/formula.h"

#include "analysis/solver/isl_encoding.h"

enum { MAX_SIZE = 8000 };

/* The number of columns, if it has none. */
static unsigned column_of(const Problem *problem, const Term *atom)
{
    unsigned column = 1;
    while (column < problem->columns && problem->atoms[column] != atom)
        column++;
    return column;
}

/* Unknowns come in the order that isl_encoding.h gives them. */
static void collect_atoms(Problem *problem, Term *term, bool is_number, unsigned visit)
{
    bool is_new = term->visit != visit;
    bool needs_column = term_is_condition(term)
                            ? is_number && column_of(problem, term) == problem->columns
                            : is_new && term->kind != TERM_CONSTANT && term->kind != TERM_SUM;
    term->visit = visit;
    problem->has_failed |= needs_column && problem->columns == MAX_COLUMNS;
    if (needs_column && !problem->has_failed)
        problem->atoms[problem->columns++] = term;
    bool is_logic = term->kind == TERM_NOT || term->kind == TERM_AND || term->kind == TERM_EXISTS;
    for (unsigned i = 0; is_new && i < term->count && !term_is_unknown(term) && !problem->has_failed; i++)
        collect_atoms(problem, term->operands[i], !is_logic && !(term->kind == TERM_SELECT && i == 0), visit);
}

int64_t *new_factors(Problem *problem)
{
    return ARENA_NEW(problem->arena, int64_t, problem->columns);
}

static const Formula *formula_new(Problem *problem, Formula formula)
{
    problem->has_failed |= ++problem->size > MAX_SIZE;
    return arena_copy(problem->arena, &formula, sizeof formula);
}

const Formula *formula_of(Problem *problem, const int64_t *factors, bool is_equation)
{
    return formula_new(problem, (Formula){FORMULA_CONSTRAINT, {factors, is_equation}, NULL, NULL});
}

const Formula *formula_join(Problem *problem, FormulaKind kind, const Formula *left, const Formula *right)
{
    return left && right ? formula_new(problem, (Formula){.kind = kind, .left = left, .right = right})
           : left        ? left
                         : right;
}

const Formula *column_bound(Problem *problem, unsigned column, int sign, int64_t end)
{
    int64_t *factors = new_factors(problem);
    factors[0] = -sign * end;
    factors[column] = sign;
    return formula_of(problem, factors, false);
}

static void add_to(Problem *problem, int64_t *sum, Wide factor, Wide value)
{
    problem->has_failed |= factor != (int64_t)factor || value != (int64_t)value ||
                           !add_times(sum, (int64_t)factor, (int64_t)value);
}

static void define(Problem *problem, unsigned column);

/* What a column's quotient is multiplied by, in the rest of its division. */
static Wide modulus_of(const Term *atom)
{
    return atom->kind == TERM_WRAP ? atom->high - atom->low + 1 : atom->value;
}

/* Its column holds its value, and no quotient. */
static bool is_wide_wrap(const Term *atom)
{
    return atom->kind == TERM_WRAP && atom->type->size >= (int64_t)sizeof(int64_t);
}

static void add_term(Problem *problem, int64_t *factors, const Term *term, int64_t factor)
{
    add_to(problem, &factors[0], factor, sum_constant(term));
    for (unsigned i = 0; i < sum_count(term) && !problem->has_failed; i++) {
        const Term *atom = sum_monomial(term, i);
        int64_t scaled = 0;
        unsigned column = column_of(problem, atom);
        add_to(problem, &scaled, factor, sum_factor(term, i));
        problem->has_failed |= column == problem->columns;
        if (problem->has_failed)
            return;
        define(problem, column);
        bool is_rest = atom->kind == TERM_MODULO || atom->kind == TERM_REMAINDER ||
                       (atom->kind == TERM_WRAP && !is_wide_wrap(atom));
        add_to(problem, &factors[column], scaled, is_rest ? -modulus_of(atom) : 1);
        if (is_rest)
            add_term(problem, factors, atom->operands[0], scaled);
    }
}

/* sign * (term - factor * x[column] - end) >= 0, or with no sign, that it is 0. */
static const Formula *compared(Problem *problem, const Term *term, unsigned column, Wide factor, int sign,
                               Wide end)
{
    int64_t *factors = new_factors(problem), own = sign < 0 ? -1 : 1;
    add_term(problem, factors, term, own);
    add_to(problem, &factors[column], -own, factor);
    add_to(problem, &factors[0], -own, end);
    return formula_of(problem, factors, sign == 0);
}

static const Formula *sign_test(Problem *problem, const Term *term, int sign, Wide end)
{
    return compared(problem, term, 0, 0, sign, end);
}

static const Formula *translate(Problem *problem, const Term *condition, bool holds);

/* The bound columns are held to their intervals. A far end is brought nearer, which only denies less. */
static const Formula *denial_of(Problem *problem, const Term *exists)
{
    const Formula *body = translate(problem, exists->operands[0], true),
                  *negation = translate(problem, exists->operands[0], false);
    for (unsigned column = 1; column < problem->columns; column++) {
        const Term *atom = problem->atoms[column];
        if (!(problem->bound >> column & 1) || !term_mentions(problem->terms, (Term *)exists, atom))
            continue;
        problem->has_failed |=
            !term_is_unknown(atom) || atom->low > FARTHEST_END || atom->high < -FARTHEST_END;
        int64_t low = (int64_t)CLAMP(atom->low, -FARTHEST_END, FARTHEST_END),
                high = (int64_t)CLAMP(atom->high, -FARTHEST_END, FARTHEST_END);
        body = formula_join(problem, FORMULA_BOTH, body,
                            formula_join(problem, FORMULA_BOTH, column_bound(problem, column, 1, low),
                                         column_bound(problem, column, -1, high)));
        negation =
            formula_join(problem, FORMULA_EITHER, negation,
                         formula_join(problem, FORMULA_EITHER, column_bound(problem, column, -1, low - 1),
                                      column_bound(problem, column, 1, high + 1)));
    }
    return formula_join(problem, FORMULA_NOWHERE, body, negation);
}

static const Formula *translate(Problem *problem, const Term *condition, bool holds)
{
    const Term *operand = term_is_condition(condition) ? condition->operands[0] : condition;
    problem->has_failed |= condition->kind == TERM_EXISTS && holds;
    if (problem->has_failed)
        return NULL;
    switch (condition->kind) {
    case TERM_NOT:
        return translate(problem, operand, !holds);
    case TERM_AND: {
        const Formula *first = translate(problem, operand, holds);
        return formula_join(problem, holds ? FORMULA_BOTH : FORMULA_EITHER, first,
                            translate(problem, condition->operands[1], holds));
    }
    case TERM_AT_LEAST_ZERO:
        return sign_test(problem, operand, holds ? 1 : -1, holds ? 0 : -1);
    case TERM_IS_ZERO: {
        const Formula *first = sign_test(problem, operand, holds ? 0 : 1, !holds);
        return holds ? first
                     : formula_join(problem, FORMULA_EITHER, first, sign_test(problem, operand, -1, -1));
    }
    case TERM_EXISTS:
        return denial_of(problem, condition);
    default:
        return sign_test(problem, condition, holds ? 1 : -1, holds);
    }
}

/* The rest of the column's division lies from `low` on, within one modulus. */
static const Formula *rest_from(Problem *problem, unsigned column, Wide low)
{
    const Term *atom = problem->atoms[column];
    Wide modulus = modulus_of(atom);
    const Formula *above = compared(problem, atom->operands[0], column, modulus, 1, low);
    return formula_join(problem, FORMULA_BOTH, above,
                        compared(problem, atom->operands[0], column, modulus, -1, low + modulus - 1));
}

/* One side of a choice, of a condition that serves as a number, or of C's division, which rounds towards 0.
 */
static const Formula *case_of(Problem *problem, unsigned column, bool is_first)
{
    const Term *atom = problem->atoms[column];
    if (term_is_condition(atom))
        return formula_join(problem, FORMULA_BOTH, translate(problem, atom, is_first),
                            compared(problem, problem->terms->no, column, 1, 0, -(Wide)is_first));
    bool is_choice = atom->kind == TERM_SELECT;
    const Formula *when = is_choice
                              ? translate(problem, atom->operands[0], is_first)
                              : sign_test(problem, atom->operands[0], is_first ? 1 : -1, is_first ? 0 : -1);
    return formula_join(problem, FORMULA_BOTH, when,
                        is_choice ? compared(problem, atom->operands[is_first ? 1 : 2], column, 1, 0, 0)
                                  : rest_from(problem, column, is_first ? 0 : 1 - atom->value));
}

static const Formula *wide_wrap_of(Problem *problem, unsigned column)
{
    const Term *atom = problem->atoms[column], *value = atom->operands[0];
    const Formula *cases = compared(problem, value, column, 1, 0, 0);
    problem->has_wide_wraps = true;
    if (problem->may_wrap_widely && value->low < atom->low)
        cases = formula_join(problem, FORMULA_EITHER, cases,
                             sign_test(problem, value, -1, atom->low == 0 ? -1 : -FARTHEST_END));
    if (problem->may_wrap_widely && value->high > atom->high)
        cases = formula_join(problem, FORMULA_EITHER, cases, sign_test(problem, value, 1, FARTHEST_END));
    return formula_join(problem, FORMULA_BOTH, atom->low == 0 ? column_bound(problem, column, 1, 0) : NULL,
                        cases);
}

/* A definition holds wherever its column is used, under a negation too. */
static void define(Problem *problem, unsigned column)
{
    const Term *atom = problem->atoms[column];
    if (term_is_unknown(atom) || (problem->defined >> column & 1))
        return;
    problem->defined |= (uint64_t)1 << column;
    bool has_cases = term_is_condition(atom) || atom->kind == TERM_SELECT || atom->kind == TERM_QUOTIENT ||
                     atom->kind == TERM_REMAINDER;
    const Formula *definition = is_wide_wrap(atom) ? wide_wrap_of(problem, column)
                                : has_cases
                                    ? case_of(problem, column, true)
                                    : rest_from(problem, column, atom->kind == TERM_WRAP ? atom->low : 0);
    if (has_cases)
        definition = formula_join(problem, FORMULA_EITHER, definition, case_of(problem, column, false));
    problem->whole = formula_join(problem, FORMULA_BOTH, problem->whole, definition);
}

bool problem_state(Problem *problem, Arena *arena, Terms *terms, const GPtrArray *parts, bool may_wrap_widely)
{
    *problem = (Problem){.arena = arena, .terms = terms, .columns = 1, .may_wrap_widely = may_wrap_widely};
    terms->visit++;
    for (unsigned i = 0; i < parts->len; i++)
        collect_atoms(problem, parts->pdata[i], false, terms->visit);
    for (unsigned column = 1; column < problem->columns; column++)
        problem->bound |= (uint64_t)problem->atoms[column]->is_bound << column;
    for (unsigned i = 0; i < parts->len; i++) {
        const Formula *part = translate(problem, parts->pdata[i], true);
        problem->whole = formula_join(problem, FORMULA_BOTH, problem->whole, part);
    }
    return !problem->has_failed;
}
