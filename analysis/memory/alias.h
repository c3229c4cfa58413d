/* Which locations can overlap. */
#ifndef ANALYSIS_MEMORY_ALIAS_H
#define ANALYSIS_MEMORY_ALIAS_H

#include "analysis/memory/state.h"

typedef enum { RELATION_APART, RELATION_MAYBE, RELATION_SAME } Relation;

/* Whether locations with different bases cannot overlap, given that one is written. */
bool bases_are_apart(State *state, const Location *a, const Location *b, bool within_target);
/* Whether neither can be read where the other was stored. One may still be stored over the other. */
bool types_are_apart(const State *state, const Location *a, const Location *b);
/* Whether two pointers may have been read from one place, in whichever iterations. */
bool bases_are_related(State *state, Term *a, Term *b);
Relation relation_by_pointers(State *state, const Location *a, const Location *b, bool within_target);

/* For the values that are read, so locations whose types are apart count as apart. */
static inline Relation relation(State *state, const Location *a, const Location *b, bool within_target)
{
    state->fuel--;
    return a->base != b->base && base_object(a->base) && base_object(b->base)
               ? RELATION_APART
               : relation_by_pointers(state, a, b, within_target);
}

#endif
