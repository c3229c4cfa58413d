/* Figures for votes whose truth is known. All intervals are at 95%. A figure is NaN where it is not defined.
 */
#ifndef FUSION_REPORT_STATISTICS_H
#define FUSION_REPORT_STATISTICS_H

#include "frontend/ast/arena.h"

#include <stdbool.h>

typedef struct {
    double low, high;
} Range;

typedef struct {
    double value;
    Range interval;
} Proportion;

double share(unsigned part, unsigned whole); /* NaN if there is no whole */
double rounded(double figure);               /* to four places */
void wilson_interval(unsigned hits, unsigned trials, double *low, double *high);
Proportion proportion_of(unsigned hits, unsigned trials);

/* By truth, then by answer. */
typedef struct {
    unsigned counts[2][2];
} Confusion;

typedef struct {
    Confusion confusion;
    Proportion precision, recall, accuracy, f1;
} Scores;

Scores scores_of(Confusion confusion);
/* McNemar's exact test, two-sided, from the counts of loops that only one of two voters gets right. */
double mcnemar_p(unsigned only_first, unsigned only_second);

typedef struct {
    double probability, uncertainty;
    bool says_parallel, is_parallel;
} Guess;

typedef struct {
    double threshold, precision, recall;
} RecallPoint;

typedef struct {
    double uncertainty, coverage, precision, accuracy;
} CoveragePoint;

typedef struct {
    unsigned loops;
    double probability; /* their mean */
    Proportion parallel;
} CalibrationBin;

typedef struct {
    GPtrArray *precision_recall; /* RecallPoint */
    GPtrArray *coverage;         /* CoveragePoint */
    GPtrArray *bins;             /* CalibrationBin */
    double calibration_error;
} Curves;

Curves *curves_of(Arena *arena, GArray *guesses); /* it reorders the list of Guess */

#endif
