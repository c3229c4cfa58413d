#include "mlm/infer/encode.h"

#include <math.h>

enum { BATCH_TOKENS = 128 }; /* their rows stay in the second cache, beside a layer's weights */

Encoder *encoder_new(const Model *model, const Graph *graph)
{
    Encoder *encoder = g_new0(Encoder, 1);
    encoder->model = model;
    encoder->graph = graph;
    encoder->rows = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    encoder->odds = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    encoder->ids = g_array_new(FALSE, FALSE, sizeof(int));
    encoder->sequences = g_array_new(FALSE, FALSE, sizeof(Sequence));
    encoder->awaited = g_ptr_array_new();
    return encoder;
}

void encoder_free(Encoder *encoder)
{
    buffers_clear(&encoder->buffers);
    g_hash_table_unref(encoder->rows);
    g_hash_table_unref(encoder->odds);
    g_array_unref(encoder->ids);
    g_array_unref(encoder->sequences);
    g_ptr_array_unref(encoder->awaited);
    g_free(encoder);
}

static float *scores_by_graph(const Graph *graph, const GArray *ids, unsigned label)
{
    g_autofree int32_t *scores = graph_run(graph, &g_array_index(ids, int, 0), ids->len, label);
    float *row = g_new0(float, graph->words);
    for (unsigned i = 0; i < graph_last(graph)->columns; i++)
        row[graph->first_word + i] = ldexpf((float)scores[i], -(int)graph->score_fraction);
    return row;
}

float *encoder_run(Encoder *encoder, const GArray *ids, unsigned label)
{
    if (encoder->graph)
        return scores_by_graph(encoder->graph, ids, label);
    float *row = g_new(float, encoder->model->settings.width);
    Sequences batch = {&g_array_index(ids, int, 0), &(Sequence){ids->len, label}, 1};
    best_kernels()->encode(encoder->model, &encoder->buffers, batch, &row);
    return row;
}

static GBytes *key_of(const GArray *ids, unsigned label)
{
    GByteArray *bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const guint8 *)ids->data, ids->len * (guint)sizeof(int));
    g_byte_array_append(bytes, (const guint8 *)&label, sizeof label);
    return g_byte_array_free_to_bytes(bytes);
}

static void run_batch(Encoder *encoder)
{
    if (encoder->awaited->len == 0)
        return;
    Sequences batch = {&g_array_index(encoder->ids, int, 0), &g_array_index(encoder->sequences, Sequence, 0),
                       encoder->sequences->len};
    best_kernels()->encode(encoder->model, &encoder->buffers, batch, (float *const *)encoder->awaited->pdata);
    g_array_set_size(encoder->ids, 0);
    g_array_set_size(encoder->sequences, 0);
    g_ptr_array_set_size(encoder->awaited, 0);
}

void encoder_expect(Encoder *encoder, const GArray *ids, unsigned label)
{
    if (encoder->graph || encoder->model->settings.binary == BINARY_DITHER)
        return;
    g_autoptr(GBytes) key = key_of(ids, label);
    if (g_hash_table_contains(encoder->rows, key))
        return;
    if (encoder->ids->len + ids->len > BATCH_TOKENS)
        run_batch(encoder);
    float *row = g_new(float, encoder->model->settings.width);
    g_hash_table_insert(encoder->rows, g_bytes_ref(key), row);
    g_ptr_array_add(encoder->awaited, row);
    g_array_append_vals(encoder->ids, ids->data, ids->len);
    g_array_append_vals(encoder->sequences, &(Sequence){ids->len, label}, 1);
}

const float *encoder_recall(Encoder *encoder, const GArray *ids, unsigned label)
{
    run_batch(encoder);
    g_autoptr(GBytes) key = key_of(ids, label);
    float *row = g_hash_table_lookup(encoder->rows, key);
    if (!row) {
        row = encoder_run(encoder, ids, label);
        g_hash_table_insert(encoder->rows, g_bytes_ref(key), row);
    }
    return row;
}

float encoder_logit(const Encoder *encoder, const float *row, unsigned word)
{
    return encoder->graph ? row[word] : model_logit(encoder->model, row, word);
}

Odds encoder_odds(const Encoder *encoder, const float *row, Sampling sampling)
{
    return encoder->graph ? (Odds){.mean = row[WORD_PARALLEL] - row[WORD_EMPTY]}
                          : sample_odds(encoder->model, row, sampling);
}

Odds encoder_recall_odds(Encoder *encoder, const float *row)
{
    Odds *odds = g_hash_table_lookup(encoder->odds, row);
    if (!odds) {
        odds = g_memdup2((Odds[]){encoder_odds(encoder, row, SAMPLING_SKIPPING)}, sizeof(Odds));
        g_hash_table_insert(encoder->odds, (void *)row, odds);
    }
    return *odds;
}
