/* Unproven directives, grouped by what they wait on. */
#ifndef FUSION_REPORT_CAUSES_H
#define FUSION_REPORT_CAUSES_H

#include "fusion/report/report.h"

/* CauseGroup, the commonest first; NULL if nothing is unproven. */
GPtrArray *group_causes(Arena *arena, const GPtrArray *files);

#endif
