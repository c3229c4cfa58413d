/* What the parts of the proof of equivalence share. */
#ifndef ANALYSIS_SOLVER_GOALS_H
#define ANALYSIS_SOLVER_GOALS_H

#include "analysis/solver/equivalence.h"
#include "analysis/solver/instances.h"

/* A value in each instance of a reference. */
typedef struct {
    Term *term; /* NULL for what the element of the read `at` began with */
    const Reference *at;
} Computed;

typedef struct Goal Goal;

/* That two values are equal, for each pair of instances in some relation. */
struct Goal {
    Computed sides[VERSIONS];
    const Goal *parent;
};

typedef struct {
    Instances *instances;
    Equivalence *result;
    isl_set *excluded;     /* parameters for which nothing is claimed */
    GHashTable *demands;   /* Goal -> what is needed of it so far */
    GQueue pending;        /* those that have grown */
    GHashTable *reordered; /* Term: sums and products that are compared as bags of their parts */
    unsigned patience;     /* how often a demand may grow before it is widened */
    const Goal *failed;    /* or NULL */
} Proof;

/* definedness.c */
/* Sets `excluded`. False if some reference may wrap around or leave its array. */
bool settle_definedness(Proof *proof);
/* Whether the parameters are excluded, or can be under an assumption, which is then made. */
bool is_excused(Proof *proof, __isl_take isl_set *instances);
void note_suspects(Proof *proof, __isl_take isl_set *instances);

/* equivalence.c */
void demand(Proof *proof, Goal goal, __isl_take isl_map *pairs);
void fail_on(Proof *proof, const Goal *goal, __isl_take isl_set *instances);
Computed computed_by(const Source *source, const Reference *read);
/* The pairs of instances in which two reads of one array, or two affine values, agree. */
__isl_give isl_map *same_elements(Proof *proof, const Computed sides[VERSIONS]);
__isl_give isl_map *same_values(Proof *proof, const Computed sides[VERSIONS]);
/* From the instances of the value's reference to those of one of its read's sources. */
__isl_give isl_map *flow_to(Proof *proof, Computed read, const Source *source);

/* reassociation.c */
void prove_in_any_order(Proof *proof, const Goal *goal, Operator combining, __isl_take isl_map *pairs);

#endif
