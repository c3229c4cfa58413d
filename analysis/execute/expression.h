/* Expressions. */
#ifndef ANALYSIS_EXECUTE_EXPRESSION_H
#define ANALYSIS_EXECUTE_EXPRESSION_H

#include "analysis/memory/state.h"

Term *evaluate(Machine *machine, const Node *node);
Term *evaluate_condition(Machine *machine, const Node *node);

#endif
