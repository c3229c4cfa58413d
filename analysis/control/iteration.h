/* One iteration that stands for all, and what its stores amount to after the loop. */
#ifndef ANALYSIS_CONTROL_ITERATION_H
#define ANALYSIS_CONTROL_ITERATION_H

#include "analysis/control/jump.h"

Iteration *iteration_begin(State *state, const Node *node);
Term *iteration_counter(State *state, const Iteration *iteration, Wide low, Wide high);
Term *iteration_running(State *state, const Iteration *iteration);
bool store_outlives(const Store *store, const Iteration *iteration);
Location store_footprint(const Store *store,
                         const Iteration *iteration); /* all that it may touch in any iteration */
/* Adds a location to a list, or widens one of its kind. True if the list did not cover it before. */
bool add_location(State *state, GPtrArray *list, const Location *at);
/* Takes the jumps out of the loop off the state. True if there were any, or the program may have stopped.
 */
bool iteration_collect_exits(State *state, Iteration *iteration, Control before);
/* Takes the iteration's stores off the log; `iteration_leave` then puts on it what they amount to. */
void iteration_end(State *state, Iteration *iteration, unsigned trail_length);
void iteration_leave(State *state, const Iteration *iteration);

#endif
