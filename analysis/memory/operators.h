/* C's conversions and operators, on terms. */
#ifndef ANALYSIS_MEMORY_OPERATORS_H
#define ANALYSIS_MEMORY_OPERATORS_H

#include "analysis/memory/state.h"

bool type_wraps(const State *state, const Type *type);
Term *convert(State *state, Term *value, const Type *from, const Type *to);
Term *compare(State *state, Operator op, const Type *type, Term *left, Term *right);
Term *truth_of(State *state, Term *value, const Type *type);
Term *operate(State *state, Operator op, const Type *type, Term *left, const Type *left_type, Term *right,
              const Type *right_type);

#endif
