/* The parts of what an initialiser list has stored. */
#ifndef ANALYSIS_MEMORY_LISTS_H
#define ANALYSIS_MEMORY_LISTS_H

#include "analysis/memory/state.h"

Term *look_in_list(State *state, const Location *at, const Store *store); /* NULL if it is not known */

#endif
