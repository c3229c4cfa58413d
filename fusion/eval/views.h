/* An evaluation for a reader. */
#ifndef FUSION_EVAL_VIEWS_H
#define FUSION_EVAL_VIEWS_H

#include "fusion/eval/evaluation.h"
#include "fusion/io/table_writer.h"

typedef struct {
    char *title;
    Table *table; /* NULL for a note */
} EvaluationSection;

/* tables.c */
GPtrArray *evaluation_sections(
    const Evaluation *evaluation); /* what the text and the page show; the first is of all loops */
char *evaluation_as_text(const Evaluation *evaluation, bool has_colour);
char *evaluation_as_markdown(const Evaluation *evaluation);
char *evaluation_as_csv(const Evaluation *evaluation);

/* plot.c: SVG, of an evaluation that has curves */
char *plot_precision_recall(const Evaluation *evaluation);
char *plot_calibration(const Evaluation *evaluation);

#endif
