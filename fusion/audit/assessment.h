/* What an audit says of one loop and one tool. */
#ifndef FUSION_AUDIT_ASSESSMENT_H
#define FUSION_AUDIT_ASSESSMENT_H

#include "fusion/audit/compiler_remarks.h"

typedef enum {
    AUDIT_CONFIRMED,
    AUDIT_ASSUMED,
    AUDIT_REFUTED,
    AUDIT_MISSED,
    AUDIT_RIGHTLY_LEFT,
    AUDIT_OPEN,
    AUDIT_UNMATCHED,
    AUDIT_REWRITTEN,
    AUDIT_STATUSES
} AuditStatus;

/* A directive in the tool's output, or a line of its report. */
typedef struct {
    const char *path;
    unsigned line;
    const char *text;
} ClaimText;

/* It is a finding or a reason, in this file. */
typedef struct {
    const Finding *finding;
    const ReasonReport *reason;
    const char *path;
} Refutation;

typedef struct {
    AuditStatus status;
    const char *message;
    const ClaimText *claim;    /* NULL where the tool left the loop */
    const Refutation *witness; /* or NULL */

    const char *tool;
    const LoopReport *loop; /* NULL for a stray one, which the originals lack */
    const char *path;       /* in an original, or for a stray one, where the tool has it */
    unsigned line;
    bool is_explained; /* a stray one, by a rewrite that is decided */
} Assessment;

const char *audit_status_name(AuditStatus status);

/* These leave the tool and the place to be filled in. */
Assessment *assessment_new(Arena *arena, AuditStatus status, const char *message);
Assessment *assess_directive(Arena *arena, const FileReport *output,
                             const LoopReport *loop); /* of that output */
Assessment *assess_claim(Arena *arena, const Claim *claim);
Assessment *assess_vote(Arena *arena, const FileReport *file, const LoopReport *loop); /* the model's yes */
Assessment *assess_silence(Arena *arena,
                           const LoopReport *loop); /* of a loop that the tool might have taken */
/* NULL unless a run shows a dependence that the prover does not. */
Assessment *refuted_by_run(Arena *arena, const FileReport *file, const LoopReport *loop);
Assessment *with_claim(Arena *arena, Assessment *assessment, ClaimText claim);

#endif
