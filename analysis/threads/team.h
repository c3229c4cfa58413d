/* How the machine executes OpenMP constructs. Section numbers are those of OpenMP 5.0.
 *
 * A parallel region runs once, for a thread that stands for all: it is a Run whose counter is the thread's
 * number. As long as nothing races, a thread sees what others write only after it has synchronised with them,
 * so that is where it forgets what shared memory holds. */
#ifndef ANALYSIS_THREADS_TEAM_H
#define ANALYSIS_THREADS_TEAM_H

#include "analysis/memory/state.h"

/* The threads of `parallel`, the teams of `teams`, or the tasks of `taskloop`. */
struct Team {
    Team *outer;
    const Directive *directive; /* NULL for the unseen team that calls a function with orphaned constructs */
    Construct kind;             /* OMP_PARALLEL, OMP_TEAMS or both, or OMP_TASKLOOP */
    Run *run;
    Term *size;
    Term *known; /* of the size */
    unsigned passes;
    bool is_surprised;        /* this pass wrote what the earlier ones did not */
    bool is_league;           /* its members may be in different teams, which share no lock (2.17.1) */
    bool numbers_threads;     /* the counter is what omp_get_thread_num returns */
    bool has_synchronised;    /* so what it forgets matters */
    GHashTable *copies;       /* threadprivate Variable -> Object */
    GPtrArray *thread_locals; /* Variable: those that it uses */
    Object *barriers;         /* how many a thread has passed */
    Object *last_barrier;     /* a number for the latest of them */
    GPtrArray *writes;        /* Location: all that it shares and changes */
    GPtrArray *locked_writes; /* Location: those of them that change under mutual exclusion */
};

/* One execution of a construct. */
struct Scope {
    const Scope *outer;
    const Directive *directive;
    const Frame *frame;
    const Team *team;  /* among which it shares out work, or NULL */
    const Run *around; /* the innermost run outside of it */
    Term *chunk;       /* of its schedule, or NULL */
    GPtrArray *copies; /* Object: the private copies that it makes */
};

typedef enum { HOLD_LOCK, HOLD_CRITICAL, HOLD_ATOMIC, HOLD_REDUCTION } HoldKind;

struct Hold {
    const Hold *older;
    HoldKind kind;
    Term *lock; /* a lock's address, or one that stands for a critical section's name */
    Term *guard;
    const Run *run;
    const char *target; /* of `atomic`, as it is spelled */
    unsigned time, trail_length;
};

/* construct.c */
/* Runs the statement under this directive and the inner ones. */
void execute_construct(Machine *machine, const Node *statement, const Directive *directive);
Term *clause_value(Machine *machine, const Node *operand);  /* unknown if the front end could not read it */
Term *operand_value(Machine *machine, const Node *operand); /* NULL in that case; leaves no event */
bool is_deferred(const Directive *directive);               /* it makes a task that may outlive it */
bool ends_in_barrier(const Scope *scope);
/* The scope whose directive applies to the loop, or NULL. */
const Scope *scope_of_loop(const Machine *machine, const Node *loop);
/* That this thread, of all, gets the iteration that is running. */
Term *gets_iteration(Machine *machine, const Node *loop);

/* team.c */
typedef void TeamWork(Machine *machine, const void *data);
struct Region {
    const Directive *directive;
    Construct kind;
    const Node *statement;
    TeamWork *work;
    const void *data;
};
void execute_region(Machine *machine, const Region *region);
/* Runs the region until it is known what it writes. Leaves the machine as it was, but for the events. */
Team *run_region(Machine *machine, const Region *region);
void pass_barrier(Machine *machine, const Node *node);
void note_shared_writes(Machine *machine, GPtrArray *list, Team *team, Store *const *stores, unsigned count);
void forget_locations(Machine *machine, const GPtrArray *locations, unsigned depth);

Location hidden_location(Machine *machine, const Object *counter);
Location thread_limit(Machine *machine); /* what omp_set_num_threads sets */

/* copies.c */
void make_copies(Machine *machine, Scope *scope);
void drop_copies(Machine *machine, const Scope *scope);
/* The node through which the copy's last value reaches the original, or NULL if it does not. */
const Node *copy_goes_back(const Object *copy);
void broadcast_copies(Machine *machine, const Directive *directive); /* copyprivate */
Object *thread_copy(Machine *machine, const Variable *variable);

/* exclusion.c */
void acquire(Machine *machine, HoldKind kind, Term *lock, const Directive *directive);
void release(Machine *machine, HoldKind kind, Term *lock, const Node *node);
/* Locks that were taken since `before` and may still be held are synchronisation that is not modelled. */
void expect_holds(Machine *machine, const Hold *before, const Node *node);
void note_wait(Machine *machine,
               const Run *run); /* a loop of no fixed length, in which threads exchange values */
bool hold_covers(Machine *machine, const Hold *hold, const Event *event);

/* runtime.c: NULL unless the function is one of OpenMP's that is modelled */
Term *evaluate_runtime(Machine *machine, const Node *call, const Function *function, Term **arguments);

/* uniform.c */
bool is_uniform_value(Machine *machine, const Team *team, Term *value);
/* What a value from before the judged loop is to the thread that runs the iteration. */
Term *thread_view(Machine *machine, Term *value);

#endif
