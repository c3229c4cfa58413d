/* The report as JSON: for workers, the cache, shards and `--format json`. */
#ifndef FUSION_REPORT_CODEC_H
#define FUSION_REPORT_CODEC_H

#include "fusion/report/report.h"

extern const Schema report_schema, file_schema, finding_schema, reason_report_schema, proportion_schema;
extern const Schema omissions_schema, directive_record_schema;

#endif
