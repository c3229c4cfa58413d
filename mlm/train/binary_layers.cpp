#include "mlm/train/binary_layers.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/hardtanh.h>

namespace
{

// 0 counts as positive.
at::Tensor signs_of(const at::Tensor &x)
{
    return x.sign().add_(0.5).sign_();
}

// With each error carried on, the bits up to a token count as many as the values up to it, rounded.
at::Tensor dithered(const at::Tensor &x, int64_t length)
{
    const auto sums = (x + 1).view({-1, length, x.size(1)}).cumsum(1);
    const auto counts = sums.add_(1).mul_(0.5).floor_().mul_(2);
    auto bits = counts - 1;
    bits.slice(1, 1).sub_(counts.slice(1, 0, -1));
    return bits.view(x.sizes()).clamp_(-1, 1);
}

} // namespace

at::Tensor binarised_inputs(const at::Tensor &x, Binary binary, int64_t length, double hardness)
{
    const auto held = at::hardtanh(binary == BINARY_DELTA ? x - x.roll(-1, 1) : x);
    // The gradient of hardtanh needs only its input, so its result can be overwritten.
    const auto values = held.variable_data();
    values.lerp_(binary == BINARY_DITHER ? dithered(values, length) : signs_of(values), hardness);
    return held;
}

at::Tensor binarised_weights(const at::Tensor &matrix, double hardness)
{
    const auto values = matrix.detach();
    return matrix + hardness * (signs_of(values) * values.abs().mean(0, true) - values);
}
