/* A check of the shortcut, for development: LOOPJURY_CONFIRM=1 puts each of its "no"s to isl as well. */
#ifndef ANALYSIS_SOLVER_CONFIRM_H
#define ANALYSIS_SOLVER_CONFIRM_H

#include "analysis/term/term.h"

/* If isl finds values for which all parts hold, prints them with the question, and aborts. A question that is
 * beyond isl's quota passes. It uses none of the solver's allowance, so verdicts stay as they are. */
void confirm_never(Terms *terms, const GPtrArray *parts);

#endif
