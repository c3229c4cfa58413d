/* The functions that a tool has changed, and what that means for the rulings on their loops. */
#ifndef FUSION_AUDIT_REWRITES_H
#define FUSION_AUDIT_REWRITES_H

#include "analysis/rewrites.h"
#include "fusion/audit/assessment.h"
#include "fusion/scan/scanner.h"

typedef struct {
    FileReport file;     /* only its errors */
    GPtrArray *rewrites; /* Rewrite */
} FileRewrites;

typedef struct {
    const char *path, *original_path;
    Rewrite rewrite; /* with an empty name, it stands for all functions of the file */
} RewriteReport;

/* For a worker. */
FileRewrites *compare_sources(Arena *arena, const Source *original, const Source *output,
                              const loopjury_scanner *scanner);
/* RewriteReport. Code that is proved in one thread stays open if a region of it is not proved. */
GPtrArray *rewrite_reports(Arena *arena, const FileReport *original, const FileReport *output,
                           const FileRewrites *compared);
const Rewrite *rewrite_of(const GPtrArray *reports, const LoopReport *loop); /* or NULL */

/* These take a `rewrite` that may be NULL. A directive is confirmed only if the code under it is. */
Assessment *within_rewrite(Arena *arena, Assessment *directive, const Rewrite *rewrite);
Assessment *assess_unmatched(Arena *arena, const char *lack, const Rewrite *rewrite);

#endif
