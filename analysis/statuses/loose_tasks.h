/* Tasks that no team of their own function waits for. The first of them answers for the function, and for
 * those of its callers that the tasks may outlive. */
#ifndef ANALYSIS_STATUSES_LOOSE_TASKS_H
#define ANALYSIS_STATUSES_LOOSE_TASKS_H

#include "analysis/directives.h"
#include "analysis/facts/usage.h"

void check_loose_tasks(Usage *usage, DirectiveResult *results); /* once the regions are judged */

#endif
