/* How often a loop runs, by its bounds and by the arrays that it walks. */
#ifndef FUSION_ANNOTATE_TRIP_COUNTS_H
#define FUSION_ANNOTATE_TRIP_COUNTS_H

#include "fusion/annotate/survey.h"

typedef struct {
    double least, likely, most;
    double stride;
    bool is_short; /* by a guess: it lies deep in a nest, or its bounds change with an outer loop */
} Trips;

Trips trips_of(const Survey *survey, const SizeReader *reader, const Node *loop);
/* An operand of a product in C that gives about the distance between the loop's bounds, and that can be
 * evaluated in front of `outer`, which is the loop or holds it. NULL if there is none. */
char *span_text(const Node *loop, const Node *outer);

#endif
