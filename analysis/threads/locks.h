/* Locks, critical sections and atomic accesses that a thread holds. */
#ifndef ANALYSIS_THREADS_LOCKS_H
#define ANALYSIS_THREADS_LOCKS_H

#include "analysis/memory/state.h"

void acquire(State *state, LockKind kind, Term *lock, const DirectiveClause *reduction);
void release(State *state, LockKind kind, Term *lock, const Node *node);
/* Locks that were taken since `before` and may still be held are synchronisation that is not modelled. */
void expect_locks(State *state, const HeldLock *before, const Node *node);
/* A thread may keep a lock across a barrier, and so hand something over to the one that sets it next. */
void keep_locks(State *state, const HeldLock *before, const Node *barrier);
bool lock_covers(State *state, const HeldLock *held, const Event *event);

#endif
