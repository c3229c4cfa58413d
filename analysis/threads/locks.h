/* Locks, critical sections and atomic accesses that a thread holds. */
#ifndef ANALYSIS_THREADS_LOCKS_H
#define ANALYSIS_THREADS_LOCKS_H

#include "analysis/memory/state.h"

void acquire(State *state, LockKind kind, Term *lock, const DirectiveClause *reduction);
void release(State *state, LockKind kind, Term *lock, const Node *node);
/* Locks that were taken since `before` and may still be held are synchronisation that is not modelled. */
void expect_locks(State *state, const HeldLock *before, const Node *node);
void note_wait(State *state,
               const Iteration *iteration); /* a loop of no fixed length, in which threads exchange values */
bool lock_covers(State *state, const HeldLock *held, const Event *event);

#endif
