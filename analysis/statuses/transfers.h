/* Takes the question about the device's data to each function that leads to a directive for the device, and
 * that nothing in sight calls. */
#ifndef ANALYSIS_STATUSES_TRANSFERS_H
#define ANALYSIS_STATUSES_TRANSFERS_H

#include "analysis/directives.h"
#include "analysis/facts/usage.h"

void check_transfers(Usage *usage, DirectiveResult *results); /* once each `target` is judged by itself */

#endif
