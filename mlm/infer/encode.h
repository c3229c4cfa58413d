/* Runs a model's encoder, in floats or as an integer graph. All that a run changes is here, so that
 * threads may share a model and a graph, each with an Encoder of its own. */
#ifndef MLM_INFER_ENCODE_H
#define MLM_INFER_ENCODE_H

#include "mlm/infer/bayesian_head.h"
#include "mlm/integer/graph.h"
#include "mlm/kernels/dispatch.h"

typedef struct {
    const Model *model;
    const Graph *graph; /* if it is set, it runs in place of the floats */
    Buffers buffers;
    GHashTable *rows; /* ids and label -> what encoder_recall made of them */
    GHashTable *odds; /* each of those -> its sampled Odds */
    /* The batch that is being gathered: */
    GArray *ids;        /* int */
    GArray *sequences;  /* Sequence */
    GPtrArray *awaited; /* their rows, which are not yet set */
} Encoder;

/* Borrows both. The graph may be NULL. */
Encoder *encoder_new(const Model *model, const Graph *graph);
void encoder_free(Encoder *encoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Encoder, encoder_free)

/* The last layer's normalised row, `width` values, for the token at `label`; from a graph, each word's score.
 */
float *encoder_run(Encoder *encoder, const GArray *ids, unsigned label);
/* The same, but the encoder keeps the row, as many loops have the same windows. */
const float *encoder_recall(Encoder *encoder, const GArray *ids, unsigned label);
/* Says that this will be recalled, so that short windows can be encoded together. */
void encoder_expect(Encoder *encoder, const GArray *ids, unsigned label);

/* model_logit and sample_odds, for a row of either kind. A graph draws no samples. */
float encoder_logit(const Encoder *encoder, const float *row, unsigned word);
Odds encoder_odds(const Encoder *encoder, const float *row, Sampling sampling);
Odds encoder_recall_odds(Encoder *encoder, const float *row); /* sampled once for each recalled row */

#endif
