/* A report as one page that needs no other file and no network. */
#ifndef FUSION_HTML_HTML_H
#define FUSION_HTML_HTML_H

#include "fusion/eval/evaluation.h"

/* `command` is the one that made the report. It reads the report's files, and the FileReports of `outputs`.
 * The last two may be NULL. */
char *report_as_html(const char *command, const Report *report, const Evaluation *evaluation,
                     const GPtrArray *outputs);

#endif
