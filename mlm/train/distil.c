#include "mlm/train/distil.h"

#include <math.h>
#include <string.h>

/* The lengths that columns are given, which set how many of their results lie between -1 and 1. */
#define VALUE_LENGTH 1.5F
#define EXPAND_LENGTH 1.5F
#define DELTA_SHARE 0.5F
#define LEAST_LENGTH 1e-6F

bool has_same_shape(const Settings *a, const Settings *b)
{
    return a->width == b->width && a->layers == b->layers && a->heads == b->heads && a->hidden == b->hidden &&
           a->features == b->features;
}

Model *student_new(const Settings *settings, const Model *teacher)
{
    GPtrArray *vocabulary = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < teacher->vocabulary->len; i++)
        g_ptr_array_add(vocabulary, g_strdup(teacher->vocabulary->pdata[i]));
    Model *student = model_new(settings, vocabulary);
    student->checksum = g_strdup(teacher->checksum);
    return student;
}

static void scale_row(const ModelTensor *matrix, size_t row, float factor)
{
    for (size_t i = 0; i < matrix->columns; i++)
        matrix->values[row * matrix->columns + i] *= factor;
}

/* The matrix follows the gain. */
static void fold_gain(const ModelTensor *gain)
{
    for (size_t i = 0; i < gain->columns; i++) {
        scale_row(gain + 1, i, gain->values[i]);
        gain->values[i] = 1;
    }
}

/* Gives the last columns of a matrix and its bias this length, and makes up for it in the rows of `next`. */
static void level_columns(const ModelTensor *matrix, const ModelTensor *next, float length)
{
    for (size_t row = 0, column = matrix->columns - next->rows; row < next->rows; row++, column++) {
        float squares = 0;
        for (size_t at = column; at < tensor_size(matrix); at += matrix->columns)
            squares += matrix->values[at] * matrix->values[at];
        float factor = length / MAX(sqrtf(squares), LEAST_LENGTH);
        for (size_t at = column; at < tensor_size(matrix); at += matrix->columns)
            matrix->values[at] *= factor;
        matrix[1].values[column] *= factor;
        scale_row(next, row, 1 / factor);
    }
}

/* Weights for the differences of neighbouring inputs, whose products are close to those of the inputs. */
static void subtract_rows(const ModelTensor *matrix)
{
    size_t size = tensor_size(matrix);
    g_autofree float *own = g_memdup2(matrix->values, size * sizeof(float));
    for (size_t i = 0; i < size; i++)
        matrix->values[i] = DELTA_SHARE * (own[i] - own[(i + matrix->columns) % size]);
}

void student_inherit(Model *student, const Model *teacher)
{
    unsigned layers_end = MODEL_TENSORS + teacher->settings.layers * LAYER_TENSORS;
    for (unsigned i = 0; i < teacher->tensor_count; i++)
        memcpy(
            student->tensors[i < layers_end ? i : i + student->tensor_count - teacher->tensor_count].values,
            teacher->tensors[i].values, tensor_size(&teacher->tensors[i]) * sizeof(float));
    for (unsigned layer = 0; layer < student->settings.layers; layer++) {
        const ModelTensor *tensors = layer_tensor(student, layer, 0);
        fold_gain(&tensors[TENSOR_ATTENTION_GAIN]);
        fold_gain(&tensors[TENSOR_FEED_GAIN]);
        level_columns(&tensors[TENSOR_QKV], &tensors[TENSOR_MERGE], VALUE_LENGTH);
        level_columns(&tensors[TENSOR_EXPAND], &tensors[TENSOR_CONTRACT], EXPAND_LENGTH);
        /* ReLU bends at 0, and the rise from one bit to the other begins at -1. */
        for (size_t i = 0;
             is_rectified(student->settings.binary, TENSOR_CONTRACT) && i < student->settings.hidden; i++)
            tensors[TENSOR_EXPAND_BIAS].values[i] -= 1;
    }
    for (unsigned i = 0; student->settings.binary == BINARY_DELTA && i < student->tensor_count; i++)
        if (is_layer_matrix(student, i))
            subtract_rows(&student->tensors[i]);
}
