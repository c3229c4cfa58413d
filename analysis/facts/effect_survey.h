/* One function's body, read for what it adds to its summary. */
#ifndef ANALYSIS_FACTS_EFFECT_SURVEY_H
#define ANALYSIS_FACTS_EFFECT_SURVEY_H

#include "analysis/facts/mod_ref.h"

/* It goes by the summaries that the callees have so far. Returns whether this one has grown. */
bool survey_effects(Usage *usage, const Function *function, ModRef *mod_ref);

#endif
