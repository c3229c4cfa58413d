/* Instances of events in the run of one thread. A query pairs two of them: in one iteration of all loops
 * around both, or in two iterations of its own loop. A third may lie anywhere between. */
#ifndef ANALYSIS_ORDER_INSTANCES_H
#define ANALYSIS_ORDER_INSTANCES_H

#include "analysis/dependence/query.h"

typedef enum { AS_EARLIER, AS_LATER, AS_ANY } Role;

typedef struct {
    const Event *event;
    Role role;
} Instance;

typedef struct {
    const LoopQuery *query;
    Instance earlier, later;
    unsigned depth; /* from which on the loops may be in other iterations */
} Stretch;

Stretch stretch_between(const LoopQuery *query, const Event *earlier, const Event *later);
Term *instance_term(const Stretch *stretch, Role role, Term *term);
/* That it takes place, given that the two ends do. */
Term *takes_place(const Stretch *stretch, Instance instance);
/* The same, and that it comes after the one end and before the other. */
Term *lies_between(const Stretch *stretch, const Event *event);
/* That the condition holds for some values of its bound atoms. With UNDER it errs towards false. */
Term *for_some(Terms *terms, Term *condition, Approximation mode);

/* The query about pairs in one iteration of all loops around them; with `loop`, about two of its iterations.
 * Its groups have those of the events that it concerns. */
LoopQuery query_within(const LoopQuery *whole, const Iteration *loop, const GPtrArray *events);
/* Iteration: the loops within the judged team that hold the event, but for those of the teams within it. */
void add_loops_around(const LoopQuery *whole, const Event *event, GPtrArray *loops);

#endif
