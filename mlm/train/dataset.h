/* From a corpus to batches. */
#ifndef MLM_TRAIN_DATASET_H
#define MLM_TRAIN_DATASET_H

#include "mlm/tokens/corpus.h"
#include "mlm/train/network.h"

typedef struct {
    GArray *ids;      /* int, with the true labels */
    unsigned windows; /* of its example */
    bool is_open;
    float weight;
} Sample;

typedef enum {
    MASK_LABELS, /* every label, as in a vote */
    MASK_MIXED,  /* every label, and in a quarter of the windows 15% of the other tokens */
    MASK_PAPER,  /* 15% of all tokens, labels among them */
} Masking;

typedef struct {
    GPtrArray *training, *validation; /* Example */
    GHashTable *copies;               /* Example -> how often the corpus has it */
} Split;

/* dataset.c */
/* Keeps one of the examples that have the same tokens, with their commoner label, and holds out about a
 * tenth by whole groups. From variant 6 on, each label is kept, with the weight of all its examples. */
Split split_corpus(const Corpus *corpus, unsigned seed);
/* Holds out these groups, or for NULL a tenth, and trains on this share of the other loops, which is the same
 * in every variant. Fails for a group that the corpus lacks. */
bool split_as_asked(Split *split, Corpus *corpus, unsigned seed, char *const *groups, double share,
                    GError **error);
void split_clear(Split *split);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Split, split_clear)
/* The special words, then the commonest of those that several programs use. */
GPtrArray *choose_vocabulary(const GPtrArray *examples, unsigned size);
/* A list of Sample. With `copies`, an example comes once more for each factor of four in its number. */
GArray *encode_examples(const Model *model, const GPtrArray *examples, GHashTable *copies);

GArray *sample_as_voted(const Sample *sample); /* its ids with every label masked */

/* batch.c */
/* Lists of samples of like length. Their number and sizes depend only on the lengths, and their contents and
 * order on `random`, which may be NULL. */
GPtrArray *plan_batches(const GArray *samples, unsigned tokens, GRand *random);
Batch batch_new(const Model *model, const GPtrArray *samples, Masking masking, GRand *random);
void batch_clear(Batch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batch, batch_clear)
void shuffle(GPtrArray *list, GRand *random);

/* calibrate.c */
/* Sets the temperature and the limit of uncertainty from held-out loops, and may shift the log-odds. Without
 * any, they are 1 and 0.1. Returns the mean loss of the calibrated votes; NaN if there are none. */
double calibrate(Model *model, const GArray *samples);

#endif
