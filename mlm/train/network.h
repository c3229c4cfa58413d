/* The model on libtorch, behind a C interface. */
#ifndef MLM_TRAIN_NETWORK_H
#define MLM_TRAIN_NETWORK_H

#include "mlm/model/model.h"

#include <stdint.h>

G_BEGIN_DECLS

typedef struct Network Network;

/* Windows, padded to one length, and the positions at which a word is to be predicted. */
typedef struct {
    unsigned rows, length;
    GArray *ids;       /* int64_t (rows, length) */
    GArray *positions; /* int64_t: row * length + column */
    GArray *answers;   /* int64_t */
    GArray *weights;   /* float */
} Batch;

/* How far a training run has come. */
typedef struct {
    int64_t fingerprint; /* of its data and options */
    int64_t step;
    double best_loss;
} Progress;

typedef struct {
    unsigned threads;
    bool uses_muon;       /* for the encoder's matrices; AdamW has the rest */
    double samples;       /* in the training set, against which the Bayesian layers' prior is weighed */
    const Model *teacher; /* with the same words, to distil; or NULL */
} Regime;

typedef struct {
    double rate;
    double hardness;     /* of a binarised encoder: at 0 its weights and inputs are floats, and at 1 bits */
    double state_weight; /* of the distance to the teacher's layers; 0 if those have other shapes */
    uint32_t seed;
} Step;

/* Starts from the model's weights. Any failure within libtorch comes back as an error. */
Network *network_new(const Model *model, Regime regime, GError **error);
void network_free(Network *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Network, network_free)

const char *network_device(const Network *network);
bool network_train(Network *network, const Batch *batch, Step step, double *loss, GError **error);

typedef struct {
    float loss;
    float odds; /* of `#parallel` against `#empty`, by the Bayesian layers' means */
} Prediction;

/* One for each of the batch's positions. */
bool network_predict(Network *network, const Batch *batch, Prediction *predictions, GError **error);
void network_copy_weights(const Network *network, Model *model);

/* The weights, the optimiser's state and the progress. */
bool network_save(const Network *network, const Progress *progress, const char *path, GError **error);
/* Refuses a checkpoint whose fingerprint is not the one in `progress`. */
bool network_load(Network *network, Progress *progress, const char *path, GError **error);

/* sum += left * right, on dense matrices, to measure libtorch by. */
void network_add_product(float *sum, float *left, float *right, size_t rows, size_t inner, size_t columns);

G_END_DECLS

#endif
