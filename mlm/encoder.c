/* The forward pass. train/network.cpp is the same network on libtorch, and a test holds the two together. */
#include "mlm/matrix.h"
#include "mlm/model.h"

#include <math.h>

static Matrix matrix_new(size_t rows, size_t columns)
{
    return (Matrix){g_new0(float, rows *columns), rows, columns, columns};
}

static void matrix_clear(Matrix *matrix)
{
    g_free(matrix->values);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matrix, matrix_clear)

static float *row_of(Matrix matrix, size_t row)
{
    return &matrix.values[row * matrix.stride];
}

static Matrix weights(const ModelTensor *tensor)
{
    return (Matrix){tensor->values, tensor->rows, tensor->columns, tensor->columns};
}

static size_t padded(size_t count)
{
    return (count + LANES - 1) / LANES * LANES;
}

/* Each row divided by its root mean square, times a gain. */
static Matrix normalised(Matrix x, const ModelTensor *gain)
{
    Matrix result = matrix_new(x.rows, x.columns);
    for (size_t row = 0; row < x.rows; row++) {
        const float *values = row_of(x, row);
        float squares = 0;
        for (size_t i = 0; i < x.columns; i++)
            squares += values[i] * values[i];
        float scale = 1 / sqrtf(squares / (float)x.columns + NORM_EPSILON);
        for (size_t i = 0; i < x.columns; i++)
            row_of(result, row)[i] = values[i] * scale * gain->values[i];
    }
    return result;
}

static Matrix affine(Matrix x, const ModelTensor *factors, const ModelTensor *bias)
{
    Matrix result = matrix_new(x.rows, factors->columns);
    for (size_t row = 0; row < x.rows; row++)
        for (size_t i = 0; i < result.columns; i++)
            row_of(result, row)[i] = bias->values[i];
    matrix_add_product(result, x, weights(factors));
    return result;
}

/* For each position, the cosines and then the sines of its angles. */
static Matrix rotations(size_t count, size_t head_width)
{
    Matrix result = matrix_new(count, head_width);
    size_t half = head_width / 2;
    for (size_t i = 0; i < half; i++) {
        double frequency = pow(ROTARY_BASE, -(double)i / (double)half);
        for (size_t position = 0; position < count; position++) {
            row_of(result, position)[i] = cosf((float)((double)position * frequency));
            row_of(result, position)[half + i] = sinf((float)((double)position * frequency));
        }
    }
    return result;
}

/* Turns the queries and keys of every head by their position. */
static void rotate(Matrix qkv, Matrix turns)
{
    size_t half = turns.columns / 2;
    for (size_t position = 0; position < qkv.rows; position++) {
        const float *cosines = row_of(turns, position), *sines = cosines + half;
        for (size_t head = 0; head < qkv.columns / 3 * 2; head += turns.columns) {
            float *low = row_of(qkv, position) + head, *high = low + half;
            for (size_t i = 0; i < half; i++) {
                float turned = low[i] * cosines[i] - high[i] * sines[i];
                high[i] = low[i] * sines[i] + high[i] * cosines[i];
                low[i] = turned;
            }
        }
    }
}

/* Returns the sum by which the result is still to be divided. */
static float exponentiate(float *scores, size_t count, float scale)
{
    float highest = scores[0], sum = 0;
    for (size_t i = 1; i < count; i++)
        highest = MAX(highest, scores[i]);
    for (size_t i = 0; i < count; i++) {
        float exponent = (scores[i] - highest) * scale;
        scores[i] = exponent < -20 ? 0 : expf(exponent);
        sum += scores[i];
    }
    return sum;
}

/* Fills one head's columns of `mixed`, whose rows are those of the tokens from `top` on. */
static void attend(Matrix mixed, Matrix qkv, size_t top, size_t first, size_t head_width)
{
    size_t count = qkv.rows, width = mixed.columns;
    g_auto(Matrix) keys = matrix_new(head_width, padded(count));
    g_auto(Matrix) values = matrix_new(count, padded(head_width));
    for (size_t position = 0; position < count; position++) {
        for (size_t i = 0; i < head_width; i++) {
            row_of(keys, i)[position] = row_of(qkv, position)[width + first + i];
            row_of(values, position)[i] = row_of(qkv, position)[2 * width + first + i];
        }
    }
    g_auto(Matrix) scores = matrix_new(mixed.rows, keys.columns);
    g_auto(Matrix) result = matrix_new(mixed.rows, values.columns);
    g_autofree float *sums = g_new(float, mixed.rows);
    matrix_add_product(scores, (Matrix){row_of(qkv, top) + first, mixed.rows, head_width, qkv.stride}, keys);
    scores.columns = count;
    for (size_t row = 0; row < mixed.rows; row++)
        sums[row] = exponentiate(row_of(scores, row), count, 1 / sqrtf((float)head_width));
    matrix_add_product(result, scores, values);
    for (size_t row = 0; row < mixed.rows; row++)
        for (size_t i = 0; i < head_width; i++)
            row_of(mixed, row)[first + i] = row_of(result, row)[i] / sums[row];
}

/* Updates `rows` rows of x, from `top` on. */
static void run_layer(const Model *model, unsigned layer, Matrix x, size_t top, size_t rows, Matrix turns)
{
    g_auto(Matrix) input = normalised(x, layer_tensor(model, layer, TENSOR_ATTENTION_GAIN));
    g_auto(Matrix) qkv =
        affine(input, layer_tensor(model, layer, TENSOR_QKV), layer_tensor(model, layer, TENSOR_QKV_BIAS));
    g_auto(Matrix) mixed = matrix_new(rows, x.columns);
    rotate(qkv, turns);
    for (size_t first = 0; first < x.columns; first += turns.columns)
        attend(mixed, qkv, top, first, turns.columns);
    x = (Matrix){row_of(x, top), rows, x.columns, x.stride};
    matrix_add_product(x, mixed, weights(layer_tensor(model, layer, TENSOR_MERGE)));

    g_auto(Matrix) middle = normalised(x, layer_tensor(model, layer, TENSOR_FEED_GAIN));
    g_auto(Matrix) hidden = affine(middle, layer_tensor(model, layer, TENSOR_EXPAND),
                                   layer_tensor(model, layer, TENSOR_EXPAND_BIAS));
    for (size_t i = 0; i < hidden.rows * hidden.columns; i++)
        hidden.values[i] = MAX(hidden.values[i], 0);
    matrix_add_product(x, hidden, weights(layer_tensor(model, layer, TENSOR_CONTRACT)));
}

float *model_encode(const Model *model, const GArray *ids, unsigned label)
{
    const Settings *settings = &model->settings;
    Matrix embedding = weights(&model->tensors[TENSOR_EMBEDDING]);
    g_auto(Matrix) x = matrix_new(ids->len, settings->width);
    g_auto(Matrix) turns = rotations(ids->len, settings->width / settings->heads);
    for (size_t position = 0; position < ids->len; position++)
        for (size_t i = 0; i < x.columns; i++)
            row_of(x, position)[i] = row_of(embedding, (size_t)g_array_index(ids, int, position))[i];
    for (unsigned layer = 0; layer + 1 < settings->layers; layer++)
        run_layer(model, layer, x, 0, ids->len, turns);
    run_layer(model, settings->layers - 1, x, label, 1, turns);
    return normalised((Matrix){row_of(x, label), 1, x.columns, x.stride}, &model->tensors[TENSOR_FINAL_GAIN])
        .values;
}

float model_logit(const Model *model, const float *row, unsigned word)
{
    const float *embedding = row_of(weights(&model->tensors[TENSOR_EMBEDDING]), word);
    float logit = model->tensors[TENSOR_OUTPUT_BIAS].values[word];
    for (size_t i = 0; i < model->settings.width; i++)
        logit += row[i] * embedding[i];
    return logit;
}
