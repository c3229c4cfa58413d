/* What a cause is called, and what a maintainer can do about it. */
#ifndef FUSION_REPORT_REMEDIES_H
#define FUSION_REPORT_REMEDIES_H

#include "fusion/report/report.h"

char *cause_description(const Cause *cause); /* it follows "they wait on" */
char *cause_remedy(const Cause *cause, const GPtrArray *files);

#endif
