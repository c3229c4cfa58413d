/* qsort and bsearch, which call a function of the program's on the elements of an array. */
#ifndef ANALYSIS_EXECUTE_COMPARISON_CALL_H
#define ANALYSIS_EXECUTE_COMPARISON_CALL_H

#include "analysis/execute/indirect_call.h"

/* NULL unless it is a call of one of those. */
Term *evaluate_comparison_call(State *state, const Node *call, Term **arguments, DirectCall *call_directly);

#endif
