/* A Transformer encoder with its vocabulary: pre-normalised layers, rotary positions, and an output layer
 * that shares the embedding's weights. Bayesian layers may decide between the two labels. */
#ifndef MLM_MODEL_MODEL_H
#define MLM_MODEL_MODEL_H

#include "mlm/model/signs.h"

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

/* Every vocabulary begins with these. */
enum {
    WORD_PADDING,
    WORD_MASK,
    WORD_UNKNOWN,
    WORD_NUMBER,
    WORD_STRING,
    WORD_PARALLEL,
    WORD_EMPTY,
    SPECIAL_WORDS
};

#define NORM_EPSILON 1e-5F
#define ROTARY_BASE 1000.0

typedef struct {
    unsigned variant; /* of normalisation */
    unsigned window;  /* the most tokens that one pass reads */
    unsigned width, layers, heads;
    unsigned hidden;   /* the width of the feed-forward part */
    unsigned features; /* the inputs of the Bayesian layers; 0 if there are none */
    Binary binary;
} Settings;

/* The tensors of the whole model come first, then those of each layer, then a binarised encoder's shifts,
 * then the Bayesian ones. */
enum {
    TENSOR_EMBEDDING,   /* (vocabulary, width) */
    TENSOR_FINAL_GAIN,  /* (1, width) */
    TENSOR_OUTPUT_BIAS, /* (1, vocabulary) */
    TENSOR_CALIBRATION, /* (1, CALIBRATION_VALUES), which no gradient reaches */
    MODEL_TENSORS
};

/* Log-odds are divided by the temperature. A vote is confident up to the limit of uncertainty. */
enum { CALIBRATION_TEMPERATURE, CALIBRATION_LIMIT, CALIBRATION_VALUES };

enum {
    TENSOR_ATTENTION_GAIN, /* (1, width) */
    TENSOR_QKV,            /* (width, 3 width) */
    TENSOR_QKV_BIAS,       /* (1, 3 width) */
    TENSOR_MERGE,          /* (width, width) */
    TENSOR_FEED_GAIN,      /* (1, width) */
    TENSOR_EXPAND,         /* (width, hidden) */
    TENSOR_EXPAND_BIAS,    /* (1, hidden) */
    TENSOR_CONTRACT,       /* (hidden, width) */
    LAYER_TENSORS
};

/* Added to the normalised rows of each layer, before they become bits. */
enum {
    TENSOR_ATTENTION_SHIFT, /* (1, width) */
    TENSOR_FEED_SHIFT,      /* (1, width) */
    SHIFT_TENSORS
};

enum { FEATURES_PER_UNIT = 4 };

/* A spread is the logarithm of a weight's standard deviation. */
enum {
    TENSOR_FEATURE,      /* (width, features), not Bayesian */
    TENSOR_FEATURE_BIAS, /* (1, features) */
    TENSOR_UNIT_MEAN,    /* (features, units) */
    TENSOR_UNIT_SPREAD,  /* (features, units) */
    TENSOR_UNIT_BIAS,    /* (1, units) */
    TENSOR_ODDS_MEAN,    /* (units, 1) */
    TENSOR_ODDS_SPREAD,  /* (units, 1) */
    TENSOR_ODDS_BIAS,    /* (1, 1) */
    BAYES_TENSORS
};

enum { ALIGNMENT = 64 }; /* of a tensor's values, in bytes: the widest vector */

typedef struct {
    char *name;
    unsigned rows, columns;
    float *values;
    float *scales; /* if it is rounded, each value is a whole multiple of its column's; else NULL */
    Signs *signs;  /* if those multiples are 1 and -1; else NULL */
    int16_t
        *pairs; /* if they have 8 bits: (rows / 2, columns, 2), as the integer kernels read them; or NULL */
} ModelTensor;

typedef struct {
    Settings settings;
    GPtrArray *vocabulary; /* text */
    GHashTable *ids;       /* text -> id + 1 */
    ModelTensor *tensors;
    unsigned tensor_count;
    char *checksum; /* of the file that it was read from, or NULL */
} Model;

/* model.c */
extern const char *const special_words[SPECIAL_WORDS];
extern const char *const binary_names[BINARY_KINDS];
Binary binary_named(const char *name); /* BINARY_KINDS if there is none */
/* Why a model cannot have these settings, or NULL. */
const char *settings_fault(const Settings *settings);
/* Takes over the vocabulary. The tensors have their shapes, but no values yet. */
Model *model_new(const Settings *settings, GPtrArray *vocabulary);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)
size_t tensor_size(const ModelTensor *tensor);
void tensor_allocate(ModelTensor *tensor); /* its values */
const ModelTensor *layer_tensor(const Model *model, unsigned layer, unsigned which);
const ModelTensor *shift_tensor(const Model *model, unsigned layer, unsigned which);
bool is_layer_matrix(const Model *model, unsigned tensor);
const ModelTensor *bayes_tensor(const Model *model, unsigned which);
int model_word_id(const Model *model, const char *word);
/* A word's score, from the last layer's normalised row. */
float model_logit(const Model *model, const float *row, unsigned word);
enum { MOST_PAIRED_ROWS = 1024 };
void tensor_pair(ModelTensor *tensor); /* sets its pairs, from its values and scales */
void model_round(Model *model);        /* the matrices of its layers, to 8 bits */

/* binarise.c */
/* Leaves each matrix of a binarised encoder its signs, and the mean size of each column. */
void model_binarise(Model *model);
/* Whether the matrix takes its inputs' bits for 2 and 0, like the ReLU that they replace; else 1 and -1. */
static inline bool is_rectified(Binary binary, unsigned which)
{
    return which == TENSOR_CONTRACT && binary != BINARY_DELTA;
}
void tensor_pack(const Model *model, unsigned tensor); /* sets its signs, from its values and scales */
void signs_free(Signs *signs);

/* safetensors.c */
Model *model_read(const char *path, GError **error);
Model *model_parse(const unsigned char *bytes, size_t size, GError **error);
char *model_vocabulary_text(const Model *model); /* a JSON array */
GString *model_bytes(const Model *model);
bool model_write(const Model *model, const char *path, GError **error);

/* shipped.c */
Model *model_shipped(GError **error);
bool is_shipped_name(const char *name); /* NULL and "default", "plain" and "tiny" */
/* A shipped one, or else that of the file. */
Model *model_named(const char *name, GError **error);

G_END_DECLS

#endif
