/* --baseline and --changed-since, as `check` and `merge` apply them. */
#ifndef FUSION_GATE_FILTER_H
#define FUSION_GATE_FILTER_H

#include "fusion/gate/baseline.h"
#include "fusion/gate/changed_lines.h"

/* All zero, it lets every finding pass. */
typedef struct {
    Baseline *baseline;
    Changes *changes;
    bool drops_files; /* those that the changes do not reach */
} FindingFilter;

/* Either name may be NULL. */
bool filter_read(FindingFilter *filter, const char *baseline_path, const char *since, GError **error);
bool filter_apply(const FindingFilter *filter, GPtrArray *files, GError **error); /* a list of FileReport */
void filter_clear(FindingFilter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FindingFilter, filter_clear)

#endif
