#include "fusion/report/statistics.h"

#include <math.h>

#define Z_95 1.959964

enum { CURVE_POINTS = 200, COVERAGE_STEPS = 10, CALIBRATION_BINS = 10 };

double share(unsigned part, unsigned whole)
{
    return whole > 0 ? (double)part / whole : NAN;
}

void wilson_interval(unsigned hits, unsigned trials, double *low, double *high)
{
    double squared = Z_95 * Z_95, centre = (hits + squared / 2) / (trials + squared);
    double radius =
        trials > 0 ? Z_95 * sqrt((double)hits * (trials - hits) / trials + squared / 4) / (trials + squared)
                   : NAN;
    *low = CLAMP(centre - radius, 0, 1);
    *high = CLAMP(centre + radius, 0, 1);
}

void add_range(cJSON *object, const char *name, double low, double high)
{
    cJSON *range = cJSON_AddObjectToObject(object, name);
    json_add_share(range, "low", low);
    json_add_share(range, "high", high);
}

cJSON *add_proportion(cJSON *object, const char *name, unsigned hits, unsigned trials)
{
    cJSON *proportion = cJSON_AddObjectToObject(object, name);
    double low = 0, high = 0;
    wilson_interval(hits, trials, &low, &high);
    json_add_share(proportion, "value", share(hits, trials));
    add_range(proportion, "interval", low, high);
    return proportion;
}

/* F1 is 2J / (1 + J) for the proportion J = TP / (TP + FP + FN), so Wilson's interval for J carries over. */
static void add_f1(cJSON *object, unsigned hits, unsigned errors)
{
    cJSON *f1 = cJSON_AddObjectToObject(object, "f1");
    double low = 0, high = 0;
    wilson_interval(hits, hits + errors, &low, &high);
    json_add_share(f1, "value", share(2 * hits, 2 * hits + errors));
    add_range(f1, "interval", 2 * low / (1 + low), 2 * high / (1 + high));
}

void add_scores(cJSON *object, Confusion confusion)
{
    unsigned hits = confusion.counts[true][true], misses = confusion.counts[true][false];
    unsigned alarms = confusion.counts[false][true], rejections = confusion.counts[false][false];
    cJSON *matrix = cJSON_AddObjectToObject(object, "confusion");
    cJSON_AddNumberToObject(matrix, "true-positive", hits);
    cJSON_AddNumberToObject(matrix, "false-positive", alarms);
    cJSON_AddNumberToObject(matrix, "true-negative", rejections);
    cJSON_AddNumberToObject(matrix, "false-negative", misses);
    add_proportion(object, "precision", hits, hits + alarms);
    add_proportion(object, "recall", hits, hits + misses);
    add_proportion(object, "accuracy", hits + rejections, hits + misses + alarms + rejections);
    add_f1(object, hits, alarms + misses);
}

double mcnemar_p(unsigned only_first, unsigned only_second)
{
    unsigned trials = only_first + only_second;
    double tail = 0, log_term = -(double)trials * G_LN2;
    for (unsigned k = 0; k <= MIN(only_first, only_second); k++) {
        tail += exp(log_term);
        log_term += log((double)(trials - k) / (k + 1));
    }
    return MIN(2 * tail, 1);
}

static int compare_probabilities(const void *left, const void *right)
{
    double a = ((const Guess *)left)->probability, b = ((const Guess *)right)->probability;
    return (a < b) - (a > b);
}

static int compare_uncertainties(const void *left, const void *right)
{
    double a = ((const Guess *)left)->uncertainty, b = ((const Guess *)right)->uncertainty;
    return (a > b) - (a < b);
}

/* No threshold parts equal probabilities, so no point lies between them. */
static void add_precision_recall(cJSON *points, GArray *guesses)
{
    unsigned parallels = 0, hits = 0, last = 0;
    for (unsigned i = 0; i < guesses->len; i++)
        parallels += g_array_index(guesses, Guess, i).is_parallel;
    g_array_sort(guesses, compare_probabilities);
    for (unsigned taken = 1; parallels > 0 && taken <= guesses->len; taken++) {
        const Guess *guess = &g_array_index(guesses, Guess, taken - 1);
        hits += guess->is_parallel;
        if (taken < guesses->len &&
            (guess[1].probability == guess->probability || taken - last < guesses->len / CURVE_POINTS))
            continue;
        last = taken;
        cJSON *point = json_append_object(points);
        json_add_share(point, "threshold", guess->probability);
        json_add_share(point, "precision", share(hits, taken));
        json_add_share(point, "recall", share(hits, parallels));
    }
}

/* The surest tenth of the votes, the surest two tenths, and so on. */
static void add_coverage(cJSON *points, GArray *guesses)
{
    Confusion confusion = {0};
    size_t step = 1;
    g_array_sort(guesses, compare_uncertainties);
    for (unsigned taken = 1; taken <= guesses->len; taken++) {
        const Guess *guess = &g_array_index(guesses, Guess, taken - 1);
        confusion.counts[guess->is_parallel][guess->says_parallel]++;
        if ((size_t)taken * COVERAGE_STEPS < step * guesses->len ||
            (taken < guesses->len && guess[1].uncertainty == guess->uncertainty))
            continue;
        step = (size_t)taken * COVERAGE_STEPS / guesses->len + 1;
        cJSON *point = json_append_object(points);
        json_add_share(point, "uncertainty", guess->uncertainty);
        json_add_share(point, "coverage", share(taken, guesses->len));
        json_add_share(point, "precision",
                       share(confusion.counts[true][true],
                             confusion.counts[true][true] + confusion.counts[false][true]));
        json_add_share(point, "accuracy",
                       share(confusion.counts[true][true] + confusion.counts[false][false], taken));
    }
}

/* The error is the mean gap between a bin's probability and its share of parallel loops. */
static void add_calibration(cJSON *calibration, const GArray *guesses)
{
    unsigned loops[CALIBRATION_BINS] = {0}, parallels[CALIBRATION_BINS] = {0};
    double sums[CALIBRATION_BINS] = {0}, gap = 0;
    for (unsigned i = 0; i < guesses->len; i++) {
        const Guess *guess = &g_array_index(guesses, Guess, i);
        unsigned bin = MIN((unsigned)(guess->probability * (double)CALIBRATION_BINS), CALIBRATION_BINS - 1);
        loops[bin]++;
        parallels[bin] += guess->is_parallel;
        sums[bin] += guess->probability;
    }
    cJSON *bins = cJSON_AddArrayToObject(calibration, "bins");
    for (unsigned bin = 0; bin < CALIBRATION_BINS; bin++) {
        if (loops[bin] == 0)
            continue;
        gap += fabs(sums[bin] - parallels[bin]);
        cJSON *item = json_append_object(bins);
        cJSON_AddNumberToObject(item, "loops", loops[bin]);
        json_add_share(item, "probability", sums[bin] / loops[bin]);
        add_proportion(item, "parallel", parallels[bin], loops[bin]);
    }
    json_add_share(calibration, "error", guesses->len > 0 ? gap / guesses->len : NAN);
}

void add_curves(cJSON *object, GArray *guesses)
{
    add_precision_recall(cJSON_AddArrayToObject(object, "precision_recall"), guesses);
    add_coverage(cJSON_AddArrayToObject(object, "coverage"), guesses);
    add_calibration(cJSON_AddObjectToObject(object, "calibration"), guesses);
}
