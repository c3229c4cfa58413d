/* The private copies that a construct makes (2.19). While it runs, a variable's name leads to its copy. */
#ifndef ANALYSIS_THREADS_DATA_ENVIRONMENT_H
#define ANALYSIS_THREADS_DATA_ENVIRONMENT_H

#include "analysis/memory/state.h"

void make_copies(State *state, Scope *scope);
/* Whether it is firstprivate in the `target` leaf alone, as a scalar that is not mapped is
 * (OpenMP 5.2, 5.8.1). */
bool is_copied_to_device(const Directive *target, const Variable *variable);
void make_target_copies(State *state, Scope *scope);
void drop_copies(State *state, const Scope *scope);
/* The node through which the copy's last value reaches the original, or NULL if it does not. */
const Node *copy_goes_back(const Object *copy);
void broadcast_copies(State *state, const Directive *directive); /* copyprivate */

#endif
