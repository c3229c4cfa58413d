/* The constraints that must hold are solved first. Only a choice, an interval or a denial that the solution
 * breaks is then taken in, and the search goes on from there. */
#include "analysis/solver/case_split.h"

#include "analysis/solver/formula.h"
#include "analysis/solver/isl_encoding.h"

#include <string.h>

enum { MAX_CONSTRAINTS = 256, MAX_PENDING = 256, MAX_SYSTEMS = 500, NEAR_END = 1 << 16 };

typedef struct {
    Constraint constraints[MAX_CONSTRAINTS];
    const Formula *pending[MAX_PENDING];
    unsigned count, pending_count;
    bool is_full;
    bool is_inner; /* it seeks values of the bound columns */
    int64_t point[MAX_COLUMNS];
} Search;

struct CaseSplit {
    Terms *terms;
    Arena *arena;
    Tableau *tableau;
    Problem problem;
    Search outer, inner;
    unsigned systems_left;
    long solved;
};

CaseSplit *case_split_new(Terms *terms)
{
    CaseSplit *split = g_new(CaseSplit, 1);
    split->terms = terms;
    split->arena = arena_new();
    split->tableau = tableau_new();
    return split;
}

void case_split_free(CaseSplit *split)
{
    arena_free(split->arena);
    tableau_free(split->tableau);
    g_free(split);
}

static void assume(Search *search, const Formula *formula)
{
    search->is_full |= search->count == MAX_CONSTRAINTS || search->pending_count == MAX_PENDING;
    if (!formula || search->is_full)
        return;
    if (formula->kind == FORMULA_BOTH) {
        assume(search, formula->left);
        assume(search, formula->right);
    } else if (formula->kind == FORMULA_CONSTRAINT) {
        search->constraints[search->count++] = formula->constraint;
    } else {
        search->pending[search->pending_count++] = formula;
    }
}

/* A denial inside a choice counts as broken, so that it is looked at in its own branch. */
static bool holds_at(Problem *problem, const Formula *formula, const int64_t *point)
{
    if (formula->kind == FORMULA_BOTH)
        return holds_at(problem, formula->left, point) && holds_at(problem, formula->right, point);
    if (formula->kind != FORMULA_CONSTRAINT)
        return formula->kind == FORMULA_EITHER &&
               (holds_at(problem, formula->left, point) || holds_at(problem, formula->right, point));
    int64_t sum = 0;
    for (unsigned i = 0; i < problem->columns; i++)
        problem->has_failed |= !add_times(&sum, formula->constraint.factors[i], point[i]);
    return formula->constraint.is_equation ? sum == 0 : sum >= 0;
}

/* Each of the `replaced` columns becomes the sum of a set of columns and a constant. */
typedef struct {
    uint64_t replaced;
    uint64_t sources[MAX_COLUMNS];
    int64_t shifts[MAX_COLUMNS];
} Replacement;

static const Formula *instance_of(Problem *problem, const Formula *formula, const Replacement *replacement)
{
    problem->has_failed |= formula->kind == FORMULA_NOWHERE;
    if (formula->kind != FORMULA_CONSTRAINT)
        return formula_join(problem, formula->kind, instance_of(problem, formula->left, replacement),
                            instance_of(problem, formula->right, replacement));
    int64_t *factors = new_factors(problem);
    for (unsigned i = 0; i < problem->columns; i++) {
        int64_t factor = formula->constraint.factors[i];
        bool is_replaced = replacement->replaced >> i & 1;
        for (uint64_t rest = is_replaced ? replacement->sources[i] : (uint64_t)1 << i; rest && factor != 0;
             rest &= rest - 1)
            problem->has_failed |= !add_times(&factors[__builtin_ctzll(rest)], factor, 1);
        if (factor != 0 && is_replaced)
            problem->has_failed |= !add_times(&factors[0], factor, replacement->shifts[i]);
    }
    return formula_of(problem, factors, formula->constraint.is_equation);
}

/* The free columns that some equation sets against the bound one, as `a[i + j]` does that is read where
 * `a[k]` was written. */
static uint64_t partners_of(const Problem *problem, const Formula *formula, unsigned column)
{
    uint64_t partners = formula->kind == FORMULA_BOTH ? partners_of(problem, formula->left, column) : 0;
    if (formula->kind == FORMULA_BOTH)
        return partners ? partners : partners_of(problem, formula->right, column);
    const int64_t *factors = formula->constraint.factors;
    for (unsigned i = 1; formula->constraint.is_equation && factors[column] != 0 && i < problem->columns; i++)
        partners |= (uint64_t)(factors[i] == -factors[column]) << i;
    return partners & ~problem->bound;
}

static Answer search_on(CaseSplit *split, Search *search);

/* Whether some values of the bound columns break the denial at the point. If so, `lesson` is that these
 * values, taken as functions of the free columns, do not make its body true: it follows from the denial,
 * whatever the functions are. */
static Answer breaks_denial(CaseSplit *split, const Formula *denial, const Formula **lesson)
{
    Problem *problem = &split->problem;
    Search *inner = &split->inner;
    const int64_t *point = split->outer.point;
    Replacement replacement = {.replaced = ~problem->bound & ~(uint64_t)1};
    memcpy(replacement.shifts, point, problem->columns * sizeof *point);
    inner->count = inner->pending_count = 0;
    inner->is_full = false;
    inner->is_inner = true;
    assume(inner, instance_of(problem, denial->left, &replacement));
    Answer answer = search_on(split, inner);
    replacement.replaced = problem->bound;
    for (unsigned i = 1; answer == ANSWER_YES && i < problem->columns; i++) {
        replacement.sources[i] = problem->bound >> i & 1 ? partners_of(problem, denial->left, i) : 0;
        replacement.shifts[i] = inner->point[i];
        for (uint64_t rest = replacement.sources[i]; rest; rest &= rest - 1)
            problem->has_failed |= !add_times(&replacement.shifts[i], -1, point[__builtin_ctzll(rest)]);
    }
    *lesson = answer == ANSWER_YES ? instance_of(problem, denial->right, &replacement) : NULL;
    return answer;
}

static const Formula *broken_interval(Problem *problem, const int64_t *point)
{
    for (unsigned i = 1; i < problem->columns; i++) {
        const Term *atom = problem->atoms[i];
        if (!term_is_unknown(atom) || (point[i] >= atom->low && point[i] <= atom->high))
            continue;
        Wide end = point[i] < atom->low ? atom->low : atom->high;
        problem->has_failed |= ABS(end) > FARTHEST_END;
        return column_bound(problem, i, point[i] < atom->low ? 1 : -1,
                            (int64_t)CLAMP(end, -FARTHEST_END, FARTHEST_END));
    }
    return NULL;
}

static Answer search_with(CaseSplit *split, Search *search, const Formula *formula)
{
    unsigned count = search->count, pending_count = search->pending_count;
    assume(search, formula);
    Answer answer = search_on(split, search);
    search->count = count;
    search->pending_count = pending_count;
    return answer;
}

static Answer search_cases(CaseSplit *split, Search *search, const Formula *formula)
{
    if (formula->kind != FORMULA_EITHER)
        return search_with(split, search, formula);
    Answer answer = search_cases(split, search, formula->left);
    return answer == ANSWER_NO ? search_cases(split, search, formula->right) : answer;
}

/* Far out, a denial may say less than it should. */
static Answer check_denials(CaseSplit *split, Search *search)
{
    Problem *problem = &split->problem;
    for (unsigned i = search->pending_count; i-- > 0;) {
        const Formula *denial = search->pending[i], *lesson = NULL;
        if (!denial || denial->kind != FORMULA_NOWHERE)
            continue;
        for (unsigned j = 1; j < problem->columns; j++)
            problem->has_failed |= ABS(search->point[j]) > FARTHEST_END / 2;
        Answer answer = search->is_inner ? ANSWER_UNSURE : breaks_denial(split, denial, &lesson);
        if (answer != ANSWER_NO)
            return answer == ANSWER_YES ? search_cases(split, search, lesson) : ANSWER_UNSURE;
    }
    return problem->has_failed ? ANSWER_UNSURE : ANSWER_YES;
}

static Answer search_on(CaseSplit *split, Search *search)
{
    Problem *problem = &split->problem;
    if (problem->has_failed || search->is_full || split->systems_left == 0)
        return ANSWER_UNSURE;
    split->systems_left--;
    split->solved++;
    Answer answer = solve_constraints(split->tableau, search->constraints, search->count, problem->columns,
                                      search->point);
    if (answer != ANSWER_YES)
        return answer;
    const Formula *interval = search->is_inner ? NULL : broken_interval(problem, search->point);
    if (interval)
        return search_with(split, search, interval);
    for (unsigned i = 0; i < search->pending_count; i++) {
        const Formula *choice = search->pending[i];
        if (!choice || choice->kind != FORMULA_EITHER || holds_at(problem, choice, search->point))
            continue;
        search->pending[i] = NULL;
        answer = search_cases(split, search, choice);
        search->pending[i] = choice;
        return answer;
    }
    return check_denials(split, search);
}

static Answer ask(CaseSplit *split, const Formula *formula)
{
    split->systems_left = MAX_SYSTEMS;
    split->problem.size = 0;
    return search_with(split, &split->outer, formula);
}

/* Halves the range in which the best value lies. `solution` is one that meets all that is fixed so far. */
static bool fix_column(CaseSplit *split, unsigned column, int64_t *solution)
{
    Problem *problem = &split->problem;
    Search *search = &split->outer;
    Answer answer = solution[column] >= 0 ? ANSWER_NO : ask(split, column_bound(problem, column, 1, 0));
    if (answer == ANSWER_YES)
        memcpy(solution, search->point, sizeof search->point);
    int sign = solution[column] >= 0 ? 1 : -1;
    assume(search, column_bound(problem, column, sign, 0));
    for (int64_t low = sign < 0, step = 0; answer != ANSWER_UNSURE && low < sign * solution[column]; step++) {
        int64_t high = sign * solution[column] - 1, middle = step == 0 ? high : low + (high - low) / 2;
        answer = ask(split, column_bound(problem, column, -sign, sign * middle));
        if (answer == ANSWER_YES)
            memcpy(solution, search->point, sizeof search->point);
        else
            low = middle + 1;
    }
    assume(search, column_bound(problem, column, -sign, solution[column]));
    assume(search, column_bound(problem, column, sign, solution[column]));
    return answer != ANSWER_UNSURE;
}

static Answer find_example(CaseSplit *split, GHashTable *values)
{
    const Problem *problem = &split->problem;
    int64_t solution[MAX_COLUMNS];
    memcpy(solution, split->outer.point, sizeof solution);
    for (unsigned i = 1; i < problem->columns; i++)
        if (term_is_unknown(problem->atoms[i]) && !fix_column(split, i, solution))
            return ANSWER_UNSURE;
    for (unsigned i = 1; i < problem->columns; i++)
        if (term_is_unknown(problem->atoms[i]))
            g_hash_table_insert(values, problem->atoms[i], term_constant(split->terms, solution[i]));
    return ANSWER_YES;
}

static Answer solve(CaseSplit *split, const GPtrArray *parts, bool may_wrap_widely)
{
    Problem *problem = &split->problem;
    Search *search = &split->outer;
    arena_empty(split->arena);
    if (!problem_state(problem, split->arena, split->terms, parts, may_wrap_widely))
        return ANSWER_UNSURE;
    search->count = search->pending_count = 0;
    search->is_full = search->is_inner = false;
    assume(search, problem->whole);
    for (unsigned i = 1; i < problem->columns; i++) {
        const Term *atom = problem->atoms[i];
        if (term_is_unknown(atom) && ABS(atom->low) < NEAR_END)
            assume(search, column_bound(problem, i, 1, (int64_t)atom->low));
        if (term_is_unknown(atom) && ABS(atom->high) < NEAR_END)
            assume(search, column_bound(problem, i, -1, (int64_t)atom->high));
    }
    return ask(split, NULL);
}

Answer case_split_solve(CaseSplit *split, const GPtrArray *parts, GHashTable *values, long *work)
{
    split->solved = 0;
    Answer answer = solve(split, parts, false);
    if (answer == ANSWER_NO && split->problem.has_wide_wraps && solve(split, parts, true) != ANSWER_NO)
        return ANSWER_UNSURE;
    answer = answer == ANSWER_YES && values ? find_example(split, values) : answer;
    *work -= answer == ANSWER_UNSURE ? 0 : split->solved;
    return answer;
}
