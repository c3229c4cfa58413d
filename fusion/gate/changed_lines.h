/* Which lines a change touches, by asking git. */
#ifndef FUSION_GATE_CHANGED_LINES_H
#define FUSION_GATE_CHANGED_LINES_H

#include "fusion/report/report.h"

/* The commit at which the work parted from `reference`. */
char *changes_base(const char *reference, GError **error);
/* Silences the findings whose construct and accesses are as they were in that commit. */
bool changes_apply(const char *base, FileReport *file, GError **error);

#endif
