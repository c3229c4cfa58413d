/* What a tool reports of loops, where it writes no directives. */
#ifndef FUSION_AUDIT_COMPILER_REMARKS_H
#define FUSION_AUDIT_COMPILER_REMARKS_H

#include "fusion/report/report.h"

typedef enum {
    CLAIM_THREADS,
    CLAIM_LANES,
    CLAIM_CHANGE,  /* the compiler guarded or transformed the loop's nest */
    CLAIM_MENTION, /* the report covers this file */
} ClaimKind;

typedef struct {
    ClaimKind kind;
    const char *report, *text;
    unsigned report_line;
    const char *file;
    unsigned line, column;            /* the column may be 0 */
    unsigned least_lanes, most_lanes; /* as far as the report tells */
    bool by_compiler;
    bool may_be_in_body; /* GCC names a statement where the header has none left */

    const FileReport *original; /* NULL where none is found */
    const LoopReport *loop;     /* likewise */
    bool is_of_loop_as_written;
    bool has_lane_proof;         /* as a simd directive, it is safe or conditional */
    DirectiveStatus lane_status; /* which of these */
} Claim;

typedef struct {
    Arena *arena;
    GPtrArray *list;       /* Claim */
    GPtrArray *faults;     /* a message for each line or file that could not be read */
    bool names_every_file; /* so a file that it does not name was not compiled */
} Claims;

Claims *claims_new(void);
void claims_read(Claims *claims, const char *path); /* a report, or those in a folder */
void claims_free(Claims *claims);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Claims, claims_free)

/* locate.c: `files` has a FileReport for each original */
void claims_locate(Claims *claims, const GPtrArray *files);

#endif
