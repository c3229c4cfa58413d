/* What a page's script reads. Figures come as the text that the terminal shows, so that the two agree. */
#ifndef FUSION_HTML_DATA_H
#define FUSION_HTML_DATA_H

#include "fusion/eval/evaluation.h"

/* JSON on one line. The arguments are those of report_as_html. */
char *page_data(const char *command, const Report *report, const Evaluation *evaluation,
                const GPtrArray *outputs);

#endif
