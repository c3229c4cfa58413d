/* Variables that take only two values as a loop's iterations begin: buffers that are swapped, an index that
 * is flipped, or a pointer that the first iteration moves for good. */
#ifndef ANALYSIS_CONTROL_PHASES_H
#define ANALYSIS_CONTROL_PHASES_H

#include "analysis/memory/state.h"

typedef struct {
    GArray *variables; /* it is empty if there are none */
    bool alternate;    /* else the second values stay */
} Phases;

/* Of a loop that has run, while memory is as it was before it. */
Phases find_phases(State *state, const Iteration *loop);
/* Narrows a pass through the loop to the iterations that have the first values, or the second. */
void enter_phase(State *state, const Iteration *pass, const Phases *phases, unsigned phase);

#endif
