/* What printf and scanf do with the arguments behind their formats. */
#ifndef ANALYSIS_EFFECTS_FORMAT_CALL_H
#define ANALYSIS_EFFECTS_FORMAT_CALL_H

#include "analysis/memory/state.h"

/* Conversion; NULL if the function has no format. */
GArray *conversions_of_call(const Node *call, const LibraryFunction *function, Term **arguments);
/* Adds terms for what is read to `contents`. */
void read_converted(State *state, const Node *call, const LibraryFunction *function,
                    const GArray *conversions, Term **arguments, GPtrArray *contents);
void write_converted(State *state, const Node *call, const LibraryFunction *function,
                     const GArray *conversions, Term **arguments, bool is_input);

#endif
