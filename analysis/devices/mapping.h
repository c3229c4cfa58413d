/* Whether a `target` region gets the data that it reads, and hands back what it writes, on a device with
 * memory of its own (OpenMP 5.2, 5.8). */
#ifndef ANALYSIS_DEVICES_MAPPING_H
#define ANALYSIS_DEVICES_MAPPING_H

#include "analysis/races/query.h"

void check_mapping(State *state, const Region *region, DirectiveResult *result);

#endif
