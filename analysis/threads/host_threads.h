/* Threads that the program starts itself, each of which may come to a directive and make a team of its own.
 */
#ifndef ANALYSIS_THREADS_HOST_THREADS_H
#define ANALYSIS_THREADS_HOST_THREADS_H

#include "analysis/facts/usage.h"
#include "frontend/ast/directive.h"

/* The library's function by which the code in sight starts a thread that gets to the directive, or NULL. */
const Function *thread_starter(const Usage *usage, const Directive *directive);
/* Whether it starts two such threads, and nothing makes the one wait for the other. */
bool is_entered_twice_at_once(const Usage *usage, const Directive *directive);
/* Whether its function first does something atomic or takes a lock, as to claim a set of buffers. */
bool follows_claim(const Directive *directive);

#endif
