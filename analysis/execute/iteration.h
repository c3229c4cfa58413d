/* One iteration that stands for all, and what its stores amount to after the loop. */
#ifndef ANALYSIS_EXECUTE_ITERATION_H
#define ANALYSIS_EXECUTE_ITERATION_H

#include "analysis/execute/jump.h"

Run *run_begin(State *state, const Node *node);
Term *run_counter(State *state, const Run *run, Wide low, Wide high);
Term *run_running(State *state, const Run *run);
bool store_outlives(const Store *store, const Run *run);
Location store_footprint(const Store *store, const Run *run); /* all that it may touch in any iteration */
/* Adds a location to a list, or widens one of its kind. True if the list did not cover it before. */
bool add_location(State *state, GPtrArray *list, const Location *at);
/* Takes the jumps out of the loop off the state. True if there were any, or the program may have stopped.
 */
bool run_collect_exits(State *state, Run *run, Control before);
/* Takes the run's stores off the log; `run_leave` then puts on it what they amount to. */
void run_end(State *state, Run *run, unsigned trail_length);
void run_leave(State *state, const Run *run);

#endif
