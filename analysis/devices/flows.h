/* Whether each read gets the current value, when the host and the device have a copy each
 * (OpenMP 5.2, 5.8.3). */
#ifndef ANALYSIS_DEVICES_FLOWS_H
#define ANALYSIS_DEVICES_FLOWS_H

#include "analysis/directives.h"
#include "analysis/memory/state.h"

/* The region is a whole function. Each directive for the device that it gets to is then judged in `results`.
 * False if it may have missed some. */
bool check_flows(State *state, const Region *region, DirectiveResult *results);

#endif
