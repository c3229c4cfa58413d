/* Findings that a project has accepted. Paths in a baseline start from its own folder. */
#ifndef FUSION_GATE_BASELINE_H
#define FUSION_GATE_BASELINE_H

#include "fusion/report/report.h"

char *baseline_of(const Report *report, const char *path);
GHashTable *baseline_read(const char *path, GError **error);
void baseline_apply(GHashTable *baseline, FileReport *file); /* silences those that it holds */

#endif
