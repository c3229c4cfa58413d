/* Findings about OpenMP directives. Silence means proof, so all that is not proved gets one. */
#ifndef FUSION_SCAN_FINDINGS_H
#define FUSION_SCAN_FINDINGS_H

#include "fusion/observe/observation.h"

/* What is known of a translation unit's directives. */
typedef struct {
    const Program *program;
    const Config *config;
    const DirectiveResult *results;
    const bool *vouched; /* by loop: the model is confident that it is parallel */
    /* These are NULL without traces, and the verdicts also where loops are not reported for their own sake.
     */
    const TracedLoop *const *traced;
    const Collision *collisions;
    const Verdict *verdicts;
} JudgedUnit;

/* Adds those of one of its files. */
void add_findings(Arena *arena, FileReport *report, const JudgedUnit *unit, const SourceFile *file);

#endif
