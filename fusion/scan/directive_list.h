/* Each directive that has a status, with what a baseline needs to know it again after an edit. */
#ifndef FUSION_SCAN_DIRECTIVE_LIST_H
#define FUSION_SCAN_DIRECTIVE_LIST_H

#include "fusion/report/report.h"

/* What tells a directive from the others of its function: its name, and its loop's test. */
const char *directive_subject(Arena *arena, const Directive *directive);
FindingDirective directive_extent(Arena *arena, const Directive *directive);
/* NULL for one that claims nothing by itself, such as `critical`. */
DirectiveReport *directive_report(Arena *arena, const Program *program, const Directive *directive,
                                  const DirectiveResult *result);

#endif
