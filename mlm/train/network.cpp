#include "mlm/train/network.h"

#include "mlm/train/binary_layers.h"

#include <torch/torch.h>

#include <cmath>
#include <sstream>
#include <stdexcept>

struct Encoder {
    Settings settings;
    std::vector<torch::Tensor> weights; // as in Model.tensors
    double hardness;
};

struct Network {
    Settings settings;
    Regime regime;
    torch::Device device;
    // As in Model.tensors, then for each binarised matrix the logarithms of its columns' factors.
    std::vector<torch::Tensor> weights;
    std::vector<unsigned> binarised; // the numbers of those matrices
    Encoder teacher;                 // without weights if there is none

    std::vector<torch::Tensor> matrices, momenta; // Muon's
    std::unique_ptr<torch::optim::AdamW> optimiser;
};

namespace
{

constexpr int64_t checkpoint_version = 1;
constexpr double weight_decay = 0.05, gradient_limit = 1.0, padding_score = -1e9;
constexpr double muon_momentum = 0.95, muon_scale = 0.2; // which makes its steps as large as AdamW's
constexpr double teacher_share = 0.7; // of the loss on answers; the true words have the rest
constexpr double prior_deviation = 0.3;
constexpr double activity_cost = 0.02; // keeps most features at 0, where sampling skips them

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
torch::Tensor angles_of(const Settings &settings, int64_t length)
{
    const int64_t half = settings.width / settings.heads / 2;
    const auto frequencies = torch::pow(ROTARY_BASE, -torch::arange(half, torch::kDouble) / half);
    return torch::outer(torch::arange(length, torch::kDouble), frequencies).to(torch::kFloat);
}

torch::Tensor rotated(const torch::Tensor &x, const torch::Tensor &cosines, const torch::Tensor &sines)
{
    const auto halves = x.chunk(2, -1);
    return torch::cat({halves[0] * cosines - halves[1] * sines, halves[0] * sines + halves[1] * cosines}, -1);
}

// What a linear layer reads of x, which is (rows * length, channels).
torch::Tensor input_of(const Encoder &encoder, const torch::Tensor &x, int64_t length)
{
    return encoder.settings.binary != BINARY_NONE
               ? binarised_inputs(x, encoder.settings.binary, length, encoder.hardness)
               : x;
}

torch::Tensor normalised_input(const Encoder &encoder, size_t layer, size_t gain, const torch::Tensor &x,
                               int64_t length)
{
    const auto scaled = normalised(x, encoder.weights[MODEL_TENSORS + layer * LAYER_TENSORS + gain]);
    const size_t shift = MODEL_TENSORS + size_t{encoder.settings.layers} * LAYER_TENSORS +
                         layer * SHIFT_TENSORS +
                         (gain == TENSOR_FEED_GAIN ? TENSOR_FEED_SHIFT : TENSOR_ATTENTION_SHIFT);
    return encoder.settings.binary != BINARY_NONE ? input_of(encoder, scaled + encoder.weights[shift], length)
                                                  : scaled;
}

// x is (rows * length, width); padding is (rows, 1, 1, length). With `wanted`, only those rows come back.
torch::Tensor run_layer(const Encoder &encoder, size_t layer, torch::Tensor x, const torch::Tensor &padding,
                        const torch::Tensor &angles, const torch::Tensor *wanted)
{
    const torch::Tensor *weights = &encoder.weights[MODEL_TENSORS + layer * LAYER_TENSORS];
    const Binary binary = encoder.settings.binary;
    const int64_t heads = encoder.settings.heads, width = encoder.settings.width, head_width = width / heads,
                  length = padding.size(3);
    const auto qkv =
        torch::addmm(weights[TENSOR_QKV_BIAS],
                     normalised_input(encoder, layer, TENSOR_ATTENTION_GAIN, x, length), weights[TENSOR_QKV])
            .view({padding.size(0), length, 3, heads, head_width})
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
    auto joined = mixed.transpose(1, 2).reshape({-1, width});
    const bool needs_all = wanted == nullptr || binary == BINARY_DITHER;
    if (!needs_all) {
        x = x.index_select(0, *wanted);
        joined = joined.index_select(0, *wanted);
    }
    x = torch::addmm(x, input_of(encoder, joined, length), weights[TENSOR_MERGE]);
    const auto hidden =
        torch::addmm(weights[TENSOR_EXPAND_BIAS],
                     normalised_input(encoder, layer, TENSOR_FEED_GAIN, x, length), weights[TENSOR_EXPAND]);
    if (binary != BINARY_NONE && is_rectified(binary, TENSOR_CONTRACT))
        x = x + weights[TENSOR_CONTRACT].sum(0);
    x = torch::addmm(x, binary != BINARY_NONE ? input_of(encoder, hidden, length) : hidden.relu(),
                     weights[TENSOR_CONTRACT]);
    return wanted != nullptr && needs_all ? x.index_select(0, *wanted) : x;
}

// Its mean, spread and bias follow each other. Noise on the sums stands for noise on the weights (Kingma,
// Salimans and Welling, 2015).
torch::Tensor bayes_layer(const torch::Tensor *weights, const torch::Tensor &x, bool is_sampled)
{
    const auto mean = torch::addmm(weights[2], x, weights[0]);
    return is_sampled ? mean + (torch::mm(x * x, (2 * weights[1]).exp()) + NORM_EPSILON).sqrt() *
                                   torch::randn_like(mean)
                      : mean;
}

// From the prior, up to a constant.
torch::Tensor divergence(const torch::Tensor *weights)
{
    return (((2 * weights[1]).exp() + weights[0] * weights[0]) / (2 * prior_deviation * prior_deviation) -
            weights[1])
        .sum();
}

struct Output {
    torch::Tensor logits;              // (positions, vocabulary)
    torch::Tensor penalty;             // what the Bayesian layers add to the loss
    std::vector<torch::Tensor> states; // after each layer; the last only at the positions
};

// The Bayesian layers put `#parallel` at their distance from `#empty`.
Output decide_labels(const Network &network, const Encoder &encoder, const torch::Tensor &x,
                     const torch::Tensor &logits, bool is_sampled)
{
    const torch::Tensor *weights = &encoder.weights[encoder.weights.size() - BAYES_TENSORS];
    const auto features = torch::addmm(weights[TENSOR_FEATURE_BIAS], x, weights[TENSOR_FEATURE]).relu();
    const auto units = bayes_layer(&weights[TENSOR_UNIT_MEAN], features, is_sampled).relu();
    const auto parallel =
        logits.narrow(1, WORD_EMPTY, 1) + bayes_layer(&weights[TENSOR_ODDS_MEAN], units, is_sampled);
    return {torch::cat({logits.slice(1, 0, WORD_PARALLEL), parallel, logits.slice(1, WORD_PARALLEL + 1)}, 1),
            activity_cost * features.mean() +
                (divergence(&weights[TENSOR_UNIT_MEAN]) + divergence(&weights[TENSOR_ODDS_MEAN])) /
                    network.regime.samples,
            {}};
}

Encoder encoder_of(const Network &network, double hardness)
{
    const size_t count = network.weights.size() - network.binarised.size();
    Encoder encoder{network.settings, network.weights, hardness};
    encoder.weights.resize(count);
    for (size_t i = 0; i < network.binarised.size(); i++) {
        auto &matrix = encoder.weights[network.binarised[i]];
        matrix = binarised_weights(matrix, hardness) * network.weights[count + i].exp();
    }
    return encoder;
}

Output run(const Network &network, const Encoder &encoder, const Batch &batch, bool is_sampled)
{
    const auto positions = upload(network, batch.positions, torch::kLong);
    const auto &weights = encoder.weights;
    const auto ids = upload(network, batch.ids, torch::kLong);
    const auto padding =
        (ids == static_cast<int64_t>(WORD_PADDING)).to(torch::kFloat).view({batch.rows, 1, 1, batch.length}) *
        padding_score;
    const auto angles = angles_of(encoder.settings, batch.length).to(network.device);
    auto x = weights[TENSOR_EMBEDDING].index_select(0, ids);
    std::vector<torch::Tensor> states;
    for (size_t layer = 0; layer < encoder.settings.layers; layer++) {
        x = run_layer(encoder, layer, x, padding, angles,
                      layer + 1 == encoder.settings.layers ? &positions : nullptr);
        states.push_back(x);
    }
    x = normalised(x, weights[TENSOR_FINAL_GAIN]);
    const auto logits = torch::addmm(weights[TENSOR_OUTPUT_BIAS], x, weights[TENSOR_EMBEDDING].t());
    Output output = encoder.settings.features > 0 ? decide_labels(network, encoder, x, logits, is_sampled)
                                                  : Output{logits, torch::zeros({}, logits.options()), {}};
    output.states = states;
    return output;
}

torch::Tensor losses_of(const Network &network, const Batch &batch, const torch::Tensor &logits)
{
    return -logits.log_softmax(-1)
                .gather(1, upload(network, batch.answers, torch::kLong).unsqueeze(1))
                .squeeze(1);
}

// How far the answers are from the teacher's, and the states in relation to their size.
torch::Tensor distance_to_teacher(const Network &network, const Batch &batch, const Output &output,
                                  double state_weight)
{
    const Output taught = [&] {
        const torch::NoGradGuard no_gradients;
        return run(network, network.teacher, batch, false);
    }();
    const auto weights = upload(network, batch.weights, torch::kFloat);
    const auto losses = -(taught.logits.softmax(-1) * output.logits.log_softmax(-1)).sum(-1);
    auto distance = teacher_share * (losses * weights).sum() / weights.sum();
    for (size_t i = 0; state_weight > 0 && i < output.states.size(); i++)
        distance =
            distance + state_weight * torch::mse_loss(output.states[i], taught.states[i]) /
                           (taught.states[i].square().mean() * static_cast<double>(output.states.size()));
    return distance;
}

// Brings all singular values close to 1, by five Newton-Schulz steps.
torch::Tensor orthogonalised(const torch::Tensor &matrix)
{
    const bool is_tall = matrix.size(0) > matrix.size(1);
    auto x = (is_tall ? matrix.t() : matrix) / (matrix.norm() + 1e-7);
    for (int step = 0; step < 5; step++) {
        const auto gram = torch::mm(x, x.t());
        x = torch::addmm(x, torch::addmm(gram, gram, gram, -4.7750, 2.0315), x, 3.4445);
    }
    return is_tall ? x.t() : x;
}

// Muon (Jordan and others, 2024): Nesterov momentum, orthogonalised.
void step_matrices(Network &network, double rate)
{
    const torch::NoGradGuard no_gradients;
    for (size_t i = 0; i < network.matrices.size(); i++) {
        auto &matrix = network.matrices[i];
        network.momenta[i].mul_(muon_momentum).add_(matrix.grad());
        const double size = std::sqrt(static_cast<double>(std::max(matrix.size(0), matrix.size(1))));
        matrix.mul_(1 - rate * weight_decay)
            .sub_(orthogonalised(matrix.grad() + muon_momentum * network.momenta[i]),
                  rate * muon_scale * size);
    }
}

std::vector<torch::Tensor> copy_of(const Model &model, torch::Device device)
{
    std::vector<torch::Tensor> weights;
    for (unsigned i = 0; i < model.tensor_count; i++) {
        const ModelTensor &tensor = model.tensors[i];
        weights.push_back(
            torch::from_blob(tensor.values, {tensor.rows, tensor.columns}, torch::kFloat).clone().to(device));
    }
    return weights;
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

Network *network_new(const Model *model, Regime regime, GError **error)
{
    std::unique_ptr<Network> network;
    const bool is_made = guarded(error, [&] {
        torch::set_num_threads(static_cast<int>(regime.threads));
        const torch::Device device(torch::cuda::is_available() ? torch::kCUDA : torch::kCPU);
        network = std::make_unique<Network>(
            Network{model->settings, regime, device, copy_of(*model, device), {}, {}, {}, {}, nullptr});
        if (regime.teacher != nullptr)
            network->teacher = {regime.teacher->settings, copy_of(*regime.teacher, device), 0};
        for (unsigned i = 0; model->settings.binary != BINARY_NONE && i < model->tensor_count; i++) {
            if (is_layer_matrix(model, i)) {
                network->binarised.push_back(i);
                network->weights.push_back(torch::zeros({1, model->tensors[i].columns}).to(device));
            }
        }
        std::vector<torch::Tensor> others;
        for (unsigned i = 0; i < network->weights.size(); i++) {
            const bool is_matrix = regime.uses_muon && is_layer_matrix(model, i);
            (is_matrix ? network->matrices : others).push_back(network->weights[i].requires_grad_());
            if (is_matrix)
                network->momenta.push_back(torch::zeros_like(network->weights[i]));
        }
        const auto options =
            torch::optim::AdamWOptions().betas({0.9, 0.98}).weight_decay(regime.uses_muon ? 0 : weight_decay);
        network->optimiser = std::make_unique<torch::optim::AdamW>(others, options);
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

bool network_train(Network *network, const Batch *batch, Step step, double *loss, GError **error)
{
    return guarded(error, [&] {
        torch::manual_seed(step.seed);
        const Output output = run(*network, encoder_of(*network, step.hardness), *batch, true);
        const auto weights = upload(*network, batch->weights, torch::kFloat);
        const auto mean = (losses_of(*network, *batch, output.logits) * weights).sum() / weights.sum();
        *loss = mean.item<double>();
        expect(std::isfinite(*loss), "the loss is no longer a number; try a lower --rate");
        for (auto &tensor : network->weights)
            tensor.mutable_grad().reset();
        auto objective = mean;
        if (!network->teacher.weights.empty())
            objective =
                (1 - teacher_share) * mean + distance_to_teacher(*network, *batch, output, step.state_weight);
        (objective + output.penalty).backward();
        torch::nn::utils::clip_grad_norm_(network->weights, gradient_limit);
        network->optimiser->param_groups()[0].options().set_lr(step.rate);
        network->optimiser->step();
        step_matrices(*network, step.rate);
    });
}

bool network_predict(Network *network, const Batch *batch, Prediction *predictions, GError **error)
{
    return guarded(error, [&] {
        const torch::NoGradGuard no_gradients;
        const auto logits = run(*network, encoder_of(*network, 1), *batch, false).logits;
        torch::from_blob(predictions, {batch->positions->len, 2}, torch::kFloat)
            .copy_(torch::stack({losses_of(*network, *batch, logits),
                                 logits.select(1, WORD_PARALLEL) - logits.select(1, WORD_EMPTY)},
                                1));
    });
}

void network_add_product(float *sum, float *left, float *right, size_t rows, size_t inner, size_t columns)
{
    const auto view = [](float *values, size_t height, size_t width) {
        return torch::from_blob(values, {static_cast<int64_t>(height), static_cast<int64_t>(width)},
                                torch::kFloat);
    };
    const c10::InferenceMode no_gradients;
    view(sum, rows, columns).addmm_(view(left, rows, inner), view(right, inner, columns));
}

void network_copy_weights(const Network *network, Model *model)
{
    const torch::NoGradGuard no_gradients;
    const Encoder encoder = encoder_of(*network, 1);
    for (unsigned i = 0; i < model->tensor_count; i++) {
        const ModelTensor &tensor = model->tensors[i];
        torch::from_blob(tensor.values, {tensor.rows, tensor.columns}, torch::kFloat)
            .copy_(encoder.weights[i]);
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
        for (size_t i = 0; i < network->momenta.size(); i++)
            archive.write("momenta" + std::to_string(i), network->momenta[i]);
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
        for (size_t i = 0; i < network->momenta.size(); i++)
            network->momenta[i].copy_(read_tensor(archive, "momenta" + std::to_string(i)));
        archive.read("optimiser", optimiser);
        network->optimiser->load(optimiser);
    });
}
