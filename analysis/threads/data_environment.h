/* The private copies that a construct makes (2.19). While it runs, a variable's name leads to its copy. */
#ifndef ANALYSIS_THREADS_DATA_ENVIRONMENT_H
#define ANALYSIS_THREADS_DATA_ENVIRONMENT_H

#include "analysis/memory/state.h"

void make_copies(State *state, Scope *scope);

void make_target_copies(State *state, Scope *scope);
void drop_copies(State *state, const Scope *scope);
/* The node through which the copy's last value reaches the original, or NULL if it does not. */
const Node *copy_goes_back(const Object *copy);
void broadcast_copies(State *state, const Directive *directive); /* copyprivate */

#endif
