/* Variables whose value in each iteration has a closed form, and the counter that they are written in. */
#ifndef ANALYSIS_CONTROL_INDUCTION_H
#define ANALYSIS_CONTROL_INDUCTION_H

#include "analysis/memory/state.h"

LoopInvariant *invariant_new(State *state, const Node *loop);
void choose_counter(State *state, Iteration *iteration);
void set_inductions(State *state, const Iteration *iteration);
void bound_counter(State *state, Iteration *iteration, Term *test);
/* Checks the invariant's inductions at the end of an iteration, and looks for more. True if nothing changed.
 */
bool check_inductions(State *state, Iteration *iteration, unsigned trail_length);
bool holds_at_end(State *state, const Iteration *iteration, const Induction *induction);
bool can_be_induction(const Location *at, unsigned depth); /* of a loop this deep */
Term *induction_value(State *state, const Iteration *iteration, const Induction *induction, Term *counter);
/* How many iterations came before, if the stride is a variable; else NULL. */
Term *strided_ordinal(State *state, const Iteration *iteration);
Induction *find_induction(const LoopInvariant *invariant, const Location *at);
/* What a location holds after the loop, or NULL. */
Term *value_after(State *state, const Iteration *iteration, const Location *at);

#endif
