/* The part of a report that a change bears on. */
#ifndef FUSION_GATE_AFFECTED_H
#define FUSION_GATE_AFFECTED_H

#include "fusion/gate/changed_lines.h"
#include "fusion/report/report.h"

/* Silences the findings whose directive, with all that it reaches, is as it was. */
bool silence_unchanged(Changes *changes, FileReport *file, GError **error);
/* Drops each FileReport that has neither changed nor has a directive that reaches a change. */
void keep_affected(Changes *changes, GPtrArray *files);

#endif
