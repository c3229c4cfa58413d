/* Prints a model's loops a second, and the bytes and the nanoseconds a token of its encoder's linear layers.
 */
#include "bench/loops.h"
#include "mlm/infer/encode.h"

#include <time.h>

enum { ROUNDS = 7, TOKENS = 48, REPEATS = 100 };

static double seconds_since(clock_t start)
{
    return (double)MAX(clock() - start, 1) / CLOCKS_PER_SEC;
}

static double loops_a_second(const Model *model, const GArray *samples)
{
    g_autoptr(Encoder) encoder = encoder_new(model, NULL);
    clock_t start = clock();
    for (unsigned i = 0; i < samples->len; i++) {
        g_autoptr(GArray) ids = sample_as_voted(&g_array_index(samples, Sample, i));
        g_autofree float *row = encoder_run(encoder, ids, 0);
        sample_odds(model, row, SAMPLING_SKIPPING);
    }
    return samples->len / seconds_since(start);
}

/* Floats are multiplied densely. The time for bits includes making them. */
static double linear_seconds(const Model *model)
{
    const Kernels *kernels = best_kernels();
    size_t widest = MAX(3 * model->settings.width, model->settings.hidden);
    float *inputs = g_aligned_alloc0(TOKENS * widest, sizeof(float), ALIGNMENT),
          *sums = g_aligned_alloc0(TOKENS * widest, sizeof(float), ALIGNMENT);
    g_autofree uint32_t *words = g_new0(uint32_t, TOKENS *words_for(widest));
    clock_t start = clock();
    for (unsigned i = 0; i < REPEATS * model->tensor_count; i++) {
        const ModelTensor *matrix = &model->tensors[i % model->tensor_count];
        Matrix x = {inputs, TOKENS, matrix->rows, matrix->rows},
               sum = {sums, TOKENS, matrix->columns, matrix->columns};
        Bits bits = {words, TOKENS, words_for(matrix->rows)};
        if (matrix->signs) {
            kernels->binarise(bits, x, model->settings.binary);
            kernels->set_bit_product(sum, sum, bits, matrix->signs, 0);
        } else if (matrix->pairs) {
            kernels->set_integer_product(sum, sum, x, matrix, 0);
        } else if (is_layer_matrix(model, i % model->tensor_count)) {
            kernels->set_product(sum, sum, x,
                                 (Matrix){matrix->values, matrix->rows, matrix->columns, matrix->columns});
        }
    }
    double seconds = seconds_since(start);
    g_aligned_free(inputs);
    g_aligned_free(sums);
    return seconds / (REPEATS * TOKENS);
}

/* In its file, with their scales. */
static size_t linear_bytes(const Model *model)
{
    size_t bytes = 0;
    for (unsigned i = 0; i < model->tensor_count; i++) {
        const ModelTensor *matrix = &model->tensors[i];
        size_t column = matrix->signs ? words_for(matrix->rows) * sizeof(uint32_t)
                                      : matrix->rows * (matrix->scales ? 1 : sizeof(float));
        bytes +=
            is_layer_matrix(model, i) ? matrix->columns * (column + (matrix->scales ? sizeof(float) : 0)) : 0;
    }
    return bytes;
}

int main(int count, char **arguments)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Model) model = count > 2 ? model_named(arguments[1], &error) : NULL;
    g_autoptr(GArray) samples = model ? read_loops(model, (const char *const *)&arguments[2], &error) : NULL;
    if (!samples) {
        g_printerr("%s\n", error ? error->message : "usage: throughput MODEL CORPUS...");
        return 2;
    }
    double loops = 0, seconds = G_MAXDOUBLE;
    for (int round = 0; round < ROUNDS; round++) {
        double now[] = {loops_a_second(model, samples), linear_seconds(model)};
        loops = MAX(loops, now[0]);
        seconds = MIN(seconds, now[1]);
    }
    g_print("%.0f %zu %.0f\n", loops, linear_bytes(model), 1e9 * seconds);
    return 0;
}
