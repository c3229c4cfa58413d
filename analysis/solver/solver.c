#include "analysis/solver/solver.h"

#include "analysis/solver/case_split.h"
#include "analysis/solver/confirm.h"
#include "analysis/solver/isl_encoding.h"
#include "analysis/solver/nonlinear.h"

#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/ilp.h>
#include <isl/options.h>
#include <isl/val.h>
#include <stdlib.h>
#include <string.h>

/* isl's own quota does not bound its time, so the size of each problem is capped too. */
enum {
    MAX_OPERATIONS = 100000,
    FAILURE_WORK = 10000,
    UNSURE_WORK = 300,
    MAX_PIECES = 64,
    MAX_CASES = 96,
    MAX_CONDITION_BYTES = 160
};

enum { EVERYDAY_SIZE = 1 << 20 };

/* In inequalities that are looked at: for one question, and for all until the allowance is renewed. */
enum { QUESTION_WORK = 4000000, NONLINEAR_WORK = 16000000 };

enum { MAX_SEARCHES = 6 };

struct Solver {
    Terms *terms;
    isl_ctx *context; /* NULL until it is needed */
    CaseSplit *split;
    Simplex *simplex; /* NULL until it is needed */
    long work, nonlinear_work;
    unsigned searches;
    bool confirms;
};

Solver *solver_new(Terms *terms)
{
    Solver *solver = g_new0(Solver, 1);
    solver->terms = terms;
    solver->split = case_split_new(terms);
    solver->confirms = g_strcmp0(g_getenv("LOOPJURY_CONFIRM"), "1") == 0;
    return solver;
}

void solver_free(Solver *solver)
{
    case_split_free(solver->split);
    if (solver->simplex)
        simplex_free(solver->simplex);
    if (solver->context)
        isl_ctx_free(solver->context);
    g_free(solver);
}

long solver_allow(Solver *solver, long work)
{
    long left = solver->work;
    solver->work = work;
    return left;
}

bool solver_is_spent(const Solver *solver)
{
    return solver->work <= 0;
}

/* isl answers -1 for an error, which C would take for true. */
static bool is_empty(__isl_keep isl_set *set)
{
    return isl_set_is_empty(set) == isl_bool_true;
}

static bool is_inhabited(__isl_keep isl_set *set)
{
    return isl_set_is_empty(set) == isl_bool_false;
}

static Encoding *begin(Solver *solver, Term *const *conditions, unsigned count)
{
    if (!solver->context) {
        solver->context = isl_ctx_alloc();
        isl_options_set_on_error(solver->context, ISL_ON_ERROR_CONTINUE);
        isl_ctx_set_max_operations(solver->context, MAX_OPERATIONS);
    }
    isl_ctx_reset_operations(solver->context);
    isl_ctx_reset_error(solver->context);
    return solver_is_spent(solver) ? NULL : encoding_new(solver->context, solver->terms, conditions, count);
}

static bool is_negated_exists(const Term *part)
{
    return part->kind == TERM_NOT && part->operands[0]->kind == TERM_EXISTS;
}

static unsigned cost(const Term *part)
{
    return is_negated_exists(part) ? MAX_PIECES : part->pieces;
}

static int compare_costs(const void *left, const void *right)
{
    unsigned a = cost(*(Term *const *)left), b = cost(*(Term *const *)right);
    return (a > b) - (a < b);
}

/* The conjuncts that are simple enough to be worth encoding, simplest first. */
static GPtrArray *simple_conjuncts(Term *condition)
{
    GPtrArray *parts = term_conjuncts(condition);
    for (unsigned i = parts->len; i-- > 0;)
        if (((Term *)parts->pdata[i])->pieces > MAX_PIECES)
            g_ptr_array_remove_index(parts, i);
    g_ptr_array_sort(parts, compare_costs);
    return parts;
}

static isl_stat add_weight(__isl_take isl_basic_set *part, void *sum)
{
    long divisions = MAX(isl_basic_set_dim(part, isl_dim_div), 0);
    *(long *)sum += 1 + divisions * divisions;
    isl_basic_set_free(part);
    return isl_stat_ok;
}

/* Roughly what it costs to work with a set. */
static long weight(__isl_keep isl_set *set)
{
    long sum = 0;
    isl_set_foreach_basic_set(set, add_weight, &sum);
    return sum;
}

/* A superset of where all parts hold: it stops at the part that makes it too complex. */
static __isl_give isl_set *intersect_all(Solver *solver, Encoding *encoding, const GPtrArray *parts)
{
    isl_set *set = encode_ranges(encoding);
    for (unsigned i = 0; i < parts->len; i++) {
        Term *part = parts->pdata[i];
        if (solver_is_spent(solver) || (cost(part) > 1 && is_empty(set)))
            break;
        isl_set *next =
            is_negated_exists(part)
                ? isl_set_subtract(isl_set_copy(set), encode_condition(encoding, part->operands[0]))
                : isl_set_intersect(isl_set_copy(set), encode_condition(encoding, part));
        isl_size cases = isl_set_n_basic_set(next);
        solver->work -= cases < 0 ? FAILURE_WORK : weight(next) * cost(part);
        if (cases < 0 || cases > MAX_CASES) {
            isl_set_free(next);
            break;
        }
        isl_set_free(set);
        set = next;
    }
    return set;
}

static bool isl_says_never(Solver *solver, const GPtrArray *parts)
{
    g_autoptr(Encoding) encoding = begin(solver, (Term **)parts->pdata, parts->len);
    isl_set *set = encoding ? intersect_all(solver, encoding, parts) : NULL;
    bool is_never = set && is_empty(set);
    if (isl_ctx_last_error(solver->context) == isl_error_quota)
        solver->work -= FAILURE_WORK;
    isl_set_free(set);
    return is_never;
}

static Answer ask_shortcut(Solver *solver, const GPtrArray *parts, GHashTable *values)
{
    Answer answer = case_split_solve(solver->split, parts, values, &solver->work);
    if (answer == ANSWER_NO && solver->confirms)
        confirm_never(solver->terms, parts);
    return answer;
}

static bool is_wrap(const Term *term, const void *data)
{
    (void)data;
    return term->kind == TERM_WRAP;
}

/* Parts that wrap around cost isl most, and are seldom what rules a condition out. */
static bool is_never_without_wraps(Solver *solver, const GPtrArray *parts)
{
    g_autoptr(GPtrArray) plain = g_ptr_array_new();
    for (unsigned i = 0; i < parts->len; i++)
        if (!term_find(solver->terms, parts->pdata[i], is_wrap, NULL))
            g_ptr_array_add(plain, parts->pdata[i]);
    return plain->len < parts->len && ask_shortcut(solver, plain, NULL) == ANSWER_NO;
}

bool solver_never(Solver *solver, Term *condition)
{
    Terms *terms = solver->terms;
    if (condition->kind == TERM_CONSTANT)
        return condition == terms->no;
    if (!condition->is_asked && !solver_is_spent(solver)) {
        g_autoptr(GPtrArray) parts = simple_conjuncts(condition);
        Answer answer = ask_shortcut(solver, parts, NULL);
        bool is_never = answer == ANSWER_UNSURE
                            ? is_never_without_wraps(solver, parts) || isl_says_never(solver, parts)
                            : answer == ANSWER_NO;
        solver->work -= answer == ANSWER_UNSURE ? 0 : parts->len;
        condition->is_never = is_never;
        condition->is_asked = is_never || !solver_is_spent(solver);
    }
    return condition->is_never;
}

bool solver_soon_meets(Solver *solver, Term *condition)
{
    if (condition->kind == TERM_CONSTANT || solver_is_spent(solver))
        return condition == solver->terms->yes;
    g_autoptr(GPtrArray) parts = simple_conjuncts(condition);
    Answer answer = ask_shortcut(solver, parts, NULL);
    solver->work -= answer == ANSWER_UNSURE ? UNSURE_WORK : parts->len;
    return answer == ANSWER_YES;
}

void solver_renew_nonlinear(Solver *solver)
{
    solver->nonlinear_work = NONLINEAR_WORK;
    solver->searches = 0;
}

bool solver_grants_search(Solver *solver)
{
    return !solver_is_spent(solver) && solver->searches++ < MAX_SEARCHES;
}

bool solver_never_nonlinear(Solver *solver, Term *goal, Term *given, unsigned depth)
{
    long allowance = MIN(solver->nonlinear_work, QUESTION_WORK);
    if (allowance <= 0)
        return false;
    solver->simplex = solver->simplex ? solver->simplex : simplex_new();
    Refuter refuter = {solver->terms, solver->split, solver->simplex, depth, allowance};
    bool is_never = nonlinear_refutes(&refuter, goal, given);
    solver->nonlinear_work -= allowance - refuter.work;
    return is_never;
}

/* Fixes a dimension at its least value from 0 on, or else at its greatest. */
static __isl_give isl_set *fix_small(__isl_take isl_set *set, unsigned at, Wide *result)
{
    set = isl_set_coalesce(set); /* isl 0.25 gets the extremes of a set with an empty part wrong */
    isl_set *positive = isl_set_coalesce(isl_set_lower_bound_si(isl_set_copy(set), isl_dim_set, at, 0));
    isl_val *value = is_inhabited(positive) ? isl_set_dim_min_val(isl_set_copy(positive), (int)at)
                                            : isl_set_dim_max_val(isl_set_copy(set), (int)at);
    isl_set_free(positive);
    if (decode_value(value, result))
        return isl_set_fix_val(set, isl_dim_set, at, value);
    isl_val_free(value);
    return isl_set_free(set);
}

GHashTable *solver_example(Solver *solver, Term *condition)
{
    if (condition == solver->terms->no || solver_is_spent(solver))
        return NULL;
    g_autoptr(GPtrArray) parts = simple_conjuncts(condition);
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    Answer answer = ask_shortcut(solver, parts, values);
    solver->work -= answer == ANSWER_UNSURE ? 0 : parts->len;
    g_autoptr(Encoding) encoding =
        answer == ANSWER_UNSURE ? begin(solver, (Term **)parts->pdata, parts->len) : NULL;
    if (!encoding)
        return answer == ANSWER_YES ? g_steal_pointer(&values) : NULL;
    const GPtrArray *unknowns = encoding_unknowns(encoding);
    isl_set *set = intersect_all(solver, encoding, parts);
    bool is_found = is_inhabited(set);
    for (unsigned i = 0; i < unknowns->len && is_found; i++) {
        Wide value = 0;
        solver->work -= 4L * MAX(isl_set_n_basic_set(set), 1);
        set = fix_small(set, i, &value);
        is_found = set != NULL;
        g_hash_table_insert(values, unknowns->pdata[i], term_constant(solver->terms, value));
    }
    isl_set_free(set);
    return is_found ? g_steal_pointer(&values) : NULL;
}

/* The values of the named unknowns for which the condition may hold. */
static __isl_give isl_set *named_values(Solver *solver, Encoding *encoding, Term *condition,
                                        GHashTable *names)
{
    g_autoptr(GPtrArray) parts = simple_conjuncts(condition);
    const GPtrArray *unknowns = encoding_unknowns(encoding);
    isl_set *set = intersect_all(solver, encoding, parts);
    for (unsigned i = unknowns->len; i-- > 0;) {
        const char *name = g_hash_table_lookup(names, unknowns->pdata[i]);
        if (!name)
            continue;
        set = isl_set_move_dims(set, isl_dim_param, 0, isl_dim_set, i, 1);
        set = isl_set_set_dim_id(set, isl_dim_param, 0,
                                 isl_id_alloc(solver->context, name, unknowns->pdata[i]));
    }
    return isl_set_coalesce(isl_set_remove_divs(isl_set_params(set)));
}

static __isl_give isl_set *everyday_part(__isl_take isl_set *set, int lowest)
{
    for (isl_size i = 0; i < isl_set_dim(set, isl_dim_param); i++) {
        set = isl_set_lower_bound_si(set, isl_dim_param, (unsigned)i, lowest);
        set = isl_set_upper_bound_si(set, isl_dim_param, (unsigned)i, EVERYDAY_SIZE);
    }
    return set;
}

/* Those convex parts of a set that meet `wanted`. */
static __isl_give isl_set *useful_part(__isl_take isl_set *set, __isl_take isl_set *wanted)
{
    isl_basic_set_list *parts = isl_set_get_basic_set_list(set);
    isl_set *useful = isl_set_empty(isl_set_get_space(set));
    for (isl_size i = 0; i < isl_basic_set_list_size(parts); i++) {
        isl_set *part = isl_set_from_basic_set(isl_basic_set_list_get_at(parts, i));
        if (isl_set_is_disjoint(part, wanted) == isl_bool_false)
            useful = isl_set_union(useful, part);
        else
            isl_set_free(part);
    }
    isl_basic_set_list_free(parts);
    isl_set_free(wanted);
    isl_set_free(set);
    return useful;
}

/* The set without the constraints that `possible` implies, nor, where that stays safe, those on huge values.
 */
static __isl_give isl_set *simplified(__isl_keep isl_set *set, __isl_keep isl_set *safe,
                                      __isl_keep isl_set *possible)
{
    isl_set *plain = isl_set_coalesce(
        isl_set_gist(isl_set_copy(set), everyday_part(isl_set_copy(possible), -EVERYDAY_SIZE)));
    isl_set *claimed = isl_set_intersect(isl_set_copy(plain), isl_set_copy(possible));
    bool is_safe = isl_set_is_subset(claimed, safe) == isl_bool_true;
    isl_set_free(claimed);
    if (is_safe)
        return plain;
    isl_set_free(plain);
    return isl_set_coalesce(isl_set_gist(isl_set_copy(set), isl_set_copy(possible)));
}

char *solver_condition(Solver *solver, const GPtrArray *bad, Term *context, Term *wanted, GHashTable *names)
{
    g_autoptr(GPtrArray) all = g_ptr_array_copy((GPtrArray *)bad, NULL, NULL);
    g_ptr_array_add(all, context);
    g_ptr_array_add(all, wanted);
    g_autoptr(Encoding) encoding = begin(solver, (Term **)all->pdata, all->len);
    if (!encoding)
        return NULL;
    isl_set *possible = named_values(solver, encoding, context, names);
    isl_set *safe = isl_set_copy(possible);
    for (unsigned i = 0; i < bad->len; i++)
        safe = isl_set_coalesce(isl_set_subtract(
            safe, named_values(solver, encoding, term_and(solver->terms, context, bad->pdata[i]), names)));
    isl_set *values = named_values(solver, encoding, wanted, names);
    isl_set *useful = useful_part(isl_set_copy(safe), everyday_part(isl_set_copy(values), 0));
    if (is_empty(useful))
        useful = isl_set_union(
            useful, useful_part(isl_set_copy(safe), everyday_part(isl_set_copy(values), -EVERYDAY_SIZE)));
    isl_set_free(values);
    char *text = NULL;
    if (is_inhabited(useful)) {
        isl_ast_build *build = isl_ast_build_from_context(isl_set_copy(possible));
        isl_ast_expr *expression = isl_ast_build_expr_from_set(build, simplified(useful, safe, possible));
        char *printed = expression ? isl_ast_expr_to_C_str(expression) : NULL;
        text = printed && strlen(printed) <= MAX_CONDITION_BYTES ? g_strdup(printed) : NULL;
        free(printed);
        isl_ast_expr_free(expression);
        isl_ast_build_free(build);
    }
    isl_set_free(possible);
    isl_set_free(safe);
    isl_set_free(useful);

    return text;
}
