/* What `loopjury check` does with a report's findings. */
#ifndef FUSION_GATE_GATE_H
#define FUSION_GATE_GATE_H

#include "fusion/io/json.h"

#include <stdbool.h>

/* baseline.c: findings that a project has accepted. Paths in it start from its own folder. */
char *baseline_of(const cJSON *files, const char *path);
GHashTable *baseline_read(const char *path, GError **error);
void baseline_apply(GHashTable *baseline, cJSON *files);

/* changes.c */
/* The commit at which the work parted from `reference`. */
char *changes_base(const char *reference, GError **error);
/* Silences the findings whose construct and accesses are as they were in that commit. */
bool changes_apply(const char *base, cJSON *files, GError **error);

/* fix.c */
typedef struct {
    char *before, *after;
    unsigned changes;
    GArray *added; /* for each new line, the index of the old one that follows it; or NULL */
} Fix;
void fix_clear(Fix *fix);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fix, fix_clear)
/* Sets `before`, if the file is still the one that was analysed. */
bool fix_read(Fix *fix, const char *path, const char *sha256, GError **error);
/* A file's text with the repairs of its findings, and no other change. Nothing is written. */
bool fix_prepare(Fix *fix, const cJSON *file, GError **error);

/* patch.c */
void fix_as_diff(const Fix *fix, const char *path, GString *out);

#endif
