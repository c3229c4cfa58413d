/* What the state holds of the teams, the constructs and the locks around the running code. */
#ifndef ANALYSIS_MEMORY_THREAD_STATE_H
#define ANALYSIS_MEMORY_THREAD_STATE_H

#include "analysis/memory/task_state.h"
#include "frontend/ast/directive.h"

/* Where a thread stands among the others. */
typedef struct {
    const Scope *scope;
    const HeldLock *held;
    Term *barriers, *last_barrier; /* if a team is judged */
    bool has_waited;               /* in a loop that may have watched for another thread's sign */
} SyncContext;

/* The threads of `parallel`, the teams of `teams`, or the tasks of `taskloop`. */
struct Team {
    Team *outer;
    const Directive *directive; /* NULL for the unseen team that calls a function with orphaned constructs */
    /* OMP_PARALLEL, OMP_TEAMS or both, or OMP_TASKLOOP. OMP_TARGET, with one thread, while a mapping is
     * judged. */
    Construct kind;
    Iteration *iteration;
    const Iteration *first_pass;
    Term *size;
    Term *known;        /* of the size */
    Term *thread_limit; /* of itself and of the teams within it, or NULL */
    unsigned passes;
    bool is_surprised;        /* this pass wrote what the earlier ones did not */
    bool is_league;           /* its members may be in different teams, which share no lock (2.17.1) */
    bool numbers_threads;     /* the counter is what omp_get_thread_num returns */
    bool may_be_alone;        /* a setting leaves it one thread, except in odd environments */
    bool makes_locks;         /* it initialises or destroys one */
    bool hands_over;          /* a thread keeps a lock across a barrier */
    bool has_synchronised;    /* so what it forgets matters */
    GHashTable *copies;       /* threadprivate Variable -> Object */
    GPtrArray *thread_locals; /* Variable: those that it uses */
    Object *barriers;         /* how many a thread has passed */
    Object *last_barrier;     /* a number for the latest of them */
    Object *others_blocks;    /* stands for all that the other threads allocate */
    GPtrArray *writes;        /* Location: all that it shares and changes */
    GPtrArray *locked_writes; /* Location: those of them that change under mutual exclusion */
};

/* One execution of a construct. */
struct Scope {
    const Scope *outer;
    const Directive *directive;
    const Frame *frame;
    const Team *team;        /* among which it shares out work, or NULL */
    const Iteration *around; /* the innermost loop outside of it */
    Term *chunk;             /* of its schedule, or NULL */
    Term *has_lanes;         /* that its `if` clause lets `simd` run iterations together */
    Term *thread_limit;      /* of the teams within it, or NULL */
    GPtrArray *copies;       /* Object: the private copies that it makes */
    Task *task;              /* if it runs as an explicit one */
    GPtrArray *sections;     /* Section: what it maps, and for `target` all that is on the device; or NULL */
    unsigned time;
};

typedef enum { LOCK_ROUTINE, LOCK_CRITICAL, LOCK_ATOMIC, LOCK_REDUCTION } LockKind;

struct HeldLock {
    const HeldLock *older;
    LockKind kind;
    Term *lock; /* a lock's address, or one that stands for a critical section's name */
    Term *guard;
    const Iteration *iteration;
    const DirectiveClause *reduction; /* whose results are being combined */
    unsigned time, trail_length;
    bool has_passed_barrier;
};

typedef void TeamWork(State *state, const void *data);

struct Region {
    const Directive *directive;
    Construct kind;
    const Node *statement;
    TeamWork *work;
    const void *data;
};

#endif
