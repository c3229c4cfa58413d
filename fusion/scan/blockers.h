/* All that stops the proof of a directive. */
#ifndef FUSION_SCAN_BLOCKERS_H
#define FUSION_SCAN_BLOCKERS_H

#include "fusion/report/report.h"

/* Both are lists of Blocker. The first has the directive's own doubts. The second adds those of the regions
 * around its loop, and is NULL unless that is unproven. */
GPtrArray *own_blockers(Arena *arena, const Program *program, const Directive *directive,
                        const DirectiveResult *result);
GPtrArray *loop_blockers(Arena *arena, const Program *program, const Directive *directive,
                         const DirectiveResult *result);

#endif
