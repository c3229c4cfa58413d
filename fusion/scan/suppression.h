/* `// loopjury: ignore[rule] reason`, and rules that the configuration turns off. */
#ifndef FUSION_SCAN_SUPPRESSION_H
#define FUSION_SCAN_SUPPRESSION_H

#include "fusion/report/report.h"

/* For one of a program's files. */
typedef struct {
    const Program *program;
    const SourceFile *file;
    const Config *config;
    GHashTable *used; /* Remark: those that have silenced a finding */
} Suppressions;

/* A comment counts on the finding's line, on its directive or on one of `loops`. Either may be NULL. */
Silencer silencer_of(const Suppressions *suppressions, const Finding *finding, const Directive *directive,
                     const GPtrArray *loops);
/* What is wrong with a comment, once all other findings are known; or NULL. */
const char *remark_fault(const Suppressions *suppressions, const Remark *remark);

#endif
