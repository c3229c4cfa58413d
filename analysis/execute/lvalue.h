/* From lvalues to the bytes that they stand for. */
#ifndef ANALYSIS_EXECUTE_LVALUE_H
#define ANALYSIS_EXECUTE_LVALUE_H

#include "analysis/memory/state.h"

Location locate(State *state, const Node *lvalue);

#endif
