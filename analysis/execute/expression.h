/* Expressions. */
#ifndef ANALYSIS_EXECUTE_EXPRESSION_H
#define ANALYSIS_EXECUTE_EXPRESSION_H

#include "analysis/memory/state.h"

Term *evaluate(State *state, const Node *node);
Term *evaluate_condition(State *state, const Node *node);
Term *function_address(State *state, const Function *function);

#endif
