/* A change to a file's text. */
#ifndef FUSION_GATE_FIX_H
#define FUSION_GATE_FIX_H

#include "fusion/report/report.h"

typedef struct {
    char *before, *after;
    unsigned changes;
    GArray *added; /* for each new line, the index of the old one that follows it; or NULL */
} Fix;

/* apply_fixes.c */
void fix_clear(Fix *fix);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fix, fix_clear)
/* Sets `before`, if the file is still the one that was analysed. */
bool fix_read(Fix *fix, const char *path, const char *sha256, GError **error);
/* A file's text with the repairs of its findings, and no other change. Nothing is written. */
bool fix_prepare(Fix *fix, const FileReport *file, GError **error);

/* unified_diff.c */
void fix_as_diff(const Fix *fix, const char *path, GString *out);

#endif
