// Signs with straight-through gradients. At a hardness of 0 values stay floats, and at 1 they are bits.
#ifndef MLM_TRAIN_BINARY_LAYERS_H
#define MLM_TRAIN_BINARY_LAYERS_H

#include "mlm/model/model.h"

#include <ATen/core/Tensor.h>

// x is (rows * length, channels). Gradients pass where a value is between -1 and 1.
at::Tensor binarised_inputs(const at::Tensor &x, Binary binary, int64_t length, double hardness);
// Each sign has the mean size of its column.
at::Tensor binarised_weights(const at::Tensor &matrix, double hardness);

#endif
