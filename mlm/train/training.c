/* All randomness is drawn from the seed and the step's number, so a resumed run ends as an unbroken one does.
 */
#include "mlm/train/training.h"

#include "mlm/tokens/normalise.h"
#include "mlm/train/dataset.h"
#include "mlm/train/distil.h"

#include <glib/gstdio.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define WARM_UP_SHARE 0.04
#define HARDENING_SHARE 0.6
#define GUIDED_STEPS 1500
#define SMOOTHING 0.02
#define FIRST_SPREAD (-4.0F)

#define CHECKPOINT_SECONDS 120.0
#define LOG_SECONDS 30.0

typedef enum { RANDOM_WEIGHTS, RANDOM_ORDER, RANDOM_MASKS, RANDOM_HELD_OUT } Purpose;

typedef struct {
    const TrainOptions *options;
    Model *model;
    const Model *teacher; /* or NULL */
    Network *network;
    GArray *training, *validation; /* Sample */
    const char *checkpoint;
    Progress progress;
    int64_t epoch_steps, first_step;
    double loss; /* smoothed */
    GTimer *timer;
    double shown_at, saved_at;
} Training;

static GRand *random_for(const TrainOptions *options, Purpose purpose, int64_t number)
{
    return g_rand_new_with_seed_array((const guint32[]){(guint32)options->seed, purpose, (guint32)number}, 3);
}

static void initialise(Model *model, GRand *random)
{
    for (unsigned i = 0; i < model->tensor_count; i++) {
        ModelTensor *tensor = &model->tensors[i];

        double deviation = 1 / sqrt(i == TENSOR_EMBEDDING ? tensor->columns : tensor->rows);
        /* Each layer starts close to doing nothing. */
        if (g_str_has_suffix(tensor->name, "merge") || g_str_has_suffix(tensor->name, "contract"))
            deviation /= 8.0 * model->settings.layers;
        tensor_allocate(tensor);
        for (size_t j = 0; j < tensor_size(tensor); j++)
            tensor->values[j] = g_str_has_suffix(tensor->name, "spread") ? FIRST_SPREAD
                                : tensor->rows == 1
                                    ? (float)g_str_has_suffix(tensor->name, "gain")
                                    : (float)(deviation * sqrt(3) * g_rand_double_range(random, -1, 1));
    }
}

static int64_t fingerprint_of(const Training *training)
{
    const TrainOptions *options = training->options;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    const double numbers[] = {options->epochs,
                              options->batch_tokens,
                              options->seed,
                              options->rate,
                              training->model->vocabulary->len,
                              options->follows_paper};
    g_checksum_update(checksum, (const guchar *)numbers, sizeof numbers);
    if (training->model->checksum)
        g_checksum_update(checksum, (const guchar *)training->model->checksum, -1);
    g_checksum_update(checksum, (const guchar *)&training->model->settings, offsetof(Settings, binary));
    g_checksum_update(checksum, (const guchar *)binary_names[training->model->settings.binary], -1);
    for (unsigned i = 0; i < training->training->len; i++) {
        const GArray *ids = g_array_index(training->training, Sample, i).ids;
        g_checksum_update(checksum, (const guchar *)ids->data, (gssize)(ids->len * sizeof(int)));
    }
    g_autofree char *digits = g_strndup(g_checksum_get_string(checksum), 15);
    return g_ascii_strtoll(digits, NULL, 16);
}

static int64_t total_steps(const Training *training)
{
    return training->epoch_steps * training->options->epochs;
}

/* Rises in a line, then falls in one to 0. The paper's stays as it is. */
static double rate_now(const Training *training)
{
    double done = ((double)training->progress.step + 0.5) / (double)total_steps(training);
    return training->options->rate * (training->options->follows_paper
                                          ? 1
                                          : MIN(done / WARM_UP_SHARE, (1 - done) / (1 - WARM_UP_SHARE)));
}

/* Floats turn into bits gradually, so that what the teacher knew is not lost at once. */
static double hardness_now(const Training *training)
{
    return MIN(1, (double)(training->progress.step + 1) / (HARDENING_SHARE * (double)total_steps(training)));
}

/* The teacher's states guide the first steps. Later the few bits are better spent on the answers. */
static double state_weight_now(const Training *training)
{
    bool is_alike =
        training->teacher && has_same_shape(&training->model->settings, &training->teacher->settings);
    return is_alike ? MIN(1, pow(GUIDED_STEPS / (double)(training->progress.step + 1), 2)) : 0;
}

static void show_progress(Training *training)
{
    bool is_terminal = isatty(STDERR_FILENO);
    double now = g_timer_elapsed(training->timer, NULL);
    int64_t step = training->progress.step;
    if (step != training->first_step + 1 && now - training->shown_at < (is_terminal ? 1 : LOG_SECONDS))
        return;
    training->shown_at = now;
    long left = lround(now / (double)(step - training->first_step) * (double)(total_steps(training) - step));
    g_printerr("%sstep %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT ", loss %.3f, %ld:%02ld:%02ld left%s",
               is_terminal ? "\r\033[K" : "", step, total_steps(training), training->loss, left / 3600,
               left / 60 % 60, left % 60, is_terminal ? "" : "\n");
}

typedef struct {
    double loss, weight;
    double hits, yeses, parallels; /* among the labels */
} Score;

/* The paper judges an epoch by all masked tokens, the standard preset by the labels. */
static bool score_held_out(const Training *training, Score *score, GError **error)
{
    const TrainOptions *options = training->options;
    g_autoptr(GPtrArray) batches = plan_batches(training->validation, (unsigned)options->batch_tokens, NULL);
    g_autoptr(GRand) random = random_for(options, RANDOM_HELD_OUT, 0);
    for (unsigned i = 0; i < batches->len; i++) {
        g_auto(Batch) batch = batch_new(training->model, batches->pdata[i],
                                        options->follows_paper ? MASK_PAPER : MASK_LABELS, random);
        g_autofree Prediction *predictions = g_new(Prediction, batch.positions->len);
        if (batch.positions->len > 0 && !network_predict(training->network, &batch, predictions, error))
            return false;
        for (unsigned j = 0; j < batch.positions->len; j++) {
            int64_t answer = g_array_index(batch.answers, int64_t, j);
            bool says_yes = (answer == WORD_PARALLEL || answer == WORD_EMPTY) && predictions[j].odds > 0;
            score->loss += predictions[j].loss * g_array_index(batch.weights, float, j);
            score->weight += g_array_index(batch.weights, float, j);
            double weight = g_array_index(batch.weights, float, j);
            score->hits += says_yes && answer == WORD_PARALLEL ? weight : 0;
            score->yeses += says_yes ? weight : 0;
            score->parallels += answer == WORD_PARALLEL ? weight : 0;
        }
    }
    return true;
}

/* The weights are kept only if they predict held-out programs better than any before. Votes are judged as
 * calibrated, since late epochs are surer of themselves than they should be, yet more often right. */
static bool end_epoch(Training *training, GError **error)
{
    Score score = {0};
    if (!score_held_out(training, &score, error))
        return false;
    network_copy_weights(training->network, training->model);
    model_binarise(training->model);
    double calibrated = calibrate(training->model, training->validation);
    double loss = !isnan(calibrated) && !training->options->follows_paper ? calibrated
                  : score.weight > 0                                      ? score.loss / score.weight
                                                                          : 0;
    bool is_best = loss < training->progress.best_loss;
    g_printerr("%sepoch %" G_GINT64_FORMAT " of %d: held-out loss %.4f, precision %.3f, recall %.3f%s\n",
               isatty(STDERR_FILENO) ? "\r\033[K" : "", training->progress.step / training->epoch_steps,
               training->options->epochs, loss, score.hits / MAX(score.yeses, 1),
               score.hits / MAX(score.parallels, 1), is_best ? ", kept" : "");
    if (!is_best)
        return true;
    training->progress.best_loss = loss;
    return model_write(training->model, training->options->output, error);
}

static bool is_paused(const Training *training)
{
    return training->options->stop_after > 0 &&
           training->progress.step - training->first_step >= training->options->stop_after;
}

static bool take_step(Training *training, const GPtrArray *samples, GError **error)
{
    g_autoptr(GRand) random = random_for(training->options, RANDOM_MASKS, training->progress.step);
    g_auto(Batch) batch = batch_new(training->model, samples,
                                    training->options->follows_paper ? MASK_PAPER : MASK_MIXED, random);
    double loss = training->loss;
    Step step = {rate_now(training), hardness_now(training), state_weight_now(training), g_rand_int(random)};
    if (batch.positions->len > 0 && !network_train(training->network, &batch, step, &loss, error))
        return false;
    training->progress.step++;
    training->loss += (loss - training->loss) *
                      MAX(SMOOTHING, 1 / (double)(training->progress.step - training->first_step));
    show_progress(training);
    bool ends_epoch = training->progress.step % training->epoch_steps == 0;
    if (ends_epoch && !end_epoch(training, error))
        return false;
    double now = g_timer_elapsed(training->timer, NULL);
    if (!ends_epoch && !is_paused(training) && now - training->saved_at < CHECKPOINT_SECONDS)
        return true;
    training->saved_at = now;
    return network_save(training->network, &training->progress, training->checkpoint, error);
}

static bool run_epochs(Training *training, GError **error)
{
    const TrainOptions *options = training->options;
    Progress *progress = &training->progress;
    while (progress->step < total_steps(training) && !is_paused(training)) {
        g_autoptr(GRand) random = random_for(options, RANDOM_ORDER, progress->step / training->epoch_steps);
        g_autoptr(GPtrArray) batches =
            plan_batches(training->training, (unsigned)options->batch_tokens, random);
        for (int64_t i = progress->step % training->epoch_steps;
             i < training->epoch_steps && !is_paused(training); i++)
            if (!take_step(training, batches->pdata[i], error))
                return false;
    }
    if (progress->step < total_steps(training)) {
        g_printerr("%sstopped at step %" G_GINT64_FORMAT "; the same command resumes\n",
                   isatty(STDERR_FILENO) ? "\r\033[K" : "", progress->step);
        return true;
    }
    g_printerr("wrote %s\n", options->output);
    (void)g_unlink(training->checkpoint);
    return true;
}

static bool resume_or_begin(Training *training, GError **error)
{
    training->progress = (Progress){fingerprint_of(training), 0, INFINITY};
    if (!g_file_test(training->checkpoint,
                     G_FILE_TEST_EXISTS)) /* a place that cannot be written should show at once */
        return network_save(training->network, &training->progress, training->checkpoint, error);
    if (!network_load(training->network, &training->progress, training->checkpoint, error)) {
        g_prefix_error(error, "%s (delete it to start afresh): ", training->checkpoint);
        return false;
    }
    training->first_step = training->progress.step;
    g_printerr("resuming from step %" G_GINT64_FORMAT "\n", training->first_step);
    return true;
}

/* The one to go on from, or to distil. */
static Model *given_model(const TrainOptions *options, const Corpus *corpus, GError **error)
{
    const char *name = options->start ? options->start : "the shipped model";
    const char *teacher = corpus->variant == OUTLINE_VARIANT      ? "outline"
                          : corpus->variant >= FIRST_LOOP_VARIANT ? "plain"
                                                                  : "default";
    g_autoptr(Model) model = model_named(options->start ? options->start : teacher, error);
    if (!model)
        return NULL;
    if (model->settings.variant != corpus->variant) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                    "%s: it reads variant %u, and the corpus has variant %u", name, model->settings.variant,
                    corpus->variant);
        return NULL;
    }
    if (model->settings.binary) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                    "%s: a binarised model lacks the weights to go on from; name its teacher, with --binary",
                    name);
        return NULL;
    }
    for (unsigned i = 0; i < model->tensor_count; i++) {
        g_clear_pointer(&model->tensors[i].scales, g_free);
        g_clear_pointer(&model->tensors[i].pairs, g_free);
    }
    return g_steal_pointer(&model);
}

static Model *first_model(const TrainOptions *options, const Corpus *corpus, const Split *split,
                          const Model *teacher)
{
    Settings settings = options->start ? teacher->settings : options->settings;
    settings.variant = corpus->variant;
    settings.binary = options->settings.binary;
    Model *model =
        teacher ? student_new(&settings, teacher)
                : model_new(&settings, choose_vocabulary(split->training, (unsigned)options->vocabulary));
    g_autoptr(GRand) random = random_for(options, RANDOM_WEIGHTS, 0);
    initialise(model, random);
    if (teacher && has_same_shape(&settings, &teacher->settings))
        student_inherit(model, teacher);
    return model;
}

bool train_model(const TrainOptions *options, GError **error)
{
    g_autoptr(Corpus) corpus = corpus_read((const char *const *)options->corpora, error);
    if (!corpus)
        return false;
    g_auto(Split) split = {0};
    if (!split_as_asked(&split, corpus, (unsigned)options->seed, options->held_out, options->share, error))
        return false;

    g_autoptr(Model) given = NULL;
    if (options->start || options->binary) {
        given = given_model(options, corpus, error);
        if (!given)
            return false;
    }
    g_autoptr(Model) model =
        given && !options->binary ? g_steal_pointer(&given) : first_model(options, corpus, &split, given);
    g_autoptr(GArray) samples = encode_examples(model, split.training, split.copies);
    g_autoptr(GArray) held_out = encode_examples(model, split.validation, NULL);
    if (samples->len == 0 || held_out->len == 0) {
        g_set_error_literal(
            error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
            "training needs labelled loops that fit the window, from at least two different programs");
        return false;
    }
    g_autoptr(Network) network = network_new(
        model, (Regime){(unsigned)options->threads, !options->follows_paper, samples->len, given}, error);
    if (!network)
        return false;
    g_autoptr(GPtrArray) batches = plan_batches(samples, (unsigned)options->batch_tokens, NULL);
    g_autofree char *checkpoint = g_strconcat(options->output, ".checkpoint", NULL);
    g_autoptr(GTimer) timer = g_timer_new();
    g_printerr("%u programs, with %u loops that differ after renaming: %u examples to train on, %u held out; "
               "training on %s\n",
               corpus->program_count, g_hash_table_size(corpus->keys), split.training->len,
               split.validation->len, network_device(network));
    Training training = {.options = options,
                         .model = model,
                         .teacher = given,
                         .network = network,
                         .training = samples,
                         .validation = held_out,
                         .checkpoint = checkpoint,
                         .epoch_steps = batches->len,
                         .timer = timer};
    return resume_or_begin(&training, error) && run_epochs(&training, error);
}
