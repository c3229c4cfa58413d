/* A call on a stream keeps its order, and may read and write the program's memory. */
#ifndef ANALYSIS_EFFECTS_STREAMS_H
#define ANALYSIS_EFFECTS_STREAMS_H

#include "analysis/memory/state.h"

Term *opened_file(State *state, const Type *type);
/* `stream` is NULL for a standard one. Returns whether the order of such calls surely matters. */
bool use_stream(State *state, const Node *call, Term *stream);

#endif
