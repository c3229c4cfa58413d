/* From a corpus to batches. */
#ifndef MLM_TRAIN_DATASET_H
#define MLM_TRAIN_DATASET_H

#include "mlm/corpus.h"
#include "mlm/train/network.h"

typedef struct {
    GArray *ids;      /* int, with the true labels */
    unsigned loop;    /* numbers the loops of its part of the split */
    unsigned windows; /* of that loop */
} Sample;

typedef struct {
    GPtrArray *training, *validation; /* Example */
} Split;

/* dataset.c */
/* Drops loops whose tokens are those of an earlier one, and holds out about a tenth of the rest by whole
 * groups. */
Split split_corpus(const Corpus *corpus, unsigned seed);
void split_clear(Split *split);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Split, split_clear)
/* The special words, then the commonest of those that several programs use. */
GPtrArray *choose_vocabulary(const GPtrArray *examples, unsigned size);
GArray *encode_examples(const Model *model, const GPtrArray *examples); /* Sample */

/* batch.c */
/* Lists of samples of like length. Their number and sizes depend only on the lengths, and their contents and
 * order on `random`, which may be NULL. */
GPtrArray *plan_batches(const GArray *samples, unsigned tokens, GRand *random);
/* Every label is masked. With `random`, 15% of the other tokens are also chosen for prediction. */
Batch batch_new(const Model *model, const GPtrArray *samples, GRand *random);
void batch_clear(Batch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batch, batch_clear)
void shuffle(GPtrArray *list, GRand *random);

#endif
