/* What an audit adds to the report's JSON, and what its workers answer. */
#ifndef FUSION_AUDIT_CODEC_H
#define FUSION_AUDIT_CODEC_H

#include "fusion/io/schema.h"

/* The Extension of a loop. */
typedef struct {
    GPtrArray *assessments; /* Assessment: tool by tool */
} LoopAudit;

extern const Schema audit_schema, loop_audit_schema, lane_proofs_schema;
extern const Schema file_rewrites_schema; /* a worker's FileRewrites */

#endif
