/* Whether a `target` region gets the data that it reads, and hands back what it writes (2.19.7). That depends
 * on the device and on what is mapped already, so it is only ever an assumption. */
#ifndef ANALYSIS_RACES_MAPPING_H
#define ANALYSIS_RACES_MAPPING_H

#include "analysis/races/query.h"

void check_mapping(const Usage *usage, const Directive *target, Judgement *judgement);

#endif
