#include "analysis/assumptions/dimensions.h"

#include "analysis/dependence/dependence.h"

static Term *without_wraps(Terms *terms, Term *term, void *data)
{
    return term->kind == TERM_WRAP ? term_rewrite(terms, term->operands[0], without_wraps, data) : NULL;
}

/* In elements, or NULL. */
static Term *subscript_of(Terms *terms, const Access *access)
{
    int64_t size = access->event->at.size;
    Term *offset = access->offset ? term_rewrite(terms, access->offset, without_wraps, NULL) : NULL;
    return offset && size > 0 && sum_divisor(offset) % size == 0 ? sum_divided(terms, offset, size) : NULL;
}

static Term *trips_of(const LoopQuery *query, const Term *counter)
{
    Terms *terms = query->terms;
    const Iteration *iteration = counter->kind == TERM_COUNTER ? counter->iteration : NULL;
    if (!iteration || counter != iteration->counter || !iteration->last)
        return NULL;
    Term *trips = term_plus(terms, term_subtract(terms, iteration->last, iteration->first), 1);
    return trips->depth < query->target.depth ? term_rewrite(terms, trips, without_wraps, NULL) : NULL;
}

static Dimension dimension_along(const LoopQuery *query, Term *atom, Term *stride)
{
    Terms *terms = query->terms;
    Dimension dimension = {stride, trips_of(query, atom), terms->yes, atom->depth};
    if (!term_is_division(atom) || atom->operands[1]->depth >= query->target.depth)
        return dimension;
    Term *divisor = atom->operands[1];
    if (atom->value == OP_REMAINDER)
        return (Dimension){stride, divisor, terms->yes, atom->depth + 1};
    Term *total = trips_of(query, atom->operands[0]),
         *rows = total ? term_long_divide(terms, total, divisor) : NULL;
    bool is_exact = rows && term_multiply(terms, rows, divisor) == total;
    return (Dimension){stride, is_exact ? rows : total, is_exact ? terms->yes : divisor, atom->depth};
}

/* Of two with one stride, the first stays, unless both have constant extents. */
static void add_dimension(Terms *terms, GArray *dimensions, Dimension dimension)
{
    if (sum_count(dimension.stride) == 0
            ? dimension.stride->value < 0
            : sum_count(dimension.stride) == 1 && sum_factor(dimension.stride, 0) < 0)
        dimension.stride = term_scale(terms, dimension.stride, -1);
    for (unsigned i = 0; i < dimensions->len; i++) {
        Dimension *known = &g_array_index(dimensions, Dimension, i);
        if (known->stride != dimension.stride)
            continue;
        if (known->extent && dimension.extent && known->extent->kind == TERM_CONSTANT &&
            dimension.extent->kind == TERM_CONSTANT && known->extent->value < dimension.extent->value)
            known->extent = dimension.extent;
        return;
    }
    g_array_append_val(dimensions, dimension);
}

/* Returns the part of the subscript that does not vary, or NULL. */
static Term *add_moving(const LoopQuery *query, GArray *dimensions, const Access *access)
{
    Terms *terms = query->terms;
    Term *rest = subscript_of(terms, access);
    g_autoptr(GPtrArray) atoms = rest ? polynomial_atoms(rest) : NULL;
    for (unsigned i = 0; rest && i < atoms->len; i++) {
        Term *atom = atoms->pdata[i];
        if (atom->depth < query->target.depth)
            continue;
        Term *stride = term_long_divide(terms, rest, atom);
        if (stride->depth >= query->target.depth)
            return NULL;
        add_dimension(terms, dimensions, dimension_along(query, atom, stride));
        rest = term_subtract(terms, rest, term_multiply(terms, stride, atom));
    }
    return rest;
}

/* A short loop is often written out: `y[at]`, `y[at + stride]`, `y[at + 2 * stride]`. */
static void add_written_out(Terms *terms, GArray *dimensions, Term *distance)
{
    if (sum_constant(distance) != 0)
        add_dimension(terms, dimensions,
                      (Dimension){terms->yes, term_constant(terms, ABS(sum_constant(distance)) + 1),
                                  terms->yes, G_MAXUINT});
    for (unsigned i = 0; i < sum_count(distance); i++)
        add_dimension(terms, dimensions,
                      (Dimension){sum_monomial(distance, i),
                                  term_constant(terms, ABS(sum_factor(distance, i)) + 1), terms->yes,
                                  G_MAXUINT});
}

static int compare_dimensions(const void *left, const void *right)
{
    const Dimension *a = left, *b = right;
    Wide own = a->stride->kind == TERM_CONSTANT ? a->stride->value : UNBOUNDED - a->depth,
         other = b->stride->kind == TERM_CONSTANT ? b->stride->value : UNBOUNDED - b->depth;
    return (own > other) - (own < other);
}

GArray *find_dimensions(const LoopQuery *query, const GArray *pairs)
{
    g_autoptr(GArray) dimensions = g_array_new(FALSE, FALSE, sizeof(Dimension));
    for (unsigned i = 0; i < pairs->len; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        Term *own = add_moving(query, dimensions, pair->first),
             *other = add_moving(query, dimensions, pair->second);
        if (!own || !other)
            return NULL;
        add_written_out(query->terms, dimensions, term_subtract(query->terms, own, other));
    }
    g_array_sort(dimensions, compare_dimensions);
    return g_steal_pointer(&dimensions);
}
