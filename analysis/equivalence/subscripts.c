/* An array's dimensions: those that the source spells, or those that the strides in its offsets show. */
#include "analysis/equivalence/extraction.h"

static bool have_same_shape(const Subscript *a, const Subscript *b)
{
    for (; a && b; a = a->outer, b = b->outer)
        if (a->stride != b->stride || (a->outer && !(a->extent && b->extent)) ||
            !term_is_affine(a->index, true))
            return false;
    return !a && !b;
}

Term *is_in_extent(Terms *terms, Term *subscript, Term *extent)
{
    return term_and(terms, term_at_most(terms, terms->no, subscript), term_less(terms, subscript, extent));
}

static void add_spelled(Terms *terms, Reference *reference, const Subscript *subscript)
{
    if (subscript->outer) {
        add_spelled(terms, reference, subscript->outer);
        reference->fits =
            term_and(terms, reference->fits, is_in_extent(terms, subscript->index, subscript->extent));
    }
    g_ptr_array_add(reference->subscripts, subscript->index);
}

static bool keep_spelled(Extraction *extraction, const GPtrArray *references)
{
    const Subscript *first = g_hash_table_lookup(extraction->layouts, references->pdata[0]);
    bool is_uniform = first && first->outer && first->stride == extraction->pair.terms->yes &&
                      !((const Reference *)references->pdata[0])->room;
    for (unsigned i = 0; is_uniform && i < references->len; i++)
        is_uniform = have_same_shape(g_hash_table_lookup(extraction->layouts, references->pdata[i]), first);
    for (unsigned i = 0; is_uniform && i < references->len; i++)
        add_spelled(extraction->pair.terms, references->pdata[i],
                    g_hash_table_lookup(extraction->layouts, references->pdata[i]));
    return is_uniform;
}

static int compare_degrees(const void *left, const void *right)
{
    return (int)monomial_degree(*(Term *const *)right) - (int)monomial_degree(*(Term *const *)left);
}

/* The products of parameters by which counters are multiplied, greatest first, and then 1. */
static GPtrArray *strides_of(Terms *terms, const GPtrArray *references)
{
    GPtrArray *strides = g_ptr_array_new();
    for (unsigned i = 0; i < references->len; i++) {
        const Term *offset = ((const Reference *)references->pdata[i])->offset;
        for (unsigned j = 0; j < sum_count(offset); j++) {
            const Term *product = sum_monomial(offset, j);
            Term *stride = terms->yes;
            for (unsigned k = 0; product->kind == TERM_PRODUCT && product->depth > 0 && k < product->count;
                 k++)
                stride = product->operands[k]->depth == 0 ? term_multiply(terms, stride, product->operands[k])
                                                          : stride;
            if (stride != terms->yes && !g_ptr_array_find(strides, stride, NULL))
                g_ptr_array_add(strides, stride);
        }
    }
    g_ptr_array_sort(strides, compare_degrees);
    g_ptr_array_add(strides, terms->yes);
    return strides;
}

static Term *quotient(Terms *terms, Term *term, Term *stride)
{
    return stride == terms->yes ? term : term_long_divide(terms, term, stride);
}

/* Division gives (i + 1, -1) for `i * n + n - 1`, so a subscript may borrow from the one before it. */
static bool delinearize(Terms *terms, Solver *solver, Reference *reference, const GPtrArray *strides)
{
    enum { SOLVER_WORK = 200 };
    Term *rest = reference->offset;
    for (unsigned i = 0; i < strides->len; i++) {
        Term *subscript = quotient(terms, rest, strides->pdata[i]);
        rest = term_subtract(terms, rest, term_multiply(terms, subscript, strides->pdata[i]));
        g_ptr_array_add(reference->subscripts, subscript);
    }
    Term **own = (Term **)reference->subscripts->pdata + reference->leading;
    for (unsigned i = strides->len; --i > 0;) {
        Term *outer = strides->pdata[i - 1], *extent = quotient(terms, outer, strides->pdata[i]);
        if (term_multiply(terms, extent, strides->pdata[i]) != outer)
            return false;
        solver_allow(solver, SOLVER_WORK);
        if (solver_never(solver,
                         term_and(terms, reference->domain, term_at_most(terms, terms->no, own[i])))) {
            own[i] = term_add(terms, own[i], extent);
            own[i - 1] = term_plus(terms, own[i - 1], -1);
        }
        reference->fits = term_and(terms, reference->fits, is_in_extent(terms, own[i], extent));
    }
    Term *rows = reference->room ? quotient(terms, reference->room, strides->pdata[0]) : NULL;
    if (rows &&
        (!term_is_affine(rows, true) || term_multiply(terms, rows, strides->pdata[0]) != reference->room))
        return false;
    reference->defined =
        rows ? term_and(terms, reference->defined, is_in_extent(terms, own[0], rows)) : reference->defined;
    bool is_affine = true;
    for (unsigned i = 0; i < strides->len; i++)
        is_affine &= term_is_affine(own[i], true);
    return is_affine;
}

static void settle_array(Extraction *extraction, Solver *solver, Array *array, const GPtrArray *references)
{
    Terms *terms = extraction->pair.terms;
    bool is_scalar = array->rank == 0;
    for (unsigned i = 0; i < references->len; i++)
        is_scalar &= ((const Reference *)references->pdata[i])->offset == terms->no;
    array->is_flat = !is_scalar && !keep_spelled(extraction, references);
    g_autoptr(GPtrArray) strides = strides_of(terms, references);
    for (unsigned i = 0; array->is_flat && i < references->len; i++) {
        Reference *reference = references->pdata[i];
        if (!delinearize(terms, solver, reference, strides) && !extraction->obstacle)
            extraction->obstacle =
                arena_printf(extraction->pair.arena, "the subscripts of `%s` are not affine (line %u)",
                             reference->text, reference->line);
    }
    array->rank = ((const Reference *)references->pdata[0])->subscripts->len;
}

void settle_subscripts(Extraction *extraction)
{
    const ScopPair *pair = &extraction->pair;
    Solver *solver = solver_new(pair->terms);
    for (unsigned i = 0; i < pair->arrays->len; i++) {
        Array *array = pair->arrays->pdata[i];
        g_autoptr(GPtrArray) references = g_ptr_array_new();
        bool is_written = false;
        for (Version version = ORIGINAL; version < VERSIONS; version++) {
            for (unsigned j = 0; j < pair->references[version]->len; j++) {
                Reference *reference = pair->references[version]->pdata[j];
                if (reference->array == array)
                    g_ptr_array_add(references, reference);
                is_written |= reference->array == array && reference->value;
            }
        }
        array->is_output &= is_written;
        if (references->len > 0)
            settle_array(extraction, solver, array, references);
    }
    solver_free(solver);
}
