/* What has been seen of each loop: all that a trace holds. */
#ifndef RUNTIME_OBSERVER_TALLY_H
#define RUNTIME_OBSERVER_TALLY_H

#include "runtime/observer/units.h"

/* So many are kept for a loop: callees, and conflicts of each sort. */
enum { MAX_UNSEEN = 4, MAX_CONFLICTS = 6 };
/* A dependent loop is watched a little longer, for dependences in other variables. */
enum { MAX_REPEATS = 4096 };

typedef struct {
    Origin origin;
    bool is_write;
    long counter;
} Access;

/* The first two accesses of different iterations that met in one variable. */
typedef struct Conflict {
    const char *variable;       /* a JSON string */
    Access accesses[2];         /* the earlier one first */
    bool is_dependence;         /* no clause would remove it. That may show only later */
    bool is_collision;          /* the loop's own directive does not keep them apart */
    bool is_aliased;            /* the loop itself reaches it through two variables */
    uint32_t number;            /* from 1 */
    unsigned long unseen_calls; /* the program's, when its values were last marked */
    struct Tally *tally;
    struct Conflict *next;
} Conflict;

typedef struct Tally {
    const MarkedLoop *loop;
    unsigned long entries, iterations, longest;
    unsigned dependences, collisions;
    unsigned repeats; /* conflicts since the first dependence */
    Conflict *conflicts;
    const char *unseen[MAX_UNSEEN];
    struct Tally *next;
} Tally;

extern Tally *tallies;

static inline bool has_enough_dependences(const Tally *tally)
{
    return tally->dependences >= MAX_CONFLICTS || tally->repeats >= MAX_REPEATS;
}

Tally *tally_new(MarkedLoop *loop);
void tally_unseen(Tally *tally, const char *name);
Conflict *tally_find(const Tally *tally, const char *variable, bool is_collision); /* or NULL */
Conflict *tally_add(Tally *tally, Conflict conflict);
void confirm_dependence(Conflict *conflict);
Conflict *conflict_numbered(uint32_t number);
void tallies_restart(void); /* forgets the counts, as another process or an earlier trace has them */

#endif
