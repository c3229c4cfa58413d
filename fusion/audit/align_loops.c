/* Which loop of a tool's output is which of the original. Within a function, loops are aligned in their order
 * so that they are most alike; those that a tool has moved are paired afterwards. */
#include "fusion/audit/originals.h"

#define LEAST_LIKENESS 0.45
#define LEAST_MOVED_LIKENESS 0.8
#define COUNTER_WEIGHT 0.15
#define DEPTH_WEIGHT 0.1

/* A loop is sought this far from the diagonal of the alignment. */
enum { BAND = 200 };

typedef struct {
    const LoopReport *loop;
    guint8 *bits;
    size_t size;
    bool is_taken;
} Candidate;

static void candidate_clear(void *candidate)
{
    g_free(((Candidate *)candidate)->bits);
}

/* function -> GArray of Candidate */
static GHashTable *candidates_of(const FileReport *file)
{
    GHashTable *functions =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    for (unsigned i = 0; i < file->loops->len; i++) {
        const LoopReport *loop = file->loops->pdata[i];
        const char *name = loop->function ? loop->function : "";
        GArray *candidates = g_hash_table_lookup(functions, name);
        if (!candidates) {
            candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
            g_array_set_clear_func(candidates, candidate_clear);
            g_hash_table_insert(functions, (void *)name, candidates);
        }
        Candidate candidate = {.loop = loop};
        candidate.bits = g_base64_decode(loop->signature->names, &candidate.size);
        g_array_append_val(candidates, candidate);
    }
    return functions;
}

/* From 0 to 1. */
static double likeness(const Candidate *a, const Candidate *b)
{
    unsigned both = 0, either = 0;
    for (size_t i = 0; i < MIN(a->size, b->size); i++) {
        both += (unsigned)__builtin_popcount(a->bits[i] & b->bits[i]);
        either += (unsigned)__builtin_popcount(a->bits[i] | b->bits[i]);
    }
    return (1 - COUNTER_WEIGHT - DEPTH_WEIGHT) * (either > 0 ? both / (double)either : 1) +
           COUNTER_WEIGHT * (g_strcmp0(a->loop->counter, b->loop->counter) == 0) +
           DEPTH_WEIGHT * (a->loop->depth == b->loop->depth);
}

static void pair(Candidate *original, Candidate *output, GHashTable *twins)
{
    original->is_taken = output->is_taken = true;
    g_hash_table_insert(twins, (void *)original->loop, (void *)output->loop);
}

/* For the first `row` loops of one side and the first `column` of the other, the best sum of likenesses. Only
 * a band of each row is kept. */
typedef struct {
    unsigned rows, columns;
    double *sums;
} Alignment;

static unsigned band_start(const Alignment *alignment, unsigned row)
{
    unsigned middle = (unsigned)((guint64)row * alignment->columns / alignment->rows);
    return middle - MIN(middle, BAND);
}

static double *sum_at(const Alignment *alignment, unsigned row, unsigned column)
{
    unsigned start = band_start(alignment, row);
    return &alignment->sums[(size_t)row * (2 * BAND + 1) + MIN(column - MIN(column, start), 2 * BAND)];
}

static void align(GArray *originals, GArray *outputs, GHashTable *twins)
{
    g_autofree double *sums = g_new0(double, (size_t)(originals->len + 1) * (2 * BAND + 1));
    Alignment alignment = {originals->len, outputs->len, sums};
    for (unsigned row = 1; row <= alignment.rows; row++) {
        unsigned start = band_start(&alignment, row);
        for (unsigned column = MAX(start, 1); column <= MIN(start + 2 * BAND, alignment.columns); column++) {
            double gain = likeness(&g_array_index(originals, Candidate, row - 1),
                                   &g_array_index(outputs, Candidate, column - 1));
            double skipped = MAX(*sum_at(&alignment, row - 1, column), *sum_at(&alignment, row, column - 1));
            *sum_at(&alignment, row, column) =
                MAX(skipped, gain >= LEAST_LIKENESS ? *sum_at(&alignment, row - 1, column - 1) + gain : 0);
        }
    }
    for (unsigned row = alignment.rows, column = alignment.columns; row > 0 && column > 0;) {
        double sum = *sum_at(&alignment, row, column);
        if (sum <= *sum_at(&alignment, row - 1, column))
            row--;
        else if (column > band_start(&alignment, row) && sum <= *sum_at(&alignment, row, column - 1))
            column--;
        else
            pair(&g_array_index(originals, Candidate, --row), &g_array_index(outputs, Candidate, --column),
                 twins);
    }
}

static void pair_moved(GArray *originals, GArray *outputs, GHashTable *twins)
{
    for (unsigned i = 0; i < originals->len; i++) {
        Candidate *original = &g_array_index(originals, Candidate, i), *best = NULL;
        double most = LEAST_MOVED_LIKENESS;
        for (unsigned j = 0; !original->is_taken && j < outputs->len; j++) {
            Candidate *output = &g_array_index(outputs, Candidate, j);
            if (!output->is_taken && likeness(original, output) > most) {
                most = likeness(original, output);
                best = output;
            }
        }
        if (best)
            pair(original, best, twins);
    }
}

void align_loops(const FileReport *original, const FileReport *output, GHashTable *twins)
{
    g_autoptr(GHashTable) before = candidates_of(original), after = candidates_of(output);
    GHashTableIter functions;
    g_hash_table_iter_init(&functions, before);
    for (void *name = NULL, *originals = NULL; g_hash_table_iter_next(&functions, &name, &originals);) {
        GArray *outputs = g_hash_table_lookup(after, name);
        if (!outputs)
            continue;
        align(originals, outputs, twins);
        pair_moved(originals, outputs, twins);
    }
}
