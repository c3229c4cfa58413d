/* A witness, told in the user's own names. */
#ifndef ANALYSIS_WITNESS_MESSAGE_H
#define ANALYSIS_WITNESS_MESSAGE_H

#include "analysis/dependence/dependence.h"

void tell_dependence(LoopQuery *query, const Group *group, const Pair *pair, GHashTable *values);
Term *with_values(Terms *terms, Term *term, GHashTable *values);

#endif
