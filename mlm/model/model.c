#include "mlm/model/model.h"

#include "mlm/tokens/normalise.h"

#include <math.h>

enum { MAX_WIDTH = 4096, MAX_LAYERS = 64, MIN_WINDOW = 16, MAX_WINDOW = 4096 };

const char *const special_words[SPECIAL_WORDS] = {"[PAD]", LABEL_HIDDEN,   "[UNK]",    "[NUM]",
                                                  "[STR]", LABEL_PARALLEL, LABEL_EMPTY};

const char *const binary_names[BINARY_KINDS] = {"", "sign", "dither", "delta"};

Binary binary_named(const char *name)
{
    Binary binary = BINARY_NONE;
    while (binary < BINARY_KINDS && !g_str_equal(name, binary_names[binary]))
        binary++;
    return binary;
}

const char *settings_fault(const Settings *settings)
{
    if (!is_variant(settings->variant))
        return "the variant must be " VARIANTS;
    if (settings->window < MIN_WINDOW || settings->window > MAX_WINDOW)
        return "the window must be from 16 to 4096 tokens";
    if (settings->layers < 1 || settings->layers > MAX_LAYERS)
        return "there must be from 1 to 64 layers";
    if (settings->width < 1 || settings->width > MAX_WIDTH || settings->hidden < 1 ||
        settings->hidden > 4 * MAX_WIDTH)
        return "the width must be from 1 to 4096, and the hidden width from 1 to 16384";
    if (settings->heads < 1 || settings->heads > settings->width ||
        settings->width % (2 * settings->heads) != 0)
        return "the width must be a multiple of twice the number of heads";
    if (settings->features > MAX_WIDTH || settings->features % FEATURES_PER_UNIT != 0)
        return "the Bayesian layers' features must be a multiple of 4, up to 4096";
    if (settings->binary >= BINARY_KINDS)
        return "a binarised encoder must be one of sign, dither and delta";
    if (settings->binary && settings->hidden < 2)
        return "a binarised encoder needs a hidden width of 2 or more";
    return NULL;
}

typedef struct {
    const char *name;
    unsigned rows, columns;
} Shape;

static ModelTensor shaped(char *name, unsigned rows, unsigned columns)
{
    return (ModelTensor){.name = name, .rows = rows, .columns = columns};
}

static void shape_layer(ModelTensor *tensors, unsigned layer, unsigned width, unsigned hidden)
{
    const Shape shapes[LAYER_TENSORS] = {
        {"attention.gain", 1, width},
        {"attention.qkv", width, 3 * width},
        {"attention.qkv_bias", 1, 3 * width},
        {"attention.merge", width, width},
        {"feed.gain", 1, width},
        {"feed.expand", width, hidden},
        {"feed.expand_bias", 1, hidden},
        {"feed.contract", hidden, width},
    };
    for (unsigned i = 0; i < LAYER_TENSORS; i++)
        tensors[i] =
            shaped(g_strdup_printf("layers.%u.%s", layer, shapes[i].name), shapes[i].rows, shapes[i].columns);
}

static void shape_bayes(ModelTensor *tensors, unsigned width, unsigned features)
{
    unsigned units = features / FEATURES_PER_UNIT;
    const Shape shapes[BAYES_TENSORS] = {
        {"feature.weight", width, features}, {"feature.bias", 1, features}, {"unit.mean", features, units},
        {"unit.spread", features, units},    {"unit.bias", 1, units},       {"odds.mean", units, 1},
        {"odds.spread", units, 1},           {"odds.bias", 1, 1},
    };
    for (unsigned i = 0; i < BAYES_TENSORS; i++)
        tensors[i] = shaped(g_strconcat("bayes.", shapes[i].name, NULL), shapes[i].rows, shapes[i].columns);
}

Model *model_new(const Settings *settings, GPtrArray *vocabulary)
{
    Model *model = g_new0(Model, 1);
    model->settings = *settings;
    model->vocabulary = vocabulary;
    model->ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < vocabulary->len; i++)
        g_hash_table_insert(model->ids, vocabulary->pdata[i], GUINT_TO_POINTER(i + 1));
    unsigned layers_end = MODEL_TENSORS + settings->layers * LAYER_TENSORS,
             shifts = settings->binary ? settings->layers * SHIFT_TENSORS : 0;
    model->tensor_count = layers_end + shifts + (settings->features > 0 ? BAYES_TENSORS : 0);
    model->tensors = g_new0(ModelTensor, model->tensor_count);
    model->tensors[TENSOR_EMBEDDING] = shaped(g_strdup("embedding"), vocabulary->len, settings->width);
    model->tensors[TENSOR_FINAL_GAIN] = shaped(g_strdup("final.gain"), 1, settings->width);
    model->tensors[TENSOR_OUTPUT_BIAS] = shaped(g_strdup("output.bias"), 1, vocabulary->len);
    model->tensors[TENSOR_CALIBRATION] = shaped(g_strdup("calibration"), 1, CALIBRATION_VALUES);
    if (settings->features > 0)
        shape_bayes(&model->tensors[model->tensor_count - BAYES_TENSORS], settings->width,
                    settings->features);
    for (unsigned layer = 0; layer < settings->layers; layer++)
        shape_layer(&model->tensors[MODEL_TENSORS + layer * LAYER_TENSORS], layer, settings->width,
                    settings->hidden);
    for (unsigned i = 0; i < shifts; i++)
        model->tensors[layers_end + i] =
            shaped(g_strdup_printf("layers.%u.%s.shift", i / SHIFT_TENSORS,
                                   i % SHIFT_TENSORS == TENSOR_FEED_SHIFT ? "feed" : "attention"),
                   1, settings->width);
    return model;
}

void model_free(Model *model)
{
    for (unsigned i = 0; i < model->tensor_count; i++) {
        g_free(model->tensors[i].name);
        g_aligned_free(model->tensors[i].values);
        g_free(model->tensors[i].scales);
        g_free(model->tensors[i].pairs);
        signs_free(model->tensors[i].signs);
    }
    g_free(model->tensors);
    g_free(model->checksum);
    g_hash_table_unref(model->ids);
    g_ptr_array_unref(model->vocabulary);
    g_free(model);
}

size_t tensor_size(const ModelTensor *tensor)
{
    return (size_t)tensor->rows * tensor->columns;
}

void tensor_allocate(ModelTensor *tensor)
{
    tensor->values = g_aligned_alloc(tensor_size(tensor), sizeof(float), ALIGNMENT);
}

const ModelTensor *layer_tensor(const Model *model, unsigned layer, unsigned which)
{
    return &model->tensors[MODEL_TENSORS + layer * LAYER_TENSORS + which];
}

const ModelTensor *shift_tensor(const Model *model, unsigned layer, unsigned which)
{
    return layer_tensor(model, model->settings.layers, layer * SHIFT_TENSORS + which);
}

bool is_layer_matrix(const Model *model, unsigned tensor)
{
    return tensor >= MODEL_TENSORS && tensor < MODEL_TENSORS + model->settings.layers * LAYER_TENSORS &&
           model->tensors[tensor].rows > 1;
}

const ModelTensor *bayes_tensor(const Model *model, unsigned which)
{
    return &model->tensors[model->tensor_count - BAYES_TENSORS + which];
}

void tensor_pair(ModelTensor *tensor)
{
    size_t columns = tensor->columns;
    tensor->pairs = tensor->rows <= MOST_PAIRED_ROWS ? g_new0(int16_t, (tensor->rows + 1) * columns) : NULL;
    for (size_t row = 0; tensor->pairs && row < tensor->rows; row++)
        for (size_t column = 0; column < columns; column++)
            if (tensor->scales[column] != 0)
                tensor->pairs[2 * (row / 2 * columns + column) + row % 2] =
                    (int16_t)lroundf(tensor->values[row * columns + column] / tensor->scales[column]);
}

static void round_tensor(ModelTensor *tensor)
{
    tensor->scales = g_new0(float, tensor->columns);
    for (size_t i = 0; i < tensor_size(tensor); i++)
        tensor->scales[i % tensor->columns] =
            MAX(tensor->scales[i % tensor->columns], fabsf(tensor->values[i]) / G_MAXINT8);
    for (size_t i = 0; i < tensor_size(tensor); i++) {
        float scale = tensor->scales[i % tensor->columns];
        tensor->values[i] =
            scale * (float)(scale > 0 ? CLAMP(lroundf(tensor->values[i] / scale), -G_MAXINT8, G_MAXINT8) : 0);
    }
}

void model_round(Model *model)
{
    for (unsigned i = 0; i < model->tensor_count; i++) {
        if (!is_layer_matrix(model, i) || model->tensors[i].scales)
            continue;
        round_tensor(&model->tensors[i]);
        tensor_pair(&model->tensors[i]);
    }
}

int model_word_id(const Model *model, const char *word)
{
    int found = GPOINTER_TO_INT(g_hash_table_lookup(model->ids, word));
    if (found > 0)
        return found - 1;
    if (g_ascii_isdigit(word[0]) || word[0] == '\'' ||
        ((word[0] == '.' || word[0] == '-') && g_ascii_isdigit(word[1])))
        return WORD_NUMBER;
    return g_str_has_suffix(word, "\"") ? WORD_STRING : WORD_UNKNOWN;
}

float model_logit(const Model *model, const float *row, unsigned word)
{
    const float *embedding = &model->tensors[TENSOR_EMBEDDING].values[(size_t)word * model->settings.width];
    float logit = model->tensors[TENSOR_OUTPUT_BIAS].values[word];
    for (size_t i = 0; i < model->settings.width; i++)
        logit += row[i] * embedding[i];
    return logit;
}
