/* Jumps wait in the state, each under its guard, until execution gets to their target. */
#ifndef ANALYSIS_CONTROL_JUMP_H
#define ANALYSIS_CONTROL_JUMP_H

#include "analysis/memory/state.h"

/* Control as it stood at a statement's beginning. If all paths from there meet again, so does the guard. */
typedef struct {
    Term *guard;
    unsigned jumps, last_jump, stops;
} Control;

void jump_to(State *state, const Node *target, Term *guard);
void land_at(State *state, const Node *target);
Control control_now(const State *state);
bool control_rejoin(State *state, Control before);

#endif
