/* Symbolic execution.
 *
 * A function runs once from top to bottom. Both arms of a branch run, each under a guard, and a
 * loop's body runs for one iteration that stands for all. Memory is a log of stores. While a loop is being
 * judged, every access in it is also recorded as an event. */
#ifndef ANALYSIS_MEMORY_STATE_H
#define ANALYSIS_MEMORY_STATE_H

#include "analysis/facts/usage.h"
#include "analysis/memory/event.h"
#include "analysis/memory/loop_state.h"
#include "analysis/memory/object.h"
#include "analysis/memory/store_log.h"
#include "analysis/solver/solver.h"

struct Frame {
    Frame *caller;
    const Function *function;
    const Node *call;
    GHashTable *objects; /* Variable -> Object */
    Object *result;
    Term **arguments;
    Recursion *recursion;  /* set if the frame stands for all deeper calls of its function */
    GPtrArray *subscripts; /* Subscript: those of the array arguments */
    unsigned depth;        /* of the loops around the call */
};

/* The loop that is being judged. Within it, pointers of different origin are taken not to overlap; the
 * verdict then names them as assumptions. */
typedef struct {
    const Node *node;
    const Frame *frame;
    unsigned depth, time;
    GPtrArray *events;   /* Event */
    GHashTable *escaped; /* Object: its address is stored or compared, so a private copy would be noticed */
    GHashTable
        *kept; /* base -> list of Store: such addresses, where they stay within the iteration; or NULL */
    GPtrArray *excesses; /* Event: see record_excess, also from passes that were given up; or NULL */
    GHashTable
        *data_reads; /* Node: each of these reads gives a value of its own, whatever was stored; or NULL */
    bool has_unseen_writes;
    bool has_unsure_callee; /* a caller may know which function a pointer leads to */
    bool is_in_body;
    bool pairs_tasks; /* lifetimes and transfers leave events, for the query about tasks */
    bool unrolls; /* a recursion of tasks runs once more, and each path ends where it would go deeper. That
                     proves nothing */
    GPtrArray *entered;  /* for the query about devices: what threads/mappings.c counts; else NULL */
    unsigned cut_depth;  /* unless 0, each path ends where it meets a loop this deep. That proves nothing */
    const Team *team;    /* if a team is judged, not a loop */
    const Team *workers; /* if the loop is shared out among a team */
    Term *thread;        /* which of those runs the iteration */
} Target;

/* What OpenMP adds to the execution of C. threads/ has them. */
typedef struct {
    void (*execute_construct)(State *state, const Node *statement, const Directive *directive);
    void (*execute_region)(State *state, const Region *region);
    Term *(*evaluate_runtime)(State *state, const Node *call, const Function *function, Term **arguments);
    Term *(*gets_iteration)(State *state, const Node *loop);
    void (*expect_locks)(State *state, const HeldLock *before, const Node *node);
    void (*note_wait)(State *state, const Iteration *iteration);
    void (*leave_block)(State *state, const Node *statement, unsigned time,
                        unsigned tasks_made); /* as it began */
    void (*set_atomic)(State *state, const Node *call, bool begins);
} ThreadOperations;

/* The value that a location has for ever, or NULL. It takes execute/ to evaluate an initialiser. */
typedef Term *ConstantLookup(State *state, const Location *at);

/* Who is told about loops, and into which calls execution follows them. */
typedef struct {
    void (*visit)(State *state, const Node *loop, void *data);
    void *data;
    const bool *wanted;   /* by Loop.index */
    const bool *followed; /* by Function.index, or NULL */
    bool *missed;         /* by Function.index: a call to it could not be followed */
    /* Where these are set, directives are obeyed. */
    void (*visit_region)(State *state, const Region *region, void *data);
    const ThreadOperations *threads;
} Visitor;

typedef struct {
    const Node *target;
    Term *guard;
    unsigned time;
} Jump;

typedef struct KeptRead KeptRead;

struct State {
    const Program *program;
    Usage *usage;
    Arena *arena;
    Terms *terms;
    Solver *solver;
    const Visitor *visitor;    /* NULL while a loop's invariant is being sought */
    const Node *last_to_visit; /* in the pass that shows the visitor a body, which may end there; or NULL */
    Target *target;
    Frame *frame;
    Iteration *iteration;
    Term *guard;
    Store *log;
    GPtrArray *trail;      /* Store: all of them, oldest first */
    GArray *jumps;         /* Jump: those that have not landed yet */
    GHashTable *globals;   /* Variable or Node -> Object */
    GHashTable *names;     /* Term -> the Node that first gave it */
    GHashTable *copies;    /* Term -> where and when a record was read */
    GHashTable *firsts;    /* Term -> what this local of the judged iteration was as its inner loop began */
    GHashTable *stretches; /* Term -> stores that do not touch this address */
    KeptRead *kept_reads;  /* NULL until it is needed */
    Object *hidden_states[STATE_COUNT];
    GPtrArray *subscripts; /* Subscript: those of the call that is being made */
    GHashTable *retries;   /* label -> the loop that backward jumps to it make */
    unsigned serial;       /* no other state of this usage has it */
    unsigned clock;
    unsigned stops;                  /* counts the calls that do not return */
    long fuel;                       /* below 0, results mean nothing */
    bool has_inputs;                 /* execution began at the function's beginning */
    const ThreadOperations *threads; /* NULL unless directives are obeyed */
    ConstantLookup *constant_at;
    Team *team;
    const Scope *scope;
    const HeldLock *held;
    unsigned tasks_made;
    unsigned exchanges; /* counts the places where a thread may see what another has just written */
    Term *has_waited;
    Checkpoint *checkpoint;
    const Reliance *reliance; /* the newest */
    Term *name_marker;        /* the TERM_NAMED, once it is needed */
};

extern const Type type_truth, type_int, type_offset, type_byte, type_address;

State *state_new(Usage *usage, ConstantLookup *constant_at);
void state_free(State *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(State, state_free)
unsigned state_depth(const State *state);
const Iteration *iteration_at_depth(const Iteration *iteration,
                                    unsigned depth); /* it or one around it; or NULL */
Term *state_fresh(State *state, TermKind kind, const Type *type);
/* A value that depends on `source`, and on more that is not known. */
Term *state_derived(State *state, const Type *type, Term *source);
void state_enter(State *state, const Function *function, const Node *call);
void state_leave(State *state);

#endif
