/* The arguments behind a variadic function's parameters. A va_list leads to those of the frame that started
 * it. */
#ifndef ANALYSIS_EXECUTE_ARGUMENT_LISTS_H
#define ANALYSIS_EXECUTE_ARGUMENT_LISTS_H

#include "analysis/memory/state.h"

/* NULL unless it is a call of va_start, vprintf or their kin, on a list whose arguments are in sight. */
Term *evaluate_list_call(State *state, const Node *call, Term **arguments);
Term *evaluate_next_argument(State *state, const Node *node); /* likewise for va_arg */

#endif
