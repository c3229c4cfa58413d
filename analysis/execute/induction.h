/* Variables whose value in each iteration has a closed form, and the counter that they are written in. */
#ifndef ANALYSIS_EXECUTE_INDUCTION_H
#define ANALYSIS_EXECUTE_INDUCTION_H

#include "analysis/memory/state.h"

Plan *plan_new(Machine *machine, const Node *loop);
void choose_counter(Machine *machine, Run *run);
void set_inductions(Machine *machine, const Run *run);
void bound_counter(Machine *machine, Run *run, Term *test);
/* Checks the plan's inductions at the end of an iteration, and looks for more. True if nothing changed. */
bool check_inductions(Machine *machine, Run *run, unsigned trail_length);
Term *induction_value(Machine *machine, const Run *run, const Induction *induction, Term *counter);
Induction *find_induction(const Plan *plan, const Location *at);
/* What a location holds after the loop, or NULL. */
Term *value_after(Machine *machine, const Run *run, const Location *at);

#endif
