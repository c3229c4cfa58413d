/* What the state holds of the loops that are running. */
#ifndef ANALYSIS_MEMORY_LOOP_STATE_H
#define ANALYSIS_MEMORY_LOOP_STATE_H

#include "analysis/memory/location.h"

/* A variable that each iteration moves on by the same amount, or a pointer that stays within one object. */
typedef struct {
    Location at;
    Term *start;
    Term *step;    /* NULL if it varies */
    Term *current; /* as the iteration begins; NULL if that is not known */
    /* Both NULL, unless the step varies by the same amount each time, as along the rows of a triangle. */
    Term *first_step, *growth;
    const Store *setting; /* of `current` */
    bool wraps;
    bool is_refuted;
    bool is_recalled; /* from the loop's summary */
} Induction;

/* What is assumed of a loop while its body runs. It is checked afterwards, and weakened until it holds. */
typedef struct {
    GPtrArray *writes;     /* Location: nothing else changes */
    GPtrArray *inductions; /* Induction */
    GPtrArray *changing;   /* the location_shape of each read that was wrongly taken not to change; or NULL */
    bool has_exits;        /* it may end other than by its test */
    bool has_unseen_writes; /* an attempt that failed was the first of the judged loop to show some */
    bool is_recalled;       /* it began from the loop's summary */
    bool recalls_exits;     /* only its summary says so */
    bool is_misled;         /* by its summary, so the search must begin anew */
    bool is_plain;          /* nothing is assumed of how its counter ends */
    bool is_wild;           /* anything may change */
} LoopInvariant;

/* One pass through a loop's body, or over the bytes that a library function touches. */
struct Iteration {
    const Node *node;
    Iteration *outer;
    unsigned depth, time, first_event;
    LoopInvariant *invariant;
    const Iteration *settled; /* an earlier, complete pass under the same invariant, if any */
    const Induction *primary; /* the induction that the test bounds */
    Term *counter;            /* rises from `first`, by at least `gap` an iteration */
    Term *first, *gap;
    int sign;             /* unless 0, the primary induction is this times the counter */
    Term *last;           /* NULL if it is not known */
    Term *presumed;       /* what is taken to hold as it begins, as it would else overflow; or NULL */
    Term *entry;          /* the guard of the loop, */
    Term *guard;          /* of its body, */
    Term *end_guard;      /* and of going on to the next iteration */
    bool is_team;         /* its counter numbers threads */
    bool is_bounded;      /* the test compares the counter with values that do not change */
    bool is_exact;        /* every iteration that `guard` allows takes place */
    GPtrArray *crossings; /* Location: assumed not to change in the loop */
    GPtrArray *withheld;  /* Location: assumed to change, only for its shape; or NULL */
    GPtrArray *stores;    /* Store: those that outlive an iteration */
    GPtrArray *exits;     /* Node: the targets of jumps out of it */
};

#endif
