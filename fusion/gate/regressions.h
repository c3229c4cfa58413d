/* Directives that stand worse than a baseline recorded. */
#ifndef FUSION_GATE_REGRESSIONS_H
#define FUSION_GATE_REGRESSIONS_H

#include "fusion/report/report.h"

/* Adds their findings, once the baseline has silenced what it accepts. `pairs` is from pair_directives. */
void add_regressions(Arena *arena, FileReport *file, GHashTable *pairs);

#endif
