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

double rounded(double figure)
{
    return round(figure * 1e4) / 1e4;
}

Proportion proportion_of(unsigned hits, unsigned trials)
{
    double low = 0, high = 0;
    wilson_interval(hits, trials, &low, &high);
    return (Proportion){share(hits, trials), {low, high}};
}

/* F1 is 2J / (1 + J) for the proportion J = TP / (TP + FP + FN), so Wilson's interval for J carries over. */
static Proportion f1_of(unsigned hits, unsigned errors)
{
    double low = 0, high = 0;
    wilson_interval(hits, hits + errors, &low, &high);
    return (Proportion){share(2 * hits, 2 * hits + errors), {2 * low / (1 + low), 2 * high / (1 + high)}};
}

Scores scores_of(Confusion confusion)
{
    unsigned hits = confusion.counts[true][true], misses = confusion.counts[true][false];
    unsigned alarms = confusion.counts[false][true], rejections = confusion.counts[false][false];
    return (Scores){.confusion = confusion,
                    .precision = proportion_of(hits, hits + alarms),
                    .recall = proportion_of(hits, hits + misses),
                    .accuracy = proportion_of(hits + rejections, hits + misses + alarms + rejections),
                    .f1 = f1_of(hits, alarms + misses)};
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
static void add_precision_recall(Arena *arena, GPtrArray *points, GArray *guesses)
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
        RecallPoint point = {rounded(guess->probability), rounded(share(hits, taken)),
                             rounded(share(hits, parallels))};
        g_ptr_array_add(points, arena_copy(arena, &point, sizeof point));
    }
}

/* The surest tenth of the votes, the surest two tenths, and so on. */
static void add_coverage(Arena *arena, GPtrArray *points, GArray *guesses)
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
        unsigned hits = confusion.counts[true][true];
        CoveragePoint point = {.uncertainty = rounded(guess->uncertainty),
                               .coverage = rounded(share(taken, guesses->len)),
                               .precision = rounded(share(hits, hits + confusion.counts[false][true])),
                               .accuracy = rounded(share(hits + confusion.counts[false][false], taken))};
        g_ptr_array_add(points, arena_copy(arena, &point, sizeof point));
    }
}

/* The error is the mean gap between a bin's probability and its share of parallel loops. */
static void add_calibration(Arena *arena, Curves *curves, const GArray *guesses)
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
    for (unsigned bin = 0; bin < CALIBRATION_BINS; bin++) {
        if (loops[bin] == 0)
            continue;
        gap += fabs(sums[bin] - parallels[bin]);
        CalibrationBin item = {loops[bin], rounded(sums[bin] / loops[bin]),
                               proportion_of(parallels[bin], loops[bin])};
        g_ptr_array_add(curves->bins, arena_copy(arena, &item, sizeof item));
    }
    curves->calibration_error = guesses->len > 0 ? gap / guesses->len : NAN;
}

Curves *curves_of(Arena *arena, GArray *guesses)
{
    Curves curves = {
        .precision_recall = arena_list(arena), .coverage = arena_list(arena), .bins = arena_list(arena)};
    add_precision_recall(arena, curves.precision_recall, guesses);
    add_coverage(arena, curves.coverage, guesses);
    add_calibration(arena, &curves, guesses);
    return arena_copy(arena, &curves, sizeof curves);
}
