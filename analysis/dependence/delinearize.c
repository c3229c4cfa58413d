#include "analysis/dependence/delinearize.h"

#include "analysis/dependence/enumerate.h"

enum { MAX_BOUND_CASES = 16, MAX_LEVELS = 4 };

Term *bytes_overlap(Terms *terms, Term *distance, int64_t first_size, int64_t second_size)
{
    if (first_size < 0 || second_size < 0)
        return terms->yes;
    Wide unit = MAX(sum_divisor(distance), 1), constant = sum_constant(distance);
    Term *units = sum_divided(terms, term_plus(terms, distance, -constant), unit);
    Wide low = -floor_divide(first_size - 1 + constant, unit),
         high = floor_divide(second_size - 1 - constant, unit);
    if (low >= high)
        return low > high ? terms->no : term_equal(terms, units, term_constant(terms, low));
    Term *slack = term_intern(terms, (Term){.kind = TERM_COUNTER,
                                            .data = distance,
                                            .value = low + high * G_MAXINT32,
                                            .low = low,
                                            .high = high});
    return term_equal(terms, units, slack);
}

static int compare_degrees(const void *left, const void *right)
{
    return (int)polynomial_degree(*(Term *const *)left) - (int)polynomial_degree(*(Term *const *)right);
}

/* What the varying atoms of the sum's products are multiplied by, the simplest first. */
static GPtrArray *strides_of(const LoopQuery *query, Term *sum)
{
    GPtrArray *strides = g_ptr_array_new();
    for (unsigned i = 0; i < sum_count(sum); i++) {
        const Term *product = sum_monomial(sum, i);
        for (unsigned j = 0; product->kind == TERM_PRODUCT && j < product->count; j++) {
            if (product->operands[j]->depth < query->target.depth)
                continue;
            Term *stride = term_long_divide(query->terms, sum, product->operands[j]);
            if (sum_count(stride) > 0 && sum_factor(stride, 0) < 0)
                stride = term_scale(query->terms, stride, -1);
            if (sum_count(stride) > 0 && stride->depth < query->target.depth &&
                !g_ptr_array_find(strides, stride, NULL))
                g_ptr_array_add(strides, stride);
        }
    }
    g_ptr_array_sort(strides, compare_degrees);
    return strides;
}

static void add_case(GPtrArray *cases, Term *condition)
{
    if (condition->kind != TERM_CONSTANT || condition->value != 0)
        g_ptr_array_add(cases, condition);
}

/* stride * rows + rest is 0 only if rest is 0 and so is a factor, or if rest reaches at least a whole stride
 * the other way. */
static bool add_cases(const LoopQuery *query, GPtrArray *cases, Term *given, Term *sum, unsigned choice,
                      unsigned levels)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) strides = strides_of(query, sum);
    if (choice >= strides->len || levels == 0) {
        add_case(cases, term_and(terms, given, term_equal(terms, sum, terms->no)));
        return choice == 0;
    }
    Term *stride = strides->pdata[choice], *rows = term_long_divide(terms, sum, stride);
    Term *rest = term_subtract(terms, sum, term_multiply(terms, rows, stride));
    for (int stride_sign = -1; stride_sign <= 1; stride_sign += 2) {
        for (int rows_sign = -1; rows_sign <= 1; rows_sign += 2) {
            Term *size = term_scale(terms, stride, stride_sign);
            Term *signs = term_and(terms, term_less(terms, terms->no, size),
                                   term_less(terms, terms->no, term_scale(terms, rows, rows_sign)));
            Term *reaches =
                term_at_most(terms, size, term_scale(terms, rest, (Wide)-stride_sign * rows_sign));
            add_case(cases, term_and(terms, term_and(terms, given, signs), reaches));
        }
    }
    given = term_and(terms, given, term_equal(terms, rest, terms->no));
    add_case(cases, term_and(terms, given, term_equal(terms, stride, terms->no)));
    add_cases(query, cases, given, rows, 0, levels - 1);
    return true;
}

GPtrArray *affine_cases(const LoopQuery *query, Term *overlap, unsigned choice)
{
    GPtrArray *cases = choice == 0 ? table_cases(query, overlap) : NULL;
    if (cases)
        return cases;
    cases = g_ptr_array_new();
    if (overlap->kind != TERM_IS_ZERO && choice == 0)
        add_case(cases, overlap);
    else if (overlap->kind != TERM_IS_ZERO ||
             !add_cases(query, cases, query->terms->yes, overlap->operands[0], choice, MAX_LEVELS))
        g_clear_pointer(&cases, g_ptr_array_unref);
    return cases;
}

/* An inner counter times a factor that is not negative lies between the counter's ends times that factor. */
Term *product_bounds(const LoopQuery *query, Term *condition)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) products = term_collect(terms, condition, TERM_PRODUCT);
    Term *bounds = terms->yes;
    for (unsigned i = 0; i < products->len && bounds->pieces < MAX_BOUND_CASES; i++) {
        Term *product = products->pdata[i];
        for (unsigned j = 0; j < product->count && product->depth > query->target.depth; j++) {
            Term *atom = product->operands[j], *factor = term_long_divide(terms, product, atom);
            const Term *counter = atom->kind == TERM_COPY && atom->value == SIDE_SECOND ? atom->data : atom;
            const Iteration *iteration = counter->kind == TERM_COUNTER ? counter->iteration : NULL;
            if (!iteration || counter != iteration->counter || !iteration->last ||
                MAX(MAX(iteration->first->depth, iteration->last->depth), factor->depth) >=
                    query->target.depth)
                continue;
            Term *within =
                term_and(terms, term_at_most(terms, term_multiply(terms, iteration->first, factor), product),
                         term_at_most(terms, product, term_multiply(terms, iteration->last, factor)));
            bounds = term_and(terms, bounds, term_or(terms, term_less(terms, factor, terms->no), within));
        }
    }
    return bounds;
}
