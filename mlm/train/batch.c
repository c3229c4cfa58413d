/* Batches, and the masking of their tokens. */
#include "mlm/train/dataset.h"

#include "mlm/tokens/normalise.h"

/* Of the chosen tokens, 80% are masked, 10% replaced and 10% kept. */
#define CHOSEN_SHARE 0.15
#define MASKED_SHARE 0.8
#define REPLACED_SHARE 0.1

/* A label counts for this many other tokens. */
#define OWN_LABEL_WEIGHT 16.0F
#define INNER_LABEL_WEIGHT 4.0F
#define MIXED_SHARE 0.25

void shuffle(GPtrArray *list, GRand *random)
{
    for (unsigned i = list->len; random && i > 1; i--) {
        int other = g_rand_int_range(random, 0, (int)i);
        void *item = list->pdata[i - 1];
        list->pdata[i - 1] = list->pdata[other];
        list->pdata[other] = item;
    }
}

static int compare_lengths(const void *left, const void *right)
{
    return (int)(*(Sample *const *)left)->ids->len - (int)(*(Sample *const *)right)->ids->len;
}

GPtrArray *plan_batches(const GArray *samples, unsigned tokens, GRand *random)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (unsigned i = 0; i < samples->len; i++)
        g_ptr_array_add(order, &g_array_index(samples, Sample, i));
    shuffle(order, random);
    g_ptr_array_sort(order, compare_lengths);
    GPtrArray *batches = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref), *batch = NULL;
    for (unsigned i = 0; i < order->len; i++) {
        Sample *sample = order->pdata[i];
        if (!batch || (batch->len + 1) * sample->ids->len > tokens) {
            batch = g_ptr_array_new();
            g_ptr_array_add(batches, batch);
        }
        g_ptr_array_add(batch, sample);
    }
    shuffle(batches, random);
    return batches;
}

static void ask_for(Batch *batch, int64_t answer, float weight)
{
    int64_t position = batch->ids->len;
    g_array_append_val(batch->positions, position);
    g_array_append_val(batch->answers, answer);
    g_array_append_val(batch->weights, weight);
}

/* Returns the id that the model gets to see. */
static int64_t disguise(Batch *batch, const Model *model, const Sample *sample, unsigned at, Masking masking,
                        GRand *random)
{
    int id = g_array_index(sample->ids, int, at);
    if (masking != MASK_PAPER && (id == WORD_PARALLEL || id == WORD_EMPTY)) {
        bool is_own = at == 0 || !is_by_loop(model->settings.variant);
        if (is_own || masking == MASK_MIXED)
            ask_for(batch, id,
                    sample->weight *
                        (at == 0 ? OWN_LABEL_WEIGHT / (float)sample->windows : INNER_LABEL_WEIGHT));
        return WORD_MASK;
    }
    if (!random || id == WORD_MASK || g_rand_double(random) >= CHOSEN_SHARE)
        return id;
    ask_for(batch, id, 1);
    double choice = g_rand_double(random);
    if (choice < MASKED_SHARE || model->vocabulary->len == SPECIAL_WORDS)
        return WORD_MASK;
    return choice < MASKED_SHARE + REPLACED_SHARE
               ? g_rand_int_range(random, SPECIAL_WORDS, (int)model->vocabulary->len)
               : id;
}

Batch batch_new(const Model *model, const GPtrArray *samples, Masking masking, GRand *random)
{
    Batch batch = {.rows = samples->len,
                   .ids = g_array_new(FALSE, FALSE, sizeof(int64_t)),
                   .positions = g_array_new(FALSE, FALSE, sizeof(int64_t)),
                   .answers = g_array_new(FALSE, FALSE, sizeof(int64_t)),
                   .weights = g_array_new(FALSE, FALSE, sizeof(float))};
    for (unsigned row = 0; row < samples->len; row++)
        batch.length = MAX(batch.length, ((const Sample *)samples->pdata[row])->ids->len);
    for (unsigned row = 0; row < samples->len; row++) {
        const Sample *sample = samples->pdata[row];
        GRand *chooser =
            masking == MASK_PAPER || (masking == MASK_MIXED && g_rand_double(random) < MIXED_SHARE) ? random
                                                                                                    : NULL;
        for (unsigned at = 0; at < batch.length; at++) {
            int64_t id =
                at < sample->ids->len ? disguise(&batch, model, sample, at, masking, chooser) : WORD_PADDING;
            g_array_append_val(batch.ids, id);
        }
    }
    return batch;
}

void batch_clear(Batch *batch)
{
    g_array_unref(batch->ids);
    g_array_unref(batch->positions);
    g_array_unref(batch->answers);
    g_array_unref(batch->weights);
}
