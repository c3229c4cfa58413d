#include "analysis/equivalence/difference.h"

#include "analysis/equivalence/trial.h"

/* In accesses: for the small sizes, for one further run of both versions, and for all of those. */
enum { QUICK_STEPS = 100000, RUN_STEPS = 4000000, SEARCH_STEPS = 12000000, MAX_SMALL = 5, OTHER_SIZE = 3 };

typedef struct {
    Arena *arena;
    const ScopPair *pair;
    bool *are_sizes; /* by parameter: control or a subscript depends on it */
    unsigned size_count, runs;
    Wide *values;
    long steps;
    const OutputDifference *found;
} Search;

static Search search_new(Arena *arena, const ScopPair *pair, long steps)
{
    unsigned count = pair->parameters->len;
    Search search = {arena, pair, ARENA_NEW(pair->arena, bool, count + 1),
                     0,     0,    ARENA_NEW(pair->arena, Wide, count + 1),
                     steps, NULL};
    for (unsigned i = 0; i < count; i++) {
        const Term *leaf = ((const Parameter *)pair->parameters->pdata[i])->leaf;
        for (Version version = ORIGINAL; version < VERSIONS; version++) {
            for (unsigned j = 0; j < pair->references[version]->len && !search.are_sizes[i]; j++) {
                const Reference *reference = pair->references[version]->pdata[j];
                search.are_sizes[i] =
                    term_mentions(pair->terms, reference->domain, leaf) ||
                    term_mentions(pair->terms, reference->offset, leaf) ||
                    (reference->value && term_mentions(pair->terms, reference->value, leaf));
            }
        }
        search.size_count += search.are_sizes[i];
    }
    return search;
}

static const char *value_text(Arena *arena, Estimate value, Estimate other)
{
    enum { FEW_DIGITS = 6, ALL_DIGITS = 17 };
    if (!value.is_real)
        return arena_printf(arena, "%s%" G_GUINT64_FORMAT, value.whole < 0 ? "-" : "",
                            (uint64_t)ABS(value.whole));
    bool are_close = ABS(value.real - other.real) < 1e-4 * ABS(value.real);
    return arena_printf(arena, "%.*g", are_close ? ALL_DIGITS : FEW_DIGITS, value.real);
}

static const char *element_text(Arena *arena, const Cell *cell)
{
    const Array *array = cell->array;
    if (array->has_members)
        return arena_printf(arena, "%s (%" G_GINT64_FORMAT " bytes into %s)", cell->writer->text,
                            cell->offset * array->type->size, array->name);
    g_autoptr(GString) text = g_string_new(array->name);
    for (unsigned i = 0; i < MIN(array->is_flat ? cell->writer->leading : array->rank, SHOWN_SUBSCRIPTS); i++)
        g_string_append_printf(text, "[%d]", cell->subscripts[i]);
    if (array->is_flat)
        g_string_append_printf(text, "[%" G_GINT64_FORMAT "]", cell->offset);
    return arena_printf(arena, "%s", text->str);
}

/* Elements come before scalars, and otherwise the order is the same on every run. */
static bool comes_first(const Cell *a, const Cell *b)
{
    if (a->array != b->array)
        return (a->array->rank == 0) != (b->array->rank == 0) ? a->array->rank > 0
               : !g_str_equal(a->array->name, b->array->name)
                   ? g_strcmp0(a->array->name, b->array->name) < 0
                   : a->offset * a->array->type->size < b->offset * b->array->type->size;
    for (unsigned i = 0; i < MIN(a->writer->leading, SHOWN_SUBSCRIPTS); i++)
        if (a->subscripts[i] != b->subscripts[i])
            return a->subscripts[i] < b->subscripts[i];
    return a->offset < b->offset;
}

static void tell(Search *search, const TrialInput *input, GHashTable *const memories[VERSIONS],
                 const Cell *cell)
{
    Arena *arena = search->arena;
    Estimate own = value_in(input, memories[ORIGINAL], cell),
             other = value_in(input, memories[REWRITTEN], cell);
    OutputDifference found = {arena_list(arena), element_text(arena, cell), value_text(arena, own, other),
                              value_text(arena, other, own)};
    for (unsigned i = 0; i < search->pair->parameters->len; i++) {
        const char *name = ((const Parameter *)search->pair->parameters->pdata[i])->name;
        ChosenValue value = {arena_printf(arena, "%s", name), (long long)search->values[i]};
        if (search->are_sizes[i])
            g_ptr_array_add(found.parameters, arena_copy(arena, &value, sizeof value));
    }
    search->found = arena_copy(arena, &found, sizeof found);
}

static void try_values(Search *search)
{
    for (unsigned i = 0; i < search->pair->parameters->len; i++) {
        const Term *leaf = ((const Parameter *)search->pair->parameters->pdata[i])->leaf;
        search->values[i] =
            CLAMP(search->are_sizes[i] ? search->values[i] : OTHER_SIZE, leaf->low, leaf->high);
    }
    if (search->found || search->steps <= 0)
        return;
    long steps = MIN(search->steps, RUN_STEPS);
    TrialInput input = {search->pair, search->values, search->runs++, steps};
    g_autoptr(GHashTable) own = run_version(&input, ORIGINAL),
                          other = own ? run_version(&input, REWRITTEN) : NULL;
    GHashTable *const memories[] = {own, other};
    search->steps -= steps - input.steps;
    const Cell *first = NULL;
    for (Version version = ORIGINAL; other && version < VERSIONS; version++) {
        GHashTableIter cells;
        g_hash_table_iter_init(&cells, memories[version]);
        for (void *key = NULL; g_hash_table_iter_next(&cells, &key, NULL);) {
            const Cell *cell = key;
            if (cell->array->is_output && cell->array->is_observed && (!first || comes_first(cell, first)) &&
                surely_differ(value_in(&input, own, cell), value_in(&input, other, cell)))
                first = cell;
        }
    }
    if (first)
        tell(search, &input, memories, first);
}

/* The sizes are `size`, and `slope` more for each that comes before; or only the one at `single` is. */
static void try_shape(Search *search, int size, int slope, int single)
{
    for (int i = 0, rank = 0; i < (int)search->pair->parameters->len; rank += search->are_sizes[i++])
        search->values[i] = single >= 0
                                ? (rank == single ? size : OTHER_SIZE)
                                : size + (slope < 0 ? (int)search->size_count - 1 - rank : slope * rank);
    try_values(search);
}

static void try_size(Search *search, int size)
{
    try_shape(search, size, 0, -1);
    for (int slope = -1; search->size_count > 1 && slope <= 1; slope += 2)
        try_shape(search, size, slope, -1);
}

const OutputDifference *differ_at_small_sizes(Arena *arena, const ScopPair *pair)
{
    Search search = search_new(arena, pair, QUICK_STEPS);
    for (int size = 1; size <= (search.size_count > 0 ? MAX_SMALL : 2); size++)
        try_size(&search, size);
    return search.found;
}

/* The sizes lie around those of usual tiles. */
const OutputDifference *differ_at_any_size(Arena *arena, const ScopPair *pair, const GPtrArray *suspects)
{
    static const int sizes[] = {6, 7, 8, 9, 10, 11, 0, 16, 17, 32, 33, 35, 64, 67, 131};
    Search search = search_new(arena, pair, SEARCH_STEPS);
    for (unsigned more = 0; suspects && more <= 2; more++) {
        for (unsigned i = 0; i < suspects->len; i++)
            search.values[i] =
                (suspects->pdata[i] ? ((const Term *)suspects->pdata[i])->value : OTHER_SIZE) + more;
        try_values(&search);
    }
    for (size_t i = 0; i < (search.size_count > 0 ? G_N_ELEMENTS(sizes) : 2); i++) {
        for (int single = 0; search.size_count > 1 && single < (int)search.size_count; single++)
            try_shape(&search, sizes[i], 0, single);
        try_size(&search, sizes[i]);
    }
    return search.found;
}
