#include "analysis/dependence/enumerate.h"

enum { MAX_CASES = 16, MAX_PAIRS = 1 << 22, MAX_TRIPS = 512 };

/* One side of the equation: `values[k]` where the index is `lowest + k`. */
typedef struct {
    Term *index;
    Wide lowest;
    Wide *values;
    unsigned count;
} Column;

static bool read_table(const LoopQuery *query, const Term *sum, unsigned at, Column *column)
{
    const Term *entry = sum_monomial(sum, at);
    if (sum_count(sum) != 2 || entry->kind != TERM_APPLY || entry->value != APPLY_TABLE)
        return false;
    const Table *table = entry->data;
    *column =
        (Column){entry->operands[0], 0, ARENA_NEW(query->state->arena, Wide, table->count), table->count};
    for (unsigned i = 0; i < table->count; i++)
        column->values[i] = sum_factor(sum, at) * table->entries[i];
    return true;
}

static bool tabulate(const LoopQuery *query, Term *part, Term *counter, Column *column)
{
    if (counter->high - counter->low >= MAX_TRIPS)
        return false;
    unsigned count = (unsigned)(counter->high - counter->low + 1);
    *column = (Column){counter, counter->low, ARENA_NEW(query->state->arena, Wide, count), count};
    for (unsigned i = 0; i < count; i++) {
        const Term *value =
            term_replace(query->terms, part, counter, term_constant(query->terms, counter->low + i));
        if (value->kind != TERM_CONSTANT)
            return false;
        column->values[i] = value->value;
    }
    return true;
}

static bool is_nonlinear(const Term *term, const void *data)
{
    (void)data;
    return term->kind == TERM_PRODUCT || term->kind == TERM_APPLY;
}

/* The two sides, without the sum's constant. */
static bool read_columns(const LoopQuery *query, Term *sum, Column columns[2])
{
    Terms *terms = query->terms;
    if (sum_count(sum) == 2 && read_table(query, sum, 0, &columns[0]) &&
        read_table(query, sum, 1, &columns[1]))
        return true;
    Term *counter = query->iteration->counter, *parts[] = {terms->no, terms->no};
    for (unsigned i = 0; i < sum_count(sum); i++) {
        unsigned side = term_mentions(terms, sum_monomial(sum, i), counter) ? 0 : 1;
        parts[side] =
            term_add(terms, parts[side], term_scale(terms, sum_monomial(sum, i), sum_factor(sum, i)));
    }
    return term_find(terms, sum, is_nonlinear, NULL) && tabulate(query, parts[0], counter, &columns[0]) &&
           tabulate(query, parts[1], second(query, counter), &columns[1]);
}

static Term *index_is(Terms *terms, const Column *column, unsigned at)
{
    return term_equal(terms, column->index, term_constant(terms, column->lowest + at));
}

GPtrArray *table_cases(const LoopQuery *query, Term *overlap)
{
    Terms *terms = query->terms;
    Column sides[2];
    if (overlap->kind != TERM_IS_ZERO || !read_columns(query, overlap->operands[0], sides) ||
        (size_t)sides[0].count * sides[1].count > MAX_PAIRS)
        return NULL;
    Wide constant = sum_constant(overlap->operands[0]);
    bool has_diagonal = sides[0].count == sides[1].count && sides[0].lowest == sides[1].lowest;
    for (unsigned i = 0; i < sides[0].count && has_diagonal; i++)
        has_diagonal = sides[0].values[i] + sides[1].values[i] + constant == 0;
    GPtrArray *cases = g_ptr_array_new();
    for (unsigned a = 0; a < sides[0].count && cases->len <= MAX_CASES; a++)
        for (unsigned b = 0; b < sides[1].count && cases->len <= MAX_CASES; b++)
            if (sides[0].values[a] + sides[1].values[b] + constant == 0 && !(has_diagonal && a == b))
                g_ptr_array_add(
                    cases, term_and(terms, index_is(terms, &sides[0], a), index_is(terms, &sides[1], b)));
    if (cases->len > MAX_CASES)
        g_ptr_array_add(cases, overlap);
    else if (has_diagonal)
        g_ptr_array_add(cases, term_equal(terms, sides[0].index, sides[1].index));
    return cases;
}
