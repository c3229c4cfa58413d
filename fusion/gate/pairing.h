/* Which of today's directives are which of a baseline's, after edits, moves and renamings. */
#ifndef FUSION_GATE_PAIRING_H
#define FUSION_GATE_PAIRING_H

#include "fusion/report/report.h"

typedef struct {
    const char *path; /* as it is on disk, with links resolved */
    DirectiveRecord record;
} RecordedDirective;

/* Maps each DirectiveReport of the files that has one to its DirectiveRecord. */
GHashTable *pair_directives(const GPtrArray *recorded, const GPtrArray *files);

#endif
