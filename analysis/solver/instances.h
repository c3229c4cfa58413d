/* The instances of a ScopPair's references as isl sets, and the flow of data between them. Where isl runs out
 * of work, all results are NULL. */
#ifndef ANALYSIS_SOLVER_INSTANCES_H
#define ANALYSIS_SOLVER_INSTANCES_H

#include "analysis/solver/scop.h"

#include <isl/aff.h>
#include <isl/map.h>
#include <isl/set.h>

typedef struct {
    isl_ctx *context;
    const ScopPair *pair;
    GPtrArray *unknowns;  /* Term: isl's parameters */
    isl_space *space;     /* of those */
    GHashTable *domains;  /* Term -> isl_set */
    GHashTable *flows[3]; /* Reference -> GArray of Source: exact, past sums, and past products */
} Instances;

Instances *instances_new(const ScopPair *pair);
void instances_free(Instances *instances);
bool is_out_of_work(const Instances *instances);

/* Of affine terms, over `depth` counters. Conversions are taken not to wrap around. */
__isl_give isl_pw_aff *instance_value(Instances *instances, Term *term, unsigned depth);
__isl_give isl_set *instances_where(Instances *instances, Term *condition, unsigned depth);
__isl_give isl_set *instances_of(Instances *instances, const Reference *reference);
__isl_give isl_map *elements_of(Instances *instances, const Reference *reference);
/* From an instance to its first `depth` counters. */
__isl_give isl_map *outer_counters(const Instances *instances, unsigned from, unsigned depth);

/* Where some instances of a read get their value. */
typedef struct {
    const Reference *write; /* NULL for what the array began with */
    isl_map *flow;          /* from the read's instances to the write's, or else to themselves */
    const Term *running;    /* unless NULL, the write only combines something into this value */
} Source;

/* dataflow.c. With an operator, a read also has each write as a source that has combined something into its
 * element by that operator since the last other one. */
const GArray *sources_of(Instances *instances, Version version, const Reference *read, Operator combining);
/* The read of its own element that a write only combines something into, or NULL. */
const Term *running_value(const Instances *instances, Version version, const Reference *write,
                          Operator combining);

#endif
