/* The views of a report. Each gives the whole output. */
#ifndef FUSION_FORMAT_FORMAT_H
#define FUSION_FORMAT_FORMAT_H

#include "fusion/report/report.h"

/* A view heeds those that mean something to it. */
typedef struct {
    bool is_check, has_colour, shows_notes;
} ViewOptions;

typedef char *ReportView(const Report *report, const ViewOptions *options);

ReportView report_as_text;                     /* text.c */
ReportView report_as_diagnostics;              /* diagnostics.c */
ReportView report_as_sarif;                    /* sarif.c */
ReportView report_as_github, report_as_gitlab; /* ci.c */

#endif
