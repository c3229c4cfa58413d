/* With x0 and y0 from the pass with the means, a sample of a layer is y = y0 + M (x - x0) + (e * S) x.
 * Skipping leaves out each row of the second term whose x - x0 is small, and each of the third whose x is. */
#include "mlm/infer/bayesian_head.h"

#include <math.h>

#define SMALL_CHANGE 0.001F
#define SMALL_INPUT 0.02F
#define DOUBT_DEVIATIONS 2

enum { NOISE_SEED = 1, NOISE_STARTS = 4096, MAX_UNITS = 1024, BAYES_LAYERS = 2 };

typedef struct {
    const ModelTensor *means, *spreads;
    float *input, *output; /* x0 and y0 */
    float *deviations;     /* S, in the rows that have been needed so far */
    bool *has_deviations;
    unsigned *rows, row_count; /* those that a sample has to look at */
} Layer;

/* Standard normal numbers for one row of one sample: a stretch of a pool that never changes. */
static const float *noise_at(unsigned sample, unsigned layer, unsigned row)
{
    static float pool[NOISE_STARTS + MAX_UNITS];
    static gsize is_filled;
    if (g_once_init_enter(&is_filled)) {
        g_autoptr(GRand) random = g_rand_new_with_seed(NOISE_SEED);
        for (size_t i = 0; i < G_N_ELEMENTS(pool); i++) {
            double radius = sqrt(-2 * log(1 - g_rand_double(random)));
            pool[i] = (float)(radius * cos(2 * G_PI * g_rand_double(random)));
        }
        g_once_init_leave(&is_filled, 1);
    }
    guint32 hash = ((row * BAYES_LAYERS + layer) * BAYES_SAMPLES + sample) * 2654435761U;
    return &pool[((hash ^ hash >> 15) * 2246822519U >> 16) % NOISE_STARTS];
}

/* Returns the number of multiplications. */
static size_t add_row(float *restrict sums, const ModelTensor *tensor, size_t row, float factor)
{
    const float *restrict values = &tensor->values[row * tensor->columns];
    for (size_t i = 0; i < tensor->columns; i++)
        sums[i] += values[i] * factor;
    return tensor->columns;
}

static float *affine(const float *input, const ModelTensor *factors, const ModelTensor *bias)
{
    float *output = g_memdup2(bias->values, factors->columns * sizeof(float));
    for (size_t row = 0; row < factors->rows; row++)
        add_row(output, factors, row, input[row]);
    return output;
}

static float *rectified(float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = MAX(values[i], 0);
    return values;
}

/* Takes over the input. The means are followed by their spreads and the bias. */
static Layer layer_new(const ModelTensor *means, float *input, float least_input)
{
    Layer layer = {means,
                   means + 1,
                   input,
                   affine(input, means, means + 2),
                   g_new(float, tensor_size(means)),
                   g_new0(bool, means->rows),
                   g_new(unsigned, means->rows),
                   0};
    for (unsigned row = 0; row < means->rows; row++)
        if (input[row] >= least_input)
            layer.rows[layer.row_count++] = row;
    return layer;
}

static void layer_clear(Layer *layer)
{
    g_free(layer->input);
    g_free(layer->output);
    g_free(layer->deviations);
    g_free(layer->has_deviations);
    g_free(layer->rows);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layer, layer_clear)

static const float *deviations_of(const Layer *layer, size_t row)
{
    size_t columns = layer->means->columns;
    for (size_t i = row * columns; !layer->has_deviations[row] && i < (row + 1) * columns; i++)
        layer->deviations[i] = expf(layer->spreads->values[i]);
    layer->has_deviations[row] = true;
    return &layer->deviations[row * columns];
}

/* Drawing a weight, e * S, is not counted as a multiplication for either kind of sampling. */
static size_t sample_layer(const Layer *layer, unsigned number, unsigned sample, const float *input,
                           float *restrict output, Sampling sampling)
{
    const ModelTensor *means = layer->means;
    const float *start = sampling == SAMPLING_DENSE ? means[2].values : layer->output;
    size_t count = 0;
    for (size_t i = 0; i < means->columns; i++)
        output[i] = start[i];
    for (unsigned at = 0; at < layer->row_count; at++) {
        unsigned row = layer->rows[at];
        float x = input[row], change = x - layer->input[row];
        if (sampling == SAMPLING_SKIPPING && fabsf(change) >= SMALL_CHANGE)
            count += add_row(output, means, row, change);
        if (sampling == SAMPLING_SKIPPING && x < SMALL_INPUT)
            continue;
        const float *noise = noise_at(sample, number, row), *deviations = deviations_of(layer, row),
                    *own = &means->values[(size_t)row * means->columns];
        for (size_t i = 0; sampling == SAMPLING_DENSE && i < means->columns; i++)
            output[i] += (own[i] + noise[i] * deviations[i]) * x;
        for (size_t i = 0; sampling == SAMPLING_SKIPPING && i < means->columns; i++)
            output[i] += noise[i] * deviations[i] * x;
        count += means->columns;
    }
    return count;
}

Odds sample_odds(const Model *model, const float *row, Sampling sampling)
{
    unsigned features = model->settings.features, units = features / FEATURES_PER_UNIT;
    if (features == 0)
        return (Odds){model_logit(model, row, WORD_PARALLEL) - model_logit(model, row, WORD_EMPTY), 0, 0};
    float *inputs =
        affine(row, bayes_tensor(model, TENSOR_FEATURE), bayes_tensor(model, TENSOR_FEATURE_BIAS));
    /* The first layer has the same input in every sample. */
    g_auto(Layer) first = layer_new(bayes_tensor(model, TENSOR_UNIT_MEAN), rectified(inputs, features),
                                    sampling == SAMPLING_SKIPPING ? SMALL_INPUT : 0);
    g_auto(Layer) last = layer_new(bayes_tensor(model, TENSOR_ODDS_MEAN),
                                   rectified(g_memdup2(first.output, units * sizeof(float)), units), 0);
    size_t count = sampling == SAMPLING_DENSE ? 0 : tensor_size(first.means) + tensor_size(last.means);
    if (sampling == SAMPLING_NONE)
        return (Odds){last.output[0], 0, count};
    g_autofree float *middle = g_new0(float, units);
    double sum = 0, squares = 0;
    for (unsigned sample = 0; sample < BAYES_SAMPLES; sample++) {
        float odds = 0;
        count += sample_layer(&first, 0, sample, first.input, middle, sampling);
        count += sample_layer(&last, 1, sample, rectified(middle, units), &odds, sampling);
        sum += odds;
        squares += (double)odds * odds;
    }
    double mean = sum / (double)BAYES_SAMPLES;
    return (Odds){mean, sqrt(MAX(squares / (double)BAYES_SAMPLES - mean * mean, 0)), count};
}

static double calibrated(const Model *model, double odds)
{
    return 1 / (1 + exp(-odds / model->tensors[TENSOR_CALIBRATION].values[CALIBRATION_TEMPERATURE]));
}

double odds_probability(const Model *model, Odds odds)
{
    return calibrated(model, odds.mean);
}

double odds_uncertainty(const Model *model, Odds odds)
{
    return calibrated(model, DOUBT_DEVIATIONS * odds.deviation - fabs(odds.mean));
}

bool odds_are_sure(const Model *model, Odds odds)
{
    return odds_uncertainty(model, odds) <= model->tensors[TENSOR_CALIBRATION].values[CALIBRATION_LIMIT];
}
