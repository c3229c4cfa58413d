/* The tasks of a region, or of a function that some thread calls. */
#ifndef ANALYSIS_TASKS_CHECK_H
#define ANALYSIS_TASKS_CHECK_H

#include "analysis/directives.h"
#include "analysis/memory/state.h"

bool has_deferred_tasks(const Program *program);

/* `is_alone` if no other query answers for the region's obstacles and pointers. Returns whether tasks may
 * outlive a function that has no team of its own, and use its callers' memory. */
bool check_tasks(State *state, const Region *region, const Directive *owner, bool is_alone,
                 DirectiveResult *result);

#endif
