/* A training run, from corpora to a model file. */
#ifndef MLM_TRAIN_TRAINING_H
#define MLM_TRAIN_TRAINING_H

#include "mlm/train/options.h"

bool train_model(const TrainOptions *options, GError **error);

#endif
