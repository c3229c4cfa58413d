/* Where a query ends with neither a proof nor a witness: the writes that look like races all the same. */
#ifndef ANALYSIS_RACES_SUSPECTS_H
#define ANALYSIS_RACES_SUSPECTS_H

#include "analysis/races/conflicts.h"

/* Once the query is closed, gives its doubts their suspects. It changes no status. */
void find_suspects(RaceQuery *race, MayHappenInParallel *in_parallel);

#endif
