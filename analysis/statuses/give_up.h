/* The doubt of a directive that execution did not get to, or not through. */
#ifndef ANALYSIS_STATUSES_GIVE_UP_H
#define ANALYSIS_STATUSES_GIVE_UP_H

#include "analysis/directives.h"
#include "analysis/facts/usage.h"

void give_up(const Usage *usage, const Directive *directive, DirectiveResult *results);

#endif
