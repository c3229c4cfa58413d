#include "analysis/assumptions/dimensions.h"

#include "analysis/dependence/dependence.h"

static Term *without_wraps(Terms *terms, Term *term, void *data)
{
    return term->kind == TERM_WRAP ? term_rewrite(terms, term->operands[0], without_wraps, data) : NULL;
}

/* C can spell this one, and it is the same for a loop that runs. */
static Term *as_quotient(Terms *terms, Term *term, void *data)
{
    return term->kind == TERM_FLOOR
               ? term_divide(terms, TERM_QUOTIENT, term_rewrite(terms, term->operands[0], as_quotient, data),
                             term->value)
               : without_wraps(terms, term, data);
}

/* In elements, or NULL. */
static Term *subscript_of(Terms *terms, const Access *access)
{
    int64_t size = access->event->at.size;
    Term *offset = access->offset ? term_rewrite(terms, access->offset, without_wraps, NULL) : NULL;
    return offset && size > 0 && sum_divisor(offset) % size == 0 ? sum_divided(terms, offset, size) : NULL;
}

static const Iteration *counted_loop(const Term *counter)
{
    const Iteration *iteration = counter->kind == TERM_COUNTER ? counter->iteration : NULL;
    return iteration && counter == iteration->counter && iteration->last ? iteration : NULL;
}

/* A tile ends where the whole does. */
static Term *at_far_end(Terms *terms, Term *term, void *data)
{
    const LoopQuery *query = data;
    if (term->depth < query->target.depth)
        return term;
    for (unsigned i = 1; term->kind == TERM_SELECT && term->value > 0 && i < term->count; i++)
        if (term->operands[i]->depth < query->target.depth)
            return term->operands[i];
    return counted_loop(term) ? term_rewrite(terms, term->iteration->last, at_far_end, data) : NULL;
}

/* A subscript counts from the loop's start only if it mentions that. */
static Term *extent_of(const LoopQuery *query, const Term *counter, Term *subscript)
{
    Terms *terms = query->terms;
    const Iteration *iteration = counted_loop(counter);
    if (!iteration)
        return NULL;
    Term *first = iteration->first, *extent = term_plus(terms, iteration->last, 1);
    if (first->kind == TERM_CONSTANT ||
        term_mentions(terms, subscript, monomial_atom(sum_monomial(first, 0), 0)))
        extent = term_subtract(terms, extent, first);
    extent = term_rewrite(terms, extent, at_far_end, (void *)query);
    return extent->depth < query->target.depth ? term_rewrite(terms, extent, as_quotient, NULL) : NULL;
}

static Dimension dimension_along(const LoopQuery *query, Term *atom, Term *stride, Term *subscript)
{
    Terms *terms = query->terms;
    if (!term_is_division(atom) || atom->operands[1]->depth >= query->target.depth)
        return (Dimension){stride, {extent_of(query, atom, subscript)}, terms->yes, atom->depth, 1};
    Term *divisor = atom->operands[1];
    if (atom->value == OP_REMAINDER)
        return (Dimension){stride, {divisor}, terms->yes, atom->depth + 1, 1};
    Term *total = extent_of(query, atom->operands[0], subscript),
         *rows = total ? term_long_divide(terms, total, divisor) : NULL;
    bool is_exact = rows && term_multiply(terms, rows, divisor) == total;
    return (Dimension){stride, {is_exact ? rows : total}, is_exact ? terms->yes : divisor, atom->depth, 1};
}

/* Of two extents that differ by a constant, the greater stays. */
static void add_extent(Terms *terms, Dimension *dimension, Term *extent)
{
    for (unsigned i = 0; extent && i < MAX_EXTENTS; i++) {
        const Term *surplus =
            dimension->extents[i] ? term_subtract(terms, extent, dimension->extents[i]) : terms->yes;
        if (surplus->kind == TERM_CONSTANT) {
            dimension->extents[i] = surplus->value > 0 ? extent : dimension->extents[i];
            return;
        }
    }
}

static void add_dimension(Terms *terms, GArray *dimensions, Dimension dimension)
{
    if (sum_count(dimension.stride) == 0
            ? dimension.stride->value < 0
            : sum_count(dimension.stride) == 1 && sum_factor(dimension.stride, 0) < 0)
        dimension.stride = term_scale(terms, dimension.stride, -1);
    for (unsigned i = 0; i < dimensions->len; i++) {
        Dimension *known = &g_array_index(dimensions, Dimension, i);
        if (known->stride == dimension.stride) {
            add_extent(terms, known, known->divisor == dimension.divisor ? dimension.extents[0] : NULL);
            return;
        }
    }
    g_array_append_val(dimensions, dimension);
}

/* Returns the part of the subscript that does not vary, or NULL. */
static Term *add_moving(const LoopQuery *query, GArray *dimensions, const Access *access)
{
    Terms *terms = query->terms;
    Term *subscript = subscript_of(terms, access);
    bool is_packed = subscript && (subscript->kind == TERM_FLOOR || subscript->kind == TERM_QUOTIENT);
    Term *rest = is_packed ? subscript->operands[0] : subscript;
    g_autoptr(GPtrArray) atoms = rest ? polynomial_atoms(rest) : NULL;
    for (unsigned i = 0; rest && i < atoms->len; i++) {
        Term *atom = atoms->pdata[i];
        if (atom->depth < query->target.depth)
            continue;
        Term *stride = term_long_divide(terms, rest, atom);
        if (stride->depth >= query->target.depth)
            return NULL;
        Dimension dimension = dimension_along(query, atom, stride, subscript);
        dimension.packing = is_packed ? subscript->value : 1;
        add_dimension(terms, dimensions, dimension);
        rest = term_subtract(terms, rest, term_multiply(terms, stride, atom));
    }
    return rest;
}

/* A short loop is often written out: `y[at]`, `y[at + stride]`, `y[at + 2 * stride]`. */
static void add_written_out(Terms *terms, GArray *dimensions, Term *distance)
{
    for (unsigned i = 0; i <= sum_count(distance); i++) {
        bool is_last = i == sum_count(distance);
        Wide steps = is_last ? sum_constant(distance) : sum_factor(distance, i);
        Term *stride = is_last ? terms->yes : sum_monomial(distance, i);
        if (steps != 0)
            add_dimension(
                terms, dimensions,
                (Dimension){stride, {term_constant(terms, ABS(steps) + 1)}, terms->yes, G_MAXUINT, 1});
    }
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
    g_autoptr(GPtrArray) distances = g_ptr_array_new();
    for (unsigned i = 0; i < pairs->len; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        Term *own = add_moving(query, dimensions, pair->first),
             *other = add_moving(query, dimensions, pair->second);
        if (!own || !other)
            return NULL;
        g_ptr_array_add(distances, term_subtract(query->terms, own, other));
    }
    /* Within a deeper nest, such distances are mostly those to an edge. */
    for (unsigned i = 0, moving = dimensions->len; i < distances->len; i++)
        if (moving <= 2 || ((const Term *)distances->pdata[i])->kind == TERM_CONSTANT)
            add_written_out(query->terms, dimensions, distances->pdata[i]);
    g_array_sort(dimensions, compare_dimensions);
    return g_steal_pointer(&dimensions);
}
