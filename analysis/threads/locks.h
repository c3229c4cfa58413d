/* Locks, critical sections and atomic accesses that a thread holds. */
#ifndef ANALYSIS_THREADS_LOCKS_H
#define ANALYSIS_THREADS_LOCKS_H

#include "analysis/memory/state.h"

void acquire(State *state, HoldKind kind, Term *lock, const Directive *directive);
void release(State *state, HoldKind kind, Term *lock, const Node *node);
/* Locks that were taken since `before` and may still be held are synchronisation that is not modelled. */
void expect_holds(State *state, const Hold *before, const Node *node);
void note_wait(State *state,
               const Iteration *iteration); /* a loop of no fixed length, in which threads exchange values */
bool hold_covers(State *state, const Hold *hold, const Event *event);

#endif
