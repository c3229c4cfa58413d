/* Makes the probabilities mean what they say, and draws the line up to which a vote is confident. */
#include "mlm/infer/encode.h"
#include "mlm/tokens/normalise.h"
#include "mlm/train/dataset.h"

#include <math.h>

/* The votes that count are those on loops that the prover leaves open, so they are held to this apart. */
#define RIGHT_SHARE 0.95
#define HIGHEST_LIMIT 0.1F

#define LARGEST_SHIFT 3.0

enum { TEMPERATURE_STEPS = 40, SHIFT_STEPS = 30, LEAST_LOOPS = 100 };

typedef struct {
    Odds odds;
    bool is_parallel, is_open;
    double uncertainty, weight;
} Trial;

static double loss_at(const GArray *trials, double temperature)
{
    double loss = 0;
    for (unsigned i = 0; i < trials->len; i++) {
        const Trial *trial = &g_array_index(trials, Trial, i);
        loss += trial->weight *
                log1p(exp((trial->is_parallel ? -trial->odds.mean : trial->odds.mean) / temperature));
    }
    return loss;
}

/* The best from 1/4 to 4. */
static float choose_temperature(const GArray *trials)
{
    double best = 1;
    for (int step = -TEMPERATURE_STEPS; step <= TEMPERATURE_STEPS; step++) {
        double temperature = pow(4, step / (double)TEMPERATURE_STEPS);
        best = loss_at(trials, temperature) < loss_at(trials, best) ? temperature : best;
    }
    return (float)best;
}

static void shift_odds(GArray *trials, double shift)
{
    for (unsigned i = 0; i < trials->len; i++)
        g_array_index(trials, Trial, i).odds.mean += shift;
}

/* A model leans to one answer on projects unlike its corpus. This moves all log-odds by what suits the
 * held-out ones best (Platt scaling), and returns it. With few of either label, that is nothing. */
static float choose_shift(GArray *trials)
{
    double weights[2] = {0}, best = 0, least = INFINITY;
    for (unsigned i = 0; i < trials->len; i++)
        weights[g_array_index(trials, Trial, i).is_parallel] += g_array_index(trials, Trial, i).weight;
    for (int step = -SHIFT_STEPS; step <= SHIFT_STEPS && MIN(weights[0], weights[1]) >= (double)LEAST_LOOPS;
         step++) {
        double shift = LARGEST_SHIFT * step / (double)SHIFT_STEPS;
        shift_odds(trials, shift);
        double loss = loss_at(trials, choose_temperature(trials));
        shift_odds(trials, -shift);
        best = loss < least ? shift : best;
        least = MIN(loss, least);
    }
    shift_odds(trials, best);
    return (float)best;
}

static int compare_uncertainties(const void *left, const void *right)
{
    double a = ((const Trial *)left)->uncertainty, b = ((const Trial *)right)->uncertainty;
    return (a > b) - (a < b);
}

/* The highest limit within which enough of the votes are right. */
static float choose_limit(GArray *trials)
{
    double open = 0, seen = 0, right = 0;
    for (unsigned i = 0; i < trials->len; i++)
        open += g_array_index(trials, Trial, i).is_open ? g_array_index(trials, Trial, i).weight : 0;
    g_array_sort(trials, compare_uncertainties);
    float limit = trials->len > 0 ? 0 : HIGHEST_LIMIT;
    for (unsigned i = 0; i < trials->len; i++) {
        const Trial *trial = &g_array_index(trials, Trial, i);
        if (trial->uncertainty > HIGHEST_LIMIT)
            return seen > 0 && right >= RIGHT_SHARE * seen ? HIGHEST_LIMIT : limit;
        if (!trial->is_open && open >= (double)LEAST_LOOPS)
            continue;
        seen += trial->weight;
        right += trial->is_parallel == (trial->odds.mean > 0) ? trial->weight : 0;
        limit = right >= RIGHT_SHARE * seen ? (float)trial->uncertainty : limit;
    }
    return right >= RIGHT_SHARE * seen ? HIGHEST_LIMIT : limit;
}

double calibrate(Model *model, const GArray *samples)
{
    g_autoptr(Encoder) encoder = encoder_new(model, NULL);
    double weight = 0;
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(Trial));
    for (unsigned i = 0; is_by_loop(model->settings.variant) && i < samples->len; i++) {
        const Sample *sample = &g_array_index(samples, Sample, i);
        if (sample->windows > 1)
            continue;
        g_autoptr(GArray) ids = sample_as_voted(sample);
        g_autofree float *row = encoder_run(encoder, ids, 0);
        Trial trial = {sample_odds(model, row, SAMPLING_SKIPPING),
                       g_array_index(sample->ids, int, 0) == WORD_PARALLEL, sample->is_open, 0,
                       sample->weight};
        weight += trial.weight;
        g_array_append_val(trials, trial);
    }
    if (model->settings.variant > OUTLINE_VARIANT && model->settings.features > 0)
        bayes_tensor(model, TENSOR_ODDS_BIAS)->values[0] += choose_shift(trials);
    float *calibration = model->tensors[TENSOR_CALIBRATION].values;
    calibration[CALIBRATION_TEMPERATURE] = choose_temperature(trials);
    for (unsigned i = 0; i < trials->len; i++)
        g_array_index(trials, Trial, i).uncertainty =
            odds_uncertainty(model, g_array_index(trials, Trial, i).odds);
    calibration[CALIBRATION_LIMIT] = choose_limit(trials);
    return trials->len > 0 ? loss_at(trials, calibration[CALIBRATION_TEMPERATURE]) / weight : NAN;
}
