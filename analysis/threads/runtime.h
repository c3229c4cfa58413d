/* OpenMP's library routines (chapter 3). */
#ifndef ANALYSIS_THREADS_RUNTIME_H
#define ANALYSIS_THREADS_RUNTIME_H

#include "analysis/memory/state.h"

/* NULL unless the function is one of OpenMP's that is modelled */
Term *evaluate_runtime(State *state, const Node *call, const Function *function, Term **arguments);

#endif
