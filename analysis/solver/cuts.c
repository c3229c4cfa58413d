#include "analysis/solver/cuts.h"

enum { LEAST_ROWS = -1, MOST_ROWS = 2, MAX_STRIDES = 6, DIVISION_WORK = 60 };

/* A sum as stride * rows + rest, where the stride is at least 0. */
typedef struct {
    Term *stride, *rows, *rest;
} Division;

static void add_stride(Terms *terms, GPtrArray *strides, Term *stride)
{
    if (sum_count(stride) == 0)
        return;
    stride = term_scale(terms, stride, sum_factor(stride, 0) < 0 ? -1 : 1);
    if (!g_ptr_array_find(strides, stride, NULL))
        g_ptr_array_add(strides, stride);
}

static int compare_strides(const void *left, const void *right)
{
    return (int)polynomial_degree(*(Term *const *)left) - (int)polynomial_degree(*(Term *const *)right);
}

/* What the leaves that vary most are multiplied by, and the other factors one by one; the simplest first. */
static GPtrArray *strides_of(Terms *terms, Term *sum)
{
    g_autoptr(GPtrArray) factors = g_ptr_array_new();
    GPtrArray *strides = g_ptr_array_new();
    for (unsigned i = 0; i < sum_count(sum); i++) {
        const Term *product = sum_monomial(sum, i);
        unsigned deepest = 0;
        for (unsigned j = 0; product->kind == TERM_PRODUCT && j < product->count; j++)
            deepest += product->operands[j]->depth == product->depth;
        for (unsigned j = 0; product->kind == TERM_PRODUCT && j < product->count; j++) {
            Term *atom = product->operands[j];
            if (atom->depth < product->depth || deepest > 1)
                g_ptr_array_add(factors, atom);
            else
                add_stride(terms, strides, term_long_divide(terms, sum, atom));
        }
    }
    for (unsigned i = 0; i < factors->len; i++)
        add_stride(terms, strides, factors->pdata[i]);
    g_ptr_array_sort(strides, compare_strides);
    g_ptr_array_set_size(strides, (int)MIN(strides->len, MAX_STRIDES));
    return strides;
}

static GArray *divisions_of(Relaxation *relaxation, Term *sum)
{
    Terms *terms = relaxation->system->terms;
    GArray *divisions = g_array_new(FALSE, FALSE, sizeof(Division));
    g_autoptr(GPtrArray) strides = strides_of(terms, sum);
    for (unsigned i = 0; i < strides->len && *relaxation->work > 0; i++) {
        Term *stride = term_scale(terms, strides->pdata[i], relaxation_sign(relaxation, strides->pdata[i]));
        Term *rows = term_long_divide(terms, sum, stride);
        Division division = {stride, rows, term_subtract(terms, sum, term_multiply(terms, rows, stride))};
        *relaxation->work -= DIVISION_WORK;
        if (rows->kind != TERM_CONSTANT)
            g_array_append_val(divisions, division);
    }
    return divisions;
}

static Division negated(Terms *terms, Division division)
{
    return (Division){division.stride, term_scale(terms, division.rows, -1),
                      term_scale(terms, division.rest, -1)};
}

/* If the sum is at least 0 and rows < k, then stride * (k - 1) + rest is at least 0 too. Returns the greatest
 * k for which that cannot be, or one below LEAST_ROWS. */
static int least_rows(Relaxation *relaxation, Division division)
{
    Terms *terms = relaxation->system->terms;
    int least = LEAST_ROWS - 1;
    while (least < MOST_ROWS &&
           relaxation_denies(relaxation,
                             term_at_most(terms, term_scale(terms, division.stride, -least), division.rest)))
        least++;
    return least;
}

static bool cut(Relaxation *relaxation, Division division)
{
    Terms *terms = relaxation->system->terms;
    int least = least_rows(relaxation, division);
    return least >= LEAST_ROWS &&
           system_define(relaxation->system, term_at_most(terms, term_constant(terms, least), division.rows));
}

static bool cut_sum(Relaxation *relaxation, Term *sum, bool is_zero)
{
    g_autoptr(GArray) divisions = divisions_of(relaxation, sum);
    bool has_learnt = false;
    for (unsigned i = 0; i < divisions->len; i++) {
        Division division = g_array_index(divisions, Division, i);
        has_learnt |= cut(relaxation, division);
        has_learnt |= is_zero && cut(relaxation, negated(relaxation->system->terms, division));
    }
    return has_learnt;
}

static GPtrArray *nonlinear_facts(const System *system)
{
    GPtrArray *facts = g_ptr_array_new();
    for (unsigned i = 0; i < system->facts->len; i++) {
        Term *fact = system->facts->pdata[i];
        if (fact->kind != TERM_NOT && polynomial_degree(fact->operands[0]) > 1)
            g_ptr_array_add(facts, fact);
    }
    return facts;
}

static bool split_equation(Relaxation *relaxation, Term *equation)
{
    System *system = relaxation->system;
    Terms *terms = system->terms;
    g_autoptr(GArray) divisions = divisions_of(relaxation, equation->operands[0]);
    for (unsigned i = 0; i < divisions->len; i++) {
        Division division = g_array_index(divisions, Division, i);
        int least = least_rows(relaxation, division);
        int most = least >= LEAST_ROWS ? -least_rows(relaxation, negated(terms, division)) : G_MAXINT;
        if (most > least || most > -LEAST_ROWS)
            continue;
        g_ptr_array_remove(system->facts, equation);
        system_assume(system, most < least ? terms->no
                                           : term_equal(terms, division.rows, term_constant(terms, least)));
        system_assume(system, term_equal(terms, division.rest, term_scale(terms, division.stride, -least)));
        return true;
    }
    return false;
}

/* The parts of an equation come last, and are split in their turn. */
bool split_equations(Relaxation *relaxation)
{
    const GPtrArray *facts = relaxation->system->facts;
    bool has_split = false;
    for (unsigned i = 0; i < facts->len && !relaxation->system->is_false;) {
        Term *fact = facts->pdata[i];
        if (fact->kind == TERM_IS_ZERO && split_equation(relaxation, fact))
            has_split = true;
        else
            i++;
    }
    return has_split;
}

bool cut_facts(Relaxation *relaxation)
{
    g_autoptr(GPtrArray) facts = nonlinear_facts(relaxation->system);
    bool has_learnt = false;
    for (unsigned i = 0; i < facts->len; i++) {
        const Term *fact = facts->pdata[i];
        has_learnt |= cut_sum(relaxation, fact->operands[0], fact->kind == TERM_IS_ZERO);
    }
    return has_learnt;
}

/* A sum that is at least 0 by the two facts and lacks one of the first's leaves, or NULL. */
static Term *resolvent(Terms *terms, const Term *fact, const Term *other, unsigned at)
{
    Term *sum = fact->operands[0], *leaf = sum_monomial(sum, at);
    Wide own = sum_factor(sum, at), theirs = sum_factor_of(other->operands[0], leaf);
    bool is_opposed = (own < 0) != (theirs < 0);
    if (theirs == 0 || !term_is_leaf(leaf) || is_factor_in(sum, leaf) ||
        is_factor_in(other->operands[0], leaf) || (!is_opposed && other->kind != TERM_IS_ZERO))
        return NULL;
    return term_add(terms, term_scale(terms, sum, ABS(theirs)),
                    term_scale(terms, other->operands[0], is_opposed ? ABS(own) : -ABS(own)));
}

bool cut_pairs(Relaxation *relaxation)
{
    g_autoptr(GPtrArray) facts = nonlinear_facts(relaxation->system);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    bool has_learnt = false;
    for (unsigned i = 0; i < facts->len * facts->len && *relaxation->work > 0; i++) {
        const Term *fact = facts->pdata[i / facts->len], *other = facts->pdata[i % facts->len];
        for (unsigned at = 0; fact != other && at < sum_count(fact->operands[0]); at++) {
            Term *sum = resolvent(relaxation->system->terms, fact, other, at);
            if (sum && g_hash_table_add(seen, sum))
                has_learnt |=
                    cut_sum(relaxation, sum, fact->kind == TERM_IS_ZERO && other->kind == TERM_IS_ZERO);
        }
    }
    return has_learnt;
}

/* `p * q <= n * t` gives `q <= n` if t is at most p: the rows are measured against a factor of the rest. */
static bool cut_by_factors(Relaxation *relaxation, Division division)
{
    Terms *terms = relaxation->system->terms;
    g_autoptr(GPtrArray) atoms = polynomial_atoms(division.rest);
    bool has_learnt = false;
    for (unsigned i = 0; i < atoms->len && polynomial_degree(division.rows) == 1; i++) {
        Term *atom = atoms->pdata[i];
        if (atom->depth == division.rest->depth || !is_factor_in(division.rest, atom))
            continue;
        Term *size = term_scale(terms, atom, relaxation_sign(relaxation, atom));
        Term *rest = term_subtract(terms, division.rest, term_multiply(terms, size, division.stride));
        has_learnt |=
            cut(relaxation, (Division){division.stride, term_add(terms, division.rows, size), rest});
    }
    return has_learnt;
}

bool cut_quotients(Relaxation *relaxation)
{
    g_autoptr(GPtrArray) facts = nonlinear_facts(relaxation->system);
    bool has_learnt = false;
    for (unsigned i = 0; i < facts->len; i++) {
        g_autoptr(GArray) divisions = divisions_of(relaxation, ((const Term *)facts->pdata[i])->operands[0]);
        for (unsigned j = 0; j < divisions->len; j++)
            has_learnt |= cut_by_factors(relaxation, g_array_index(divisions, Division, j));
    }
    return has_learnt;
}

/* x - y, if one product is a power of x and the other the same power of y. */
static Term *base_difference(Terms *terms, const Term *own, const Term *other)
{
    bool are_powers = own->kind == TERM_PRODUCT && other->kind == TERM_PRODUCT &&
                      own->count == other->count && own->operands[0] == own->operands[own->count - 1] &&
                      other->operands[0] == other->operands[own->count - 1];
    return are_powers && own->depth == other->depth
               ? term_subtract(terms, own->operands[0], other->operands[0])
               : NULL;
}

Term *open_order(Relaxation *relaxation, unsigned depth)
{
    Terms *terms = relaxation->system->terms;
    g_autoptr(GPtrArray) facts = nonlinear_facts(relaxation->system);
    g_autoptr(GPtrArray) products = g_ptr_array_new();
    for (unsigned i = 0; i < facts->len; i++)
        g_ptr_array_extend_and_steal(
            products, term_collect(terms, ((const Term *)facts->pdata[i])->operands[0], TERM_PRODUCT));
    for (unsigned i = 0; i < products->len; i++) {
        for (unsigned j = 0; j < i; j++) {
            Term *difference = base_difference(terms, products->pdata[i], products->pdata[j]);
            if (difference && difference->depth >= depth && difference != terms->no &&
                !relaxation_denies(relaxation, term_at_most(terms, terms->no, difference)) &&
                !relaxation_denies(relaxation, term_at_most(terms, difference, terms->no)))
                return difference;
        }
    }
    return NULL;
}

Term *open_rows(Relaxation *relaxation)
{
    Terms *terms = relaxation->system->terms;
    g_autoptr(GPtrArray) facts = nonlinear_facts(relaxation->system);
    for (unsigned i = 0; i < facts->len; i++) {
        const Term *fact = facts->pdata[i];
        g_autoptr(GArray) divisions =
            fact->kind == TERM_IS_ZERO ? divisions_of(relaxation, fact->operands[0]) : NULL;
        for (unsigned j = 0; divisions && j < divisions->len; j++) {
            Term *rows = g_array_index(divisions, Division, j).rows;
            Term *is_none = term_equal(terms, rows, terms->no);
            if (!g_ptr_array_find(relaxation->system->facts, is_none, NULL) &&
                !relaxation_denies(relaxation, is_none))
                return rows;
        }
    }
    return NULL;
}
