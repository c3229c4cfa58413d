/* Which locations can overlap. */
#ifndef ANALYSIS_MEMORY_ALIAS_H
#define ANALYSIS_MEMORY_ALIAS_H

#include "analysis/memory/state.h"

typedef enum { RELATION_APART, RELATION_MAYBE, RELATION_SAME } Relation;

/* Whether locations with different bases cannot overlap, given that one is written. */
bool bases_are_apart(State *state, const Location *a, const Location *b, bool within_target);
/* Whether two pointers may have been read from one place, in whichever iterations. */
bool bases_are_related(State *state, Term *a, Term *b);
Relation relation(State *state, const Location *a, const Location *b, bool within_target);

#endif
