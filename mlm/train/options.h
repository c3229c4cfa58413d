/* The options of training. `loopjury train` reads them too, so that its help and its complaints about usage
 * need no libtorch. */
#ifndef MLM_TRAIN_OPTIONS_H
#define MLM_TRAIN_OPTIONS_H

#include "mlm/model/model.h"

typedef struct {
    Settings settings;  /* the variant is that of the corpus */
    bool follows_paper; /* in its masking, its optimiser and its choice of an epoch */
    int vocabulary, epochs, batch_tokens, seed, threads;
    int stop_after; /* steps; 0 for never */
    double rate, share;
    char **held_out; /* groups, or NULL */
    char *output;
    char *start;  /* a model to go on from, or NULL */
    char *binary; /* the name of settings.binary, or NULL */
    char **corpora;
    gboolean shows_version;
} TrainOptions;

/* Leaves `arguments` as they are. */
bool train_options_parse(TrainOptions *options, char **arguments, GError **error);
void train_options_clear(TrainOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TrainOptions, train_options_clear)

#endif
