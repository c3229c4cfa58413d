#include "mlm/train/network.h"

#include <torch/torch.h>

#include <cmath>
#include <sstream>
#include <stdexcept>

struct Network {
    Settings settings;
    torch::Device device;
    std::vector<torch::Tensor> weights; // as in Model.tensors
    std::unique_ptr<torch::optim::AdamW> optimiser;
};

namespace
{

constexpr int64_t checkpoint_version = 1;
constexpr double weight_decay = 0.05, gradient_limit = 1.0, padding_score = -1e9;

template <typename Work> bool guarded(GError **error, Work work)
{
    try {
        work();
        return true;
    } catch (const c10::Error &failure) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "libtorch: %s",
                    failure.what_without_backtrace());
    } catch (const std::exception &failure) {
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, failure.what());
    }
    return false;
}

torch::Tensor upload(const Network &network, const GArray *values, torch::ScalarType type)
{
    return torch::from_blob(values->data, {values->len}, type).to(network.device);
}

torch::Tensor normalised(const torch::Tensor &x, const torch::Tensor &gain)
{
    return x * torch::rsqrt((x * x).mean(-1, true) + NORM_EPSILON) * gain;
}

// (length, head width / 2)
torch::Tensor angles_of(const Network &network, int64_t length)
{
    const int64_t half = network.settings.width / network.settings.heads / 2;
    const auto frequencies = torch::pow(ROTARY_BASE, -torch::arange(half, torch::kDouble) / half);
    return torch::outer(torch::arange(length, torch::kDouble), frequencies)
        .to(torch::kFloat)
        .to(network.device);
}

torch::Tensor rotated(const torch::Tensor &x, const torch::Tensor &cosines, const torch::Tensor &sines)
{
    const auto halves = x.chunk(2, -1);
    return torch::cat({halves[0] * cosines - halves[1] * sines, halves[0] * sines + halves[1] * cosines}, -1);
}

// x is (rows * length, width); padding is (rows, 1, 1, length).
torch::Tensor run_layer(const Network &network, const torch::Tensor *weights, torch::Tensor x,
                        const torch::Tensor &padding, const torch::Tensor &angles)
{
    const int64_t heads = network.settings.heads, width = network.settings.width, head_width = width / heads;
    const auto qkv = torch::addmm(weights[TENSOR_QKV_BIAS], normalised(x, weights[TENSOR_ATTENTION_GAIN]),
                                  weights[TENSOR_QKV])
                         .view({padding.size(0), padding.size(3), 3, heads, head_width})
                         .permute({2, 0, 3, 1, 4})
                         .unbind(0);
    const auto cosines = angles.cos(), sines = angles.sin();
    const auto queries = rotated(qkv[0], cosines, sines), keys = rotated(qkv[1], cosines, sines);
#if TORCH_VERSION_MAJOR >= 2
    const auto mixed = torch::scaled_dot_product_attention(queries, keys, qkv[2], padding);
#else
    const auto scores =
        torch::matmul(queries / std::sqrt(static_cast<double>(head_width)), keys.transpose(-1, -2)) + padding;
    const auto mixed = torch::matmul(scores.softmax(-1), qkv[2]);
#endif
    x = torch::addmm(x, mixed.transpose(1, 2).reshape({-1, width}), weights[TENSOR_MERGE]);
    const auto hidden = torch::addmm(weights[TENSOR_EXPAND_BIAS], normalised(x, weights[TENSOR_FEED_GAIN]),
                                     weights[TENSOR_EXPAND]);
    return torch::addmm(x, hidden.relu(), weights[TENSOR_CONTRACT]);
}

// (positions, vocabulary)
torch::Tensor logits_at(const Network &network, const Batch &batch, const torch::Tensor &positions)
{
    const auto &weights = network.weights;
    const auto ids = upload(network, batch.ids, torch::kLong);
    const auto padding =
        (ids == static_cast<int64_t>(WORD_PADDING)).to(torch::kFloat).view({batch.rows, 1, 1, batch.length}) *
        padding_score;
    const auto angles = angles_of(network, batch.length);
    auto x = weights[TENSOR_EMBEDDING].index_select(0, ids);
    for (size_t layer = 0; layer < network.settings.layers; layer++)
        x = run_layer(network, &weights[MODEL_TENSORS + layer * LAYER_TENSORS], x, padding, angles);
    x = normalised(x.index_select(0, positions), weights[TENSOR_FINAL_GAIN]);
    return torch::addmm(weights[TENSOR_OUTPUT_BIAS], x, weights[TENSOR_EMBEDDING].t());
}

void expect(bool condition, const char *message)
{
    if (!condition)
        throw std::runtime_error(message);
}

torch::Tensor read_tensor(torch::serialize::InputArchive &archive, const std::string &name)
{
    torch::Tensor tensor;
    archive.read(name, tensor);
    return tensor;
}

} // namespace

Network *network_new(const Model *model, unsigned threads, GError **error)
{
    std::unique_ptr<Network> network;
    const bool is_made = guarded(error, [&] {
        torch::set_num_threads(static_cast<int>(threads));
        const torch::Device device(torch::cuda::is_available() ? torch::kCUDA : torch::kCPU);
        network = std::make_unique<Network>(Network{model->settings, device, {}, nullptr});
        for (unsigned i = 0; i < model->tensor_count; i++) {
            const ModelTensor &tensor = model->tensors[i];
            const auto values = torch::from_blob(tensor.values, {tensor.rows, tensor.columns}, torch::kFloat);
            network->weights.push_back(values.clone().to(device).requires_grad_());
        }
        const auto options = torch::optim::AdamWOptions().betas({0.9, 0.98}).weight_decay(weight_decay);
        network->optimiser = std::make_unique<torch::optim::AdamW>(network->weights, options);
    });
    return is_made ? network.release() : nullptr;
}

void network_free(Network *network)
{
    delete network;
}

const char *network_device(const Network *network)
{
    return network->device.is_cuda() ? "CUDA" : "the CPU";
}

bool network_train(Network *network, const Batch *batch, double rate, double *loss, GError **error)
{
    return guarded(error, [&] {
        const auto logits = logits_at(*network, *batch, upload(*network, batch->positions, torch::kLong));
        const auto answers = upload(*network, batch->answers, torch::kLong),
                   weights = upload(*network, batch->weights, torch::kFloat);
        const auto mean =
            -(logits.log_softmax(-1).gather(1, answers.unsqueeze(1)).squeeze(1) * weights).sum() /
            weights.sum();
        *loss = mean.item<double>();
        expect(std::isfinite(*loss), "the loss is no longer a number; try a lower --rate");
        network->optimiser->zero_grad();
        mean.backward();
        torch::nn::utils::clip_grad_norm_(network->weights, gradient_limit);
        network->optimiser->param_groups()[0].options().set_lr(rate);
        network->optimiser->step();
    });
}

bool network_log_odds(Network *network, const Batch *batch, float *odds, GError **error)
{
    return guarded(error, [&] {
        const torch::NoGradGuard no_gradients;
        const auto firsts = (torch::arange(static_cast<int64_t>(batch->rows), torch::kLong) *
                             static_cast<int64_t>(batch->length))
                                .to(network->device);
        const auto logits = logits_at(*network, *batch, firsts);
        torch::from_blob(odds, {batch->rows}, torch::kFloat)
            .copy_(logits.select(1, WORD_PARALLEL) - logits.select(1, WORD_EMPTY));
    });
}

void network_copy_weights(const Network *network, Model *model)
{
    const torch::NoGradGuard no_gradients;
    for (unsigned i = 0; i < model->tensor_count; i++) {
        const ModelTensor &tensor = model->tensors[i];
        torch::from_blob(tensor.values, {tensor.rows, tensor.columns}, torch::kFloat)
            .copy_(network->weights[i]);
    }
}

bool network_save(const Network *network, const Progress *progress, const char *path, GError **error)
{
    std::ostringstream stream;
    const bool is_packed = guarded(error, [&] {
        torch::serialize::OutputArchive archive, optimiser;
        archive.write("progress", torch::tensor({checkpoint_version, progress->fingerprint, progress->step},
                                                torch::kLong));
        archive.write("best_loss", torch::tensor({progress->best_loss}, torch::kDouble));
        for (size_t i = 0; i < network->weights.size(); i++)
            archive.write("weights" + std::to_string(i), network->weights[i].detach());
        network->optimiser->save(optimiser);
        archive.write("optimiser", optimiser);
        archive.save_to(stream);
    });
    const std::string bytes = stream.str();
    return is_packed &&
           g_file_set_contents(path, bytes.data(), static_cast<gssize>(bytes.size()), error) != 0;
}

bool network_load(Network *network, Progress *progress, const char *path, GError **error)
{
    return guarded(error, [&] {
        const torch::NoGradGuard no_gradients;
        torch::serialize::InputArchive archive, optimiser;
        try {
            archive.load_from(path, network->device);
        } catch (const c10::Error &) {
            expect(false, "not a checkpoint, or a damaged one");
        }
        const auto numbers = read_tensor(archive, "progress");
        expect(numbers[0].item<int64_t>() == checkpoint_version,
               "a newer loopjury is needed for this checkpoint");
        expect(numbers[1].item<int64_t>() == progress->fingerprint,
               "this checkpoint is of a run with other corpora or options");
        progress->step = numbers[2].item<int64_t>();
        progress->best_loss = read_tensor(archive, "best_loss").item<double>();
        for (size_t i = 0; i < network->weights.size(); i++)
            network->weights[i].copy_(read_tensor(archive, "weights" + std::to_string(i)));
        archive.read("optimiser", optimiser);
        network->optimiser->load(optimiser);
    });
}
