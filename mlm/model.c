#include "mlm/model.h"

#include "mlm/normalise.h"

#include <math.h>

enum { MAX_WIDTH = 4096, MAX_LAYERS = 64, MIN_WINDOW = 16, MAX_WINDOW = 4096 };

const char *const special_words[SPECIAL_WORDS] = {"[PAD]", LABEL_HIDDEN,   "[UNK]",    "[NUM]",
                                                  "[STR]", LABEL_PARALLEL, LABEL_EMPTY};

const char *settings_fault(const Settings *settings)
{
    if (settings->variant >= VARIANT_COUNT)
        return "the variant must be from 0 to 5";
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
    return NULL;
}

static void shape_layer(ModelTensor *tensors, unsigned layer, unsigned width, unsigned hidden)
{
    const ModelTensor shapes[LAYER_TENSORS] = {
        {"attention.gain", 1, width, NULL, NULL},
        {"attention.qkv", width, 3 * width, NULL, NULL},
        {"attention.qkv_bias", 1, 3 * width, NULL, NULL},
        {"attention.merge", width, width, NULL, NULL},
        {"feed.gain", 1, width, NULL, NULL},
        {"feed.expand", width, hidden, NULL, NULL},
        {"feed.expand_bias", 1, hidden, NULL, NULL},
        {"feed.contract", hidden, width, NULL, NULL},
    };
    for (unsigned i = 0; i < LAYER_TENSORS; i++) {
        tensors[i] = shapes[i];
        tensors[i].name = g_strdup_printf("layers.%u.%s", layer, shapes[i].name);
    }
}

static void shape_bayes(ModelTensor *tensors, unsigned width, unsigned features)
{
    unsigned units = features / FEATURES_PER_UNIT;
    const ModelTensor shapes[BAYES_TENSORS] = {
        {"feature.weight", width, features, NULL, NULL},
        {"feature.bias", 1, features, NULL, NULL},
        {"unit.mean", features, units, NULL, NULL},
        {"unit.spread", features, units, NULL, NULL},
        {"unit.bias", 1, units, NULL, NULL},
        {"odds.mean", units, 1, NULL, NULL},
        {"odds.spread", units, 1, NULL, NULL},
        {"odds.bias", 1, 1, NULL, NULL},
    };
    for (unsigned i = 0; i < BAYES_TENSORS; i++) {
        tensors[i] = shapes[i];
        tensors[i].name = g_strconcat("bayes.", shapes[i].name, NULL);
    }
}

Model *model_new(const Settings *settings, GPtrArray *vocabulary)
{
    Model *model = g_new0(Model, 1);
    model->settings = *settings;
    model->vocabulary = vocabulary;
    model->ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < vocabulary->len; i++)
        g_hash_table_insert(model->ids, vocabulary->pdata[i], GUINT_TO_POINTER(i + 1));
    model->tensor_count =
        MODEL_TENSORS + settings->layers * LAYER_TENSORS + (settings->features > 0 ? BAYES_TENSORS : 0);
    model->tensors = g_new0(ModelTensor, model->tensor_count);
    model->tensors[TENSOR_EMBEDDING] =
        (ModelTensor){g_strdup("embedding"), vocabulary->len, settings->width, NULL, NULL};
    model->tensors[TENSOR_FINAL_GAIN] = (ModelTensor){g_strdup("final.gain"), 1, settings->width, NULL, NULL};
    model->tensors[TENSOR_OUTPUT_BIAS] =
        (ModelTensor){g_strdup("output.bias"), 1, vocabulary->len, NULL, NULL};
    model->tensors[TENSOR_CALIBRATION] =
        (ModelTensor){g_strdup("calibration"), 1, CALIBRATION_VALUES, NULL, NULL};
    if (settings->features > 0)
        shape_bayes(&model->tensors[model->tensor_count - BAYES_TENSORS], settings->width,
                    settings->features);
    for (unsigned layer = 0; layer < settings->layers; layer++)
        shape_layer(&model->tensors[MODEL_TENSORS + layer * LAYER_TENSORS], layer, settings->width,
                    settings->hidden);
    return model;
}

void model_free(Model *model)
{
    for (unsigned i = 0; i < model->tensor_count; i++) {
        g_free(model->tensors[i].name);
        g_free(model->tensors[i].values);
        g_free(model->tensors[i].scales);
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

const ModelTensor *layer_tensor(const Model *model, unsigned layer, unsigned which)
{
    return &model->tensors[MODEL_TENSORS + layer * LAYER_TENSORS + which];
}

const ModelTensor *bayes_tensor(const Model *model, unsigned which)
{
    return &model->tensors[model->tensor_count - BAYES_TENSORS + which];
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
    for (unsigned i = MODEL_TENSORS; i < MODEL_TENSORS + model->settings.layers * LAYER_TENSORS; i++)
        if (model->tensors[i].rows > 1 && !model->tensors[i].scales)
            round_tensor(&model->tensors[i]);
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
