/* How an iteration, or a thread, comes by the place of an access. Nothing here is a proof: it only tells
 * accesses that look shared from those that look like the iteration's own. */
#ifndef ANALYSIS_SUSPECTS_PLACES_H
#define ANALYSIS_SUSPECTS_PLACES_H

#include "analysis/dependence/dependence.h"

typedef enum {
    PLACE_FIXED,   /* the same for all: `t`, `s->count` */
    PLACE_SCRATCH, /* all run over the same elements: `tmp[j]` */
    PLACE_PICKED,  /* data choose it: `h[v[i]]` */
    PLACE_OWN,     /* its counter, its thread, a segment or a cursor chooses it; or it is not understood */
} PlaceKind;

typedef struct {
    PlaceKind kind;
    Term *key;      /* the data that choose it, or the inner counter; or NULL */
    bool is_folded; /* the key is a remainder or was rounded, so different data give equal ones */
} PlaceShape;

/* `team` shares the loop or runs the region; NULL for lanes. */
PlaceShape place_shape(const LoopQuery *query, const Team *team, const Access *access);
/* Whether each of the pairs is two stores of one and the same value to a fixed place. */
bool store_one_value(const LoopQuery *query, const Team *team, const GArray *pairs);

#endif
