/* Explicit tasks (OpenMP 5.2, 12.5). Each runs in place, where it is generated. That is one of the schedules,
 * and unless something races, all others give the same. */
#ifndef ANALYSIS_THREADS_TASK_H
#define ANALYSIS_THREADS_TASK_H

#include "analysis/memory/state.h"

/* Whether it makes a task that may outlive it, or shares a reduction with one. */
bool is_deferred(const Directive *directive);

/* What the thread that meets the directive does for its task, or for a `taskwait`. NULL if there is no task.
 */
Task *generate_task(State *state, const Node *statement, const Directive *directive);
void begin_task(Scope *scope, Task *task); /* which may be NULL */
void end_task(State *state, const Scope *scope, const HeldLock *held);

/* The innermost explicit task around the scope that may outlive its construct; or NULL. */
const Scope *deferred_task(const Scope *scope);

/* Leaves an event for each variable that dies with the statement. `time` is when that began. */
void end_lifetimes(State *state, const Node *statement, unsigned time);
void end_copies(State *state, const Scope *scope);

void cancel_construct(State *state, const Node *statement, const Directive *directive);

#endif
