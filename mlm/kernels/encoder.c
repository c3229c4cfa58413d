/* The forward pass. train/network.cpp is the same network on libtorch, and a test holds the two together. */
#include "mlm/kernels/vectors.h"

#include <math.h>
#include <string.h>

/* Attention takes so many queries at once, which keeps their scores in the first cache. */
enum { QUERIES = 3 * LANES };

typedef struct {
    const Model *model;
    Sequences batch;
    Matrix x, input, wide, turns, values, queries, result, scores; /* the Buffers, cut to its tokens */
    uint32_t *bits;
} Pass;

static Matrix matrix_new(size_t rows, size_t columns)
{
    return (Matrix){g_aligned_alloc(rows * columns, sizeof(float), ALIGNMENT), rows, columns, columns};
}

static float *row_of(Matrix matrix, size_t row)
{
    return &matrix.values[row * matrix.stride];
}

static Matrix part_of(Matrix matrix, size_t top, size_t rows, size_t left, size_t columns)
{
    return (Matrix){row_of(matrix, top) + left, rows, columns, matrix.stride};
}

static Matrix weights(const ModelTensor *tensor)
{
    return (Matrix){tensor->values, tensor->rows, tensor->columns, tensor->columns};
}

/* In an order that does not depend on the width of the vectors. */
static float sum_of_squares(const float *values, size_t count)
{
    float sums[LANES] = {0};
    size_t whole = count / LANES * LANES;
    for (size_t first = 0; first < whole; first += LANES)
#pragma omp simd
        for (size_t i = 0; i < LANES; i++)
            sums[i] += values[first + i] * values[first + i];
    for (size_t i = whole; i < count; i++)
        sums[i - whole] += values[i] * values[i];
    for (size_t half = LANES / 2; half > 0; half /= 2)
        for (size_t i = 0; i < half; i++)
            sums[i] += sums[half + i];
    return sums[0];
}

/* Each row divided by its root mean square, times a gain. */
static void normalise_rows(Matrix result, Matrix x, const ModelTensor *gain)
{
    for (size_t row = 0; row < x.rows; row++) {
        const float *restrict values = row_of(x, row), *restrict gains = gain->values;
        float *restrict scaled = row_of(result, row);
        float scale = 1 / sqrtf(sum_of_squares(values, x.columns) / (float)x.columns + NORM_EPSILON);
        for (size_t i = 0; i < x.columns; i++)
            scaled[i] = values[i] * scale * gains[i];
    }
}

/* What a linear layer reads: floats, or their bits. */
typedef struct {
    Matrix floats;
    Bits bits;
} Operand;

static Operand operand_of(const Pass *pass, Matrix x)
{
    Bits bits = {pass->bits, x.rows, words_for(x.columns)};
    if (pass->bits)
        NAMED(binarise, KIND)(bits, x, pass->model->settings.binary);
    return (Operand){x, bits};
}

static Operand rows_of(Operand x, size_t top, size_t rows)
{
    return (Operand){part_of(x.floats, top, rows, 0, x.floats.columns),
                     {x.bits.values ? &x.bits.values[top * x.bits.words] : NULL, rows, x.bits.words}};
}

static Operand normalised(const Pass *pass, Matrix result, Matrix x, unsigned layer, unsigned gain)
{
    normalise_rows(result, x, layer_tensor(pass->model, layer, gain));
    unsigned shift = gain == TENSOR_FEED_GAIN ? TENSOR_FEED_SHIFT : TENSOR_ATTENTION_SHIFT;
    const float *restrict shifts = pass->bits ? shift_tensor(pass->model, layer, shift)->values : NULL;
    for (size_t row = 0; shifts && row < x.rows; row++) {
        float *restrict values = row_of(result, row);
        for (size_t i = 0; i < x.columns; i++)
            values[i] += shifts[i];
    }
    return operand_of(pass, result);
}

/* sum = start + x * the columns of `factors` from `left` on */
static void set_linear(Matrix sum, Matrix start, Operand x, const ModelTensor *factors, size_t left)
{
    if (factors->signs)
        NAMED(set_bit_product, KIND)(sum, start, x.bits, factors->signs, left);
    else if (factors->pairs)
        best_kernels()->set_integer_product(sum, start, x.floats, factors, left);
    else
        NAMED(set_product, KIND)(sum, start, x.floats,
                                 part_of(weights(factors), 0, factors->rows, left, sum.columns));
}

/* Some columns of x * factors + bias, in the same columns of `result`. */
static void set_affine(Matrix result, Operand x, const ModelTensor *factors, size_t left, size_t columns)
{
    const ModelTensor *bias = factors + 1;
    set_linear(part_of(result, 0, x.floats.rows, left, columns), (Matrix){.values = bias->values + left}, x,
               factors, left);
}

/* Each position's angles are the last one's, turned once more. */
static void set_turns(Matrix turns)
{
    size_t half = turns.columns / 2;
    for (size_t i = 0; i < half; i++) {
        double angle = pow(ROTARY_BASE, -(double)i / (double)half), step[] = {cos(angle), sin(angle)},
               cosine = 1, sine = 0;
        for (size_t position = 0; position < turns.rows; position++) {
            row_of(turns, position)[i] = (float)cosine;
            row_of(turns, position)[half + i] = (float)sine;
            double next = cosine * step[0] - sine * step[1];
            sine = cosine * step[1] + sine * step[0];
            cosine = next;
        }
    }
}

/* Turns the queries or keys of every head by their position. */
static void rotate(Matrix heads, Matrix turns)
{
    size_t half = turns.columns / 2;
    for (size_t position = 0; position < heads.rows; position++) {
        const float *restrict cosines = row_of(turns, position), *restrict sines = cosines + half;
        for (size_t head = 0; head < heads.columns; head += turns.columns) {
            float *restrict low = row_of(heads, position) + head, *restrict high = low + half;
#pragma omp simd
            for (size_t i = 0; i < half; i++) {
                float turned = low[i] * cosines[i] - high[i] * sines[i];
                high[i] = low[i] * sines[i] + high[i] * cosines[i];
                low[i] = turned;
            }
        }
    }
}

typedef float Four __attribute__((vector_size(4 * sizeof(float)), aligned(sizeof(float)), may_alias));

static inline void transpose_block(Matrix result, Matrix matrix, size_t row, size_t column)
{
    Four in[4], mixed[4];
    for (size_t i = 0; i < 4; i++)
        in[i] = *(Four *)&row_of(matrix, row + i)[column];
    for (size_t i = 0; i < 2; i++) {
        mixed[2 * i] = __builtin_shufflevector(in[i], in[i + 2], 0, 4, 1, 5);
        mixed[2 * i + 1] = __builtin_shufflevector(in[i], in[i + 2], 2, 6, 3, 7);
    }
    for (size_t i = 0; i < 2; i++) {
        *(Four *)&row_of(result, column + 2 * i)[row] =
            __builtin_shufflevector(mixed[i], mixed[i + 2], 0, 4, 1, 5);
        *(Four *)&row_of(result, column + 2 * i + 1)[row] =
            __builtin_shufflevector(mixed[i], mixed[i + 2], 2, 6, 3, 7);
    }
}

static void transpose(Matrix result, Matrix matrix)
{
    size_t rows = matrix.rows / 4 * 4, columns = matrix.columns / 4 * 4;
    for (size_t row = 0; row < rows; row += 4)
        for (size_t column = 0; column < columns; column += 4)
            transpose_block(result, matrix, row, column);
    for (size_t row = columns < matrix.columns ? 0 : rows; row < matrix.rows; row++)
        for (size_t column = row < rows ? columns : 0; column < matrix.columns; column++)
            row_of(result, column)[row] = row_of(matrix, row)[column];
}

static Matrix narrowed(Matrix matrix, size_t columns)
{
    return (Matrix){matrix.values, matrix.rows, columns, columns};
}

/* One head's results for the tokens from `top` on. A query has a column, so that no sum runs across a vector.
 */
static void attend(const Pass *pass, size_t top, size_t rows, size_t first)
{
    size_t count = pass->x.rows, width = pass->x.columns, head_width = pass->turns.columns;
    float zeros[QUERIES] = {0}, sums[QUERIES];
    transpose(pass->values, part_of(pass->wide, 0, count, 2 * width + first, head_width));
    for (size_t begin = top; begin < top + rows; begin += QUERIES) {
        size_t taken = MIN(QUERIES, top + rows - begin), padded = (taken + LANES - 1) / LANES * LANES;
        Matrix queries = narrowed(pass->queries, padded), scores = narrowed(pass->scores, padded),
               result = narrowed(pass->result, padded);
        if (taken < padded)
            memset(queries.values, 0, head_width * padded * sizeof(float));
        transpose(queries, part_of(pass->wide, begin, taken, first, head_width));
        NAMED(set_product, KIND)(scores, (Matrix){.values = zeros},
                                 part_of(pass->wide, 0, count, width + first, head_width), queries);
        NAMED(exponentiate, KIND)(scores, 1 / sqrtf((float)head_width), sums);
        NAMED(set_product, KIND)(result, (Matrix){.values = zeros}, pass->values, scores);
        for (size_t query = 0; query < padded; query += WIDTH) {
            Floats shares = 1 / *(Floats *)&sums[query];
            for (size_t i = 0; i < head_width; i++)
                *vectors_at(result, i, query) *= shares;
        }
        transpose(part_of(pass->input, begin, taken, first, head_width),
                  part_of(result, 0, head_width, 0, taken));
    }
}

/* Before the first layer, equal words have equal rows, so each is multiplied once. */
static void project_words(const Pass *pass)
{
    size_t count = pass->x.rows, width = pass->x.columns, distinct = 0;
    g_autofree size_t *places = g_new0(size_t, pass->model->vocabulary->len); /* from 1 */
    for (size_t row = 0; row < count; row++) {
        if (places[pass->batch.ids[row]] == 0) {
            memcpy(row_of(pass->wide, distinct), row_of(pass->x, row), width * sizeof(float));
            places[pass->batch.ids[row]] = ++distinct;
        }
    }
    Operand words = normalised(pass, part_of(pass->input, 0, distinct, 0, width),
                               part_of(pass->wide, 0, distinct, 0, width), 0, TENSOR_ATTENTION_GAIN);
    set_affine(pass->wide, words, layer_tensor(pass->model, 0, TENSOR_QKV), 0, 3 * width);
    for (size_t row = count; row-- > 0;)
        memmove(row_of(pass->wide, row), row_of(pass->wide, places[pass->batch.ids[row]] - 1),
                3 * width * sizeof(float));
}

static Matrix shortened(Matrix matrix, size_t rows)
{
    return part_of(matrix, 0, rows, 0, matrix.columns);
}

/* For the attention within one sequence. */
static Pass part_of_pass(const Pass *pass, size_t top, size_t rows)
{
    Pass own = *pass;
    own.x = part_of(pass->x, top, rows, 0, pass->x.columns);
    own.input = part_of(pass->input, top, rows, 0, pass->input.columns);
    own.wide = part_of(pass->wide, top, rows, 0, pass->wide.columns);
    own.values = narrowed(pass->values, rows);
    own.scores = shortened(pass->scores, rows);
    return own;
}

/* The first token that the last layer needs. Dithering's errors come from the earlier ones. */
static size_t first_needed(const Pass *pass, Sequence sequence)
{
    return pass->model->settings.binary == BINARY_DITHER ? 0 : sequence.label;
}

/* Leaves the heads' results in `input`. The last layer moves the rows that it needs to the top, there and in
 * x. Returns their number. */
static size_t run_attention(const Pass *pass, unsigned layer)
{
    const Settings *settings = &pass->model->settings;
    const ModelTensor *factors = layer_tensor(pass->model, layer, TENSOR_QKV);
    size_t width = pass->x.columns, kept = 0;
    bool is_last = layer + 1 == settings->layers,
         is_by_word = layer == 0 && settings->binary != BINARY_DITHER;
    Operand all = {0};
    if (is_by_word) {
        project_words(pass);
    } else {
        all = normalised(pass, pass->input, pass->x, layer, TENSOR_ATTENTION_GAIN);
        set_affine(pass->wide, all, factors, is_last ? width : 0, is_last ? 2 * width : 3 * width);
    }
    for (size_t i = 0, start = 0; i < pass->batch.count; start += pass->batch.each[i++].length) {
        Sequence sequence = pass->batch.each[i];
        Pass own = part_of_pass(pass, start, sequence.length);
        size_t top = is_last ? first_needed(pass, sequence) : 0,
               rows = (is_last ? sequence.label + 1 : sequence.length) - top;
        Matrix queries = part_of(own.wide, top, rows, 0, width);
        if (is_last && !is_by_word)
            set_affine(queries, rows_of(all, start + top, rows), factors, 0, width);
        rotate(queries, part_of(own.turns, top, rows, 0, own.turns.columns));
        rotate(part_of(own.wide, 0, sequence.length, width, width), own.turns);
        for (size_t first = 0; first < width; first += own.turns.columns)
            attend(&own, top, rows, first);
        if (is_last) {
            memmove(row_of(pass->x, kept), row_of(own.x, top), rows * width * sizeof(float));
            memmove(row_of(pass->input, kept), row_of(own.input, top), rows * width * sizeof(float));
        }
        kept += rows;
    }
    return kept;
}

static void run_layer(const Pass *pass, unsigned layer)
{
    const ModelTensor *tensors = layer_tensor(pass->model, layer, 0);
    size_t rows = run_attention(pass, layer), hidden_width = pass->model->settings.hidden;
    Matrix x = shortened(pass->x, rows), input = shortened(pass->input, rows),
           hidden = part_of(pass->wide, 0, rows, 0, hidden_width);
    set_linear(x, x, operand_of(pass, input), &tensors[TENSOR_MERGE], 0);

    set_affine(hidden, normalised(pass, input, x, layer, TENSOR_FEED_GAIN), &tensors[TENSOR_EXPAND], 0,
               hidden_width);
    if (pass->bits)
        set_linear(x, x, operand_of(pass, hidden), &tensors[TENSOR_CONTRACT], 0);
    else
        NAMED(add_rectified, KIND)(x, hidden, weights(&tensors[TENSOR_CONTRACT]));
}

static Buffers buffers_new(const Settings *settings, size_t count)
{
    size_t width = settings->width, head_width = width / settings->heads;
    size_t words = count * words_for(MAX(width, settings->hidden));
    Buffers buffers = {
        .x = matrix_new(count, width),
        .input = matrix_new(count, width),
        .wide = matrix_new(count, MAX(3 * width, settings->hidden)),
        .turns = matrix_new(count, head_width),
        .values = matrix_new(head_width, count),
        .queries = matrix_new(head_width, QUERIES),
        .result = matrix_new(head_width, QUERIES),
        .scores = matrix_new(count, QUERIES),
        .bits = settings->binary ? g_new(uint32_t, words) : NULL,
    };
    set_turns(buffers.turns);
    return buffers;
}

static Pass pass_in(Buffers *buffers, const Model *model, Sequences batch)
{
    size_t count = 0;
    for (size_t i = 0; i < batch.count; i++)
        count += batch.each[i].length;
    if (buffers->x.rows < count) {
        buffers_clear(buffers);
        *buffers = buffers_new(&model->settings, count);
    }
    return (Pass){
        .model = model,
        .batch = batch,
        .x = shortened(buffers->x, count),
        .input = shortened(buffers->input, count),
        .wide = shortened(buffers->wide, count),
        .turns = shortened(buffers->turns, count),
        .values = narrowed(buffers->values, count),
        .queries = buffers->queries,
        .result = buffers->result,
        .scores = shortened(buffers->scores, count),
        .bits = buffers->bits,
    };
}

void NAMED(encode, KIND)(const Model *model, Buffers *buffers, Sequences batch, float *const *results)
{
    size_t width = model->settings.width;
    Pass pass = pass_in(buffers, model, batch);
    for (size_t position = 0; position < pass.x.rows; position++)
        memcpy(row_of(pass.x, position),
               row_of(weights(&model->tensors[TENSOR_EMBEDDING]), (size_t)batch.ids[position]),
               width * sizeof(float));
    for (unsigned layer = 0; layer < model->settings.layers; layer++)
        run_layer(&pass, layer);
    for (size_t i = 0, rows = 0; i < batch.count; i++) {
        rows += batch.each[i].label + 1 - first_needed(&pass, batch.each[i]);
        normalise_rows((Matrix){results[i], 1, width, width}, part_of(pass.x, rows - 1, 1, 0, width),
                       &model->tensors[TENSOR_FINAL_GAIN]);
    }
}
