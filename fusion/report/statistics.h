/* Figures for votes whose truth is known. All intervals are at 95%. */
#ifndef FUSION_REPORT_STATISTICS_H
#define FUSION_REPORT_STATISTICS_H

#include "fusion/io/json.h"

#include <stdbool.h>

double share(unsigned part, unsigned whole); /* NaN if there is no whole */
void wilson_interval(unsigned hits, unsigned trials, double *low, double *high);
void add_range(cJSON *object, const char *name, double low, double high);
cJSON *add_proportion(cJSON *object, const char *name, unsigned hits, unsigned trials);

/* By truth, then by answer. */
typedef struct {
    unsigned counts[2][2];
} Confusion;

/* The matrix, precision, recall, accuracy and F1. */
void add_scores(cJSON *object, Confusion confusion);
/* McNemar's exact test, two-sided, from the counts of loops that only one of two voters gets right. */
double mcnemar_p(unsigned only_first, unsigned only_second);

typedef struct {
    double probability, uncertainty;
    bool says_parallel, is_parallel;
} Guess;

/* Adds "precision_recall", "coverage" and "calibration". It reorders the list of Guess. */
void add_curves(cJSON *object, GArray *guesses);

#endif
