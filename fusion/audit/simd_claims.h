/* A loop with a dependence may still run in lanes. It is judged as if it had `simd safelen`. */
#ifndef FUSION_AUDIT_SIMD_CLAIMS_H
#define FUSION_AUDIT_SIMD_CLAIMS_H

#include "fusion/audit/compiler_remarks.h"
#include "fusion/scan/scanner.h"

typedef struct {
    unsigned claim; /* in Claims.list */
    DirectiveStatus status;
} LaneProof;

typedef struct {
    FileReport file;
    GPtrArray *proofs; /* LaneProof */
} LaneProofs;

/* Whether some claim about lanes in this file is not settled by its loop's verdict. */
bool has_lanes_in_doubt(const Claims *claims, const Source *source);
LaneProofs *judge_lanes(Arena *arena, const Claims *claims, const Source *source,
                        const loopjury_scanner *scanner);
void take_lane_proofs(Claims *claims, const LaneProofs *proved);

#endif
