/* An audit is a report on the original programs, with what each tool made of each loop, and a scorecard for
 * each tool. */
#ifndef FUSION_AUDIT_AUDIT_H
#define FUSION_AUDIT_AUDIT_H

#include "fusion/audit/rewrites.h"

typedef enum { TOOL_DIRECTIVES, TOOL_THREADS, TOOL_LANES, TOOL_KINDS } ToolKind;

typedef struct {
    unsigned claims, counts[AUDIT_STATUSES];
    unsigned rewrites[REWRITE_STATUSES];
} Scorecard;

typedef struct {
    const char *name;
    ToolKind kind;
    Scorecard scorecard;
    Scorecard *model;       /* the model's, on the same loops; or NULL */
    GPtrArray *assessments; /* Assessment: one for each loop of the originals that it has seen */
    GPtrArray *strays;      /* Assessment */
    GPtrArray *rewrites;    /* RewriteReport */
    GPtrArray *not_covered; /* paths */
    GPtrArray *errors;      /* text */
} ToolReport;

typedef struct {
    Arena *arena;
    Report *report;
    GPtrArray *tools;   /* ToolReport */
    GPtrArray *outputs; /* FileReport: what they wrote */
} Audit;

/* A file that a tool wrote. */
typedef struct {
    const FileReport *file;
    const FileReport *original;   /* or NULL */
    const FileRewrites *compared; /* NULL unless the two were compared */
} Output;

/* audit.c: the outputs and the claims must outlive the audit */
Audit *audit_new(Arena *arena, Report *report);
GPtrArray *pair_outputs(const Audit *audit, const GPtrArray *outputs); /* an Output for each FileReport */
void audit_outputs(Audit *audit, const char *tool, const GPtrArray *outputs); /* Output */
void audit_claims(Audit *audit, const char *tool, const Claims *claims);      /* once they are located */
/* Extends the report's JSON by the audit, after which no tool can be added. Returns how many claims are
 * refuted, and how many rewrites differ. */
unsigned audit_finish(Audit *audit);

/* scorecard.c */
char *audit_as_text(const Audit *audit, bool has_colour, bool shows_notes);
char *audit_as_markdown(const Audit *audit);
char *audit_as_csv(const Audit *audit);

#endif
