/* Loops in which a thread may wait for another one's sign. */
#ifndef ANALYSIS_THREADS_WAITING_H
#define ANALYSIS_THREADS_WAITING_H

#include "analysis/memory/state.h"

/* Of a loop of no fixed length, in which threads exchange values. Execution stands before it. One that only
 * waits for a flag to change leaves an EVENT_SIGNAL. */
void note_wait(State *state, const Iteration *iteration);

#endif
