/* Variables that keep their initial value for ever. */
#ifndef ANALYSIS_EXECUTE_INITIALIZER_H
#define ANALYSIS_EXECUTE_INITIALIZER_H

#include "analysis/memory/state.h"

Term *constant_at(State *state, const Location *at);

#endif
