/* How well the jurors and other tools vote. The evaluation is a tree, and each format is a view of it. */
#ifndef FUSION_EVAL_EVALUATION_H
#define FUSION_EVAL_EVALUATION_H

#include "fusion/eval/label_table.h"
#include "fusion/report/report.h"

/* evaluation.c */
void add_printing(cJSON *item, const Loop *loop,
                  const Verdict *verdict); /* a LoopHook that its entries need */
/* `files` are a report's entries, whose loops get their "label". Without a table, the prover's verdicts are
 * the truth. */
cJSON *evaluation_new(const cJSON *files, const LabelTable *table);

/* scores.c */
char *evaluation_as_text(const cJSON *evaluation, bool has_colour);
char *evaluation_as_markdown(const cJSON *evaluation);
char *evaluation_as_csv(const cJSON *evaluation);

/* plot.c: SVG */
char *plot_precision_recall(const cJSON *evaluation);
char *plot_calibration(const cJSON *evaluation);

#endif
