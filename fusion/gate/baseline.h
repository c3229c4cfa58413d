/* The findings that a project has accepted, and the status that each directive had. Paths in a baseline start
 * from its own folder. */
#ifndef FUSION_GATE_BASELINE_H
#define FUSION_GATE_BASELINE_H

#include "fusion/report/report.h"

typedef struct {
    GHashTable *accepted;  /* a fingerprint with its file */
    GPtrArray *directives; /* RecordedDirective; version 1 has none */
    Arena *arena;
} Baseline;

char *baseline_of(const Report *report, const char *path);
Baseline *baseline_read(const char *path, GError **error);
/* Silences the findings that it holds, and adds those of regressions. These live as long as it does. */
void baseline_apply(const Baseline *baseline, const GPtrArray *files);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

#endif
