/* One-bit weights. train/binary_layers.cpp does the same on libtorch. */
#include "mlm/model/model.h"

#include <math.h>

void signs_free(Signs *signs)
{
    if (!signs)
        return;
    g_free(signs->words);
    g_free(signs->factors);
    g_free(signs->offsets);
    g_free(signs);
}

/* Of n bits, if a agree, the product is 2 a - n. Inputs of 2 and 0 add the column's sum to that. */
void tensor_pack(const Model *model, unsigned tensor)
{
    ModelTensor *matrix = &model->tensors[tensor];
    size_t columns = matrix->columns;
    bool adds_sum = is_rectified(model->settings.binary, (tensor - MODEL_TENSORS) % LAYER_TENSORS);
    Signs signs = {g_new0(uint32_t, words_for(matrix->rows) * columns), g_new(float, columns),
                   g_new(float, columns), columns};
    for (size_t column = 0; column < columns; column++) {
        int offset = -(int)matrix->rows;
        for (size_t row = 0; row < matrix->rows; row++) {
            bool is_set =
                !signbit(matrix->values[row * columns + column]) == !signbit(matrix->scales[column]);
            signs.words[row / WORD_BITS * columns + column] |= (uint32_t)is_set << row % WORD_BITS;
            offset += !adds_sum ? 0 : is_set ? 1 : -1;
        }
        signs.factors[column] = 2 * matrix->scales[column];
        signs.offsets[column] = (float)offset * matrix->scales[column];
    }
    signs_free(matrix->signs);
    matrix->signs = g_memdup2(&signs, sizeof signs);
}

void model_binarise(Model *model)
{
    for (unsigned i = 0; model->settings.binary && i < model->tensor_count; i++) {
        ModelTensor *matrix = &model->tensors[i];
        if (!is_layer_matrix(model, i))
            continue;
        matrix->scales = g_renew(float, matrix->scales, matrix->columns);
        for (size_t column = 0; column < matrix->columns; column++) {
            double sum = 0;
            for (size_t at = column; at < tensor_size(matrix); at += matrix->columns)
                sum += fabsf(matrix->values[at]);
            matrix->scales[column] = (float)(sum / matrix->rows);
            for (size_t at = column; at < tensor_size(matrix); at += matrix->columns)
                matrix->values[at] = copysignf(matrix->scales[column], matrix->values[at]);
        }
        tensor_pack(model, i);
    }
}
