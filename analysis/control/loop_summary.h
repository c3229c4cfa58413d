/* What it took for a loop's invariant to hold. A loop runs again with each pass through those around it, and
 * would else search anew each time, which is exponential in the depth of a nest.
 *
 * A summary is only a guess, so no proof rests on it. One that says too much is dropped, as it would cost
 * precision. */
#ifndef ANALYSIS_CONTROL_LOOP_SUMMARY_H
#define ANALYSIS_CONTROL_LOOP_SUMMARY_H

#include "analysis/memory/state.h"

void summary_recall(State *state, const Node *loop, LoopInvariant *invariant);
/* Whether the iteration has not borne out an induction that was recalled. Its stores must still be there. */
bool summary_misleads(State *state, const Iteration *iteration, unsigned trail_length);
/* Whether an invariant that holds is weaker than it needs to be, through what was recalled. */
bool summary_overstates(State *state, const Iteration *iteration, bool has_exits);
void summary_keep(State *state, const Iteration *settled);

#endif
