/* The Bayesian layers, from the encoder's row for a label to log-odds of `#parallel` against `#empty`. */
#ifndef MLM_INFER_BAYESIAN_HEAD_H
#define MLM_INFER_BAYESIAN_HEAD_H

#include "mlm/model/model.h"

enum { BAYES_SAMPLES = 128 };

typedef enum {
    SAMPLING_NONE,     /* one pass with the means */
    SAMPLING_SKIPPING, /* ASBNN (Fujiwara and Takamaeda-Yamazaki, ASAP 2021) */
    SAMPLING_DENSE,    /* the same samples in full, to measure skipping against */
} Sampling;

typedef struct {
    double mean, deviation;
    size_t multiplications; /* by weights of the Bayesian layers */
} Odds;

/* Without Bayesian layers, these are the output layer's own log-odds. */
Odds sample_odds(const Model *model, const float *row, Sampling sampling);

/* Both are calibrated. The uncertainty is the probability of the other answer, two deviations from the mean.
 */
double odds_probability(const Model *model, Odds odds);
double odds_uncertainty(const Model *model, Odds odds);
bool odds_are_sure(const Model *model, Odds odds); /* the uncertainty is within the model's limit */

#endif
