/* Symbolic execution.
 *
 * The machine runs a function once from top to bottom. Both arms of a branch run, each under a guard, and a
 * loop's body runs for one iteration that stands for all. Memory is a log of stores. While a loop is being
 * judged, every access in it is also recorded as an event. */
#ifndef ANALYSIS_MEMORY_STATE_H
#define ANALYSIS_MEMORY_STATE_H

#include "analysis/facts/libc_effects.h"
#include "analysis/facts/usage.h"
#include "analysis/prover.h"
#include "analysis/solver/solver.h"
#include "frontend/ast/directive.h"

typedef struct Machine Machine;
typedef struct Draft Draft;
typedef struct Hold Hold;
typedef struct Object Object;
typedef struct Region Region;
typedef struct Scope Scope;
typedef struct Team Team;
typedef struct Frame Frame;
typedef struct Recursion Recursion;
typedef struct Store Store;
typedef struct Subscript Subscript;

/* A variable, an allocation, a literal or a piece of the library's hidden state. */
struct Object {
    const char *name;
    const Variable *variable;
    Term *address;
    HiddenState state;
    unsigned birth; /* no pointer from before this time leads to it */
    bool is_automatic, is_exposed, is_constant;
    Store *log;      /* automatic objects that no pointer leads to have a log of their own */
    Term *points_to; /* its value, if it is a constant pointer of the library's */
    Table *table;    /* its entries, if they are integer constants for ever */
    /* Of a private copy that an OpenMP construct made: */
    Object *original;
    const Directive *owner;
    const Item *item; /* NULL if no clause names it */
    Sharing sharing;  /* which says how it begins */
};

struct Subscript {
    const Subscript *outer;
    const Node *node;
    Term *index;
    Term *stride; /* in bytes */
    Term *extent; /* NULL unless C keeps the index below this */
};

typedef struct {
    Term *address;
    Term *base;     /* the pointer that the address is an offset from; NULL for wherever a pointer may lead */
    int64_t size;   /* in bytes; -1 for any of the bytes from `low` to `high` */
    Wide low, high; /* its bytes lie at these offsets from the base, `high` excluded */
    const Type *type;            /* NULL for plain bytes */
    const Subscript *subscripts; /* innermost first */
    bool is_named; /* the judged loop reaches it by a variable's name, so a private copy would take its place
                    */
    const Field *field; /* the member that it is, if any */
    bool is_bit_field;  /* the bytes are shared with other members */
    bool is_punned;     /* a member of a union */
    bool is_volatile;
    bool is_bounded;    /* an array that subscripts cannot leave */
    bool is_everything; /* also the variables that only other functions can name */
} Location;

struct Store {
    Store *older;
    Location at;
    Term *guard;
    Term *value; /* NULL if it is not known */
    unsigned time, depth;
    bool is_input;
};

/* A variable that each iteration moves on by the same amount, or a pointer that stays within one object. */
typedef struct {
    Location at;
    Term *start;
    Term *step;    /* NULL if it varies */
    Term *current; /* as the iteration begins; NULL if that is not known */
    bool wraps;
    bool is_refuted;
} Induction;

/* What is assumed of a loop while its body runs. It is checked afterwards, and weakened until it holds. */
typedef struct {
    GPtrArray *writes;     /* Location: nothing else changes */
    GPtrArray *inductions; /* Induction */
    bool has_exits;        /* it may end other than by its test */
    bool is_plain;         /* nothing is assumed of how its counter ends */
    bool is_wild;          /* anything may change */
} Plan;

/* One pass through a loop's body, or over the bytes that a library function touches. */
struct Run {
    const Node *node;
    Run *outer;
    unsigned depth, time, first_event;
    Plan *plan;
    const Run *settled;       /* an earlier, complete pass under the same plan, if any */
    const Induction *primary; /* the induction that the test bounds */
    Term *counter;            /* rises from `first`, by at least `gap` an iteration */
    Term *first, *gap;
    int sign;             /* unless 0, the primary induction is this times the counter */
    Term *last;           /* NULL if it is not known */
    Term *entry;          /* the guard of the loop, */
    Term *guard;          /* of its body, */
    Term *end_guard;      /* and of going on to the next iteration */
    bool is_team;         /* its counter numbers threads */
    bool is_bounded;      /* the test compares the counter with values that do not change */
    bool is_exact;        /* every iteration that `guard` allows takes place */
    GPtrArray *crossings; /* Location: assumed not to change in the loop */
    GPtrArray *stores;    /* Store: those that outlive an iteration */
    GPtrArray *exits;     /* Node: the targets of jumps out of it */
};

typedef enum {
    EVENT_READ,
    EVENT_WRITE,
    EVENT_OBSTACLE,  /* something that is not modelled */
    EVENT_ASSERTION, /* the verdict assumes that this is not reached */
    EVENT_USE,       /* `value` decides whether a loop goes on, or what a library function writes */
    EVENT_CONSTRUCT, /* the construct of `scope` begins */
} EventKind;

/* Where a thread stands among the others. */
typedef struct {
    const Scope *scope;
    const Hold *holds;
    Term *barriers, *last_barrier; /* if a team is judged */
    bool has_waited;               /* in a loop that may have watched for another thread's sign */
} Standing;

typedef struct {
    EventKind kind;
    Location at;
    Term *guard;
    Term *value;
    Term *old; /* what a write replaces */
    const Node *node;
    const Node *site; /* `node`, or the call in the judged loop that leads to it */
    const Frame *frame;
    const Run *run;
    const GPtrArray *subscripts; /* Subscript: those of a library function's array arguments */
    unsigned order;
    Term *string;    /* where the string begins, if this reads one, or writes one with its terminator */
    bool is_partial; /* a write that may leave bytes as they were */
    ReasonCode code;
    const char *message; /* of an obstacle */
    Standing standing;
} Event;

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
    bool has_unseen_writes;
    bool is_in_body;
    const Team *team;    /* if a team is judged, not a loop */
    const Team *workers; /* if the loop is shared out among a team */
    Term *thread;        /* which of those runs the iteration */
} Target;

/* Who is told about loops, and into which calls the machine follows them. */
typedef struct {
    void (*visit)(Machine *machine, const Node *loop, void *data);
    void *data;
    const bool *wanted;   /* by Loop.index */
    const bool *followed; /* by Function.index, or NULL */
    bool *missed;         /* by Function.index: a call to it could not be followed */
    /* Where this is set, directives are obeyed. */
    void (*visit_region)(Machine *machine, const Region *region, void *data);
} Visitor;

typedef struct {
    const Node *target;
    Term *guard;
    unsigned time;
} Jump;

struct Machine {
    const Program *program;
    Usage *usage;
    Arena *arena;
    Terms *terms;
    Solver *solver;
    const Visitor *visitor; /* NULL while a loop's plan is being sought */
    Target *target;
    Frame *frame;
    Run *run;
    Term *guard;
    Store *log;
    GPtrArray *trail;      /* Store: all of them, oldest first */
    GArray *jumps;         /* Jump: those that have not landed yet */
    GHashTable *globals;   /* Variable or Node -> Object */
    GHashTable *names;     /* Term -> the Node that first gave it */
    GHashTable *copies;    /* Term -> where and when a record was read */
    GHashTable *firsts;    /* Term -> what this local of the judged iteration was as its inner loop began */
    GHashTable *stretches; /* Term -> stores that do not touch this address */
    Object *states[STATE_COUNT];
    GPtrArray *subscripts; /* Subscript: those of the call that is being made */
    GHashTable *retries;   /* label -> the loop that backward jumps to it make */
    unsigned clock;
    unsigned stops;   /* counts the calls that do not return */
    long fuel;        /* below 0, results mean nothing */
    bool has_inputs;  /* execution began at the function's beginning */
    bool is_threaded; /* directives are obeyed */
    Team *team;
    const Scope *scope;
    const Hold *holds;
    unsigned exchanges; /* counts the places where a thread may see what another has just written */
    Term *has_waited;
    Draft *draft;
    Term *name_marker; /* the TERM_NAMED, once it is needed */
};

extern const Type type_truth, type_int, type_offset, type_byte, type_address;

/* machine.c */
Machine *machine_new(Usage *usage);
void machine_free(Machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)
unsigned machine_depth(const Machine *machine);
Term *machine_fresh(Machine *machine, TermKind kind, const Type *type);
/* A value that depends on `source`, and on more that is not known. */
Term *machine_derived(Machine *machine, const Type *type, Term *source);
void machine_enter(Machine *machine, const Function *function, const Node *call);
void machine_leave(Machine *machine);
Object *object_new(Machine *machine, const char *name, unsigned depth);
Object *object_of_variable(Machine *machine, const Variable *variable);
Object *object_of_literal(Machine *machine, const void *key);
Object *object_of_state(Machine *machine, HiddenState state);
Event *record_event(Machine *machine, EventKind kind, const Node *node);
void record_obstacle(Machine *machine, const Node *node, ReasonCode code, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void record_use(Machine *machine, const Node *node, Term *value);
void record_escape(Machine *machine, Term *value);

/* draft.c */
/* At its end, the machine is as it was at its beginning, and all that was made in between is freed. */
void draft_begin(Machine *machine);
void draft_end(Machine *machine);
/* Adds to a table that may be older than the draft. */
void machine_note(Machine *machine, GHashTable *table, const void *key, void *value);

/* location.c */
Term *address_base(Term *address);

/* NULL unless it is an object's address. */
static inline Object *base_object(const Term *base)
{
    return base && base->kind == TERM_OBJECT ? (Object *)base->data : NULL;
}

Location location_at(Machine *machine, Term *address, const Type *type);
Location location_of_object(Machine *machine, const Object *object, const Type *type);
Location location_of_variable(Machine *machine, const Variable *variable); /* any of its bytes, of any type */
Location location_spread(Location location); /* any of the bytes that it may have */
Location location_anywhere(bool is_everything);
Term *location_pointer(Machine *machine, const Location *location);
Term *location_offset(Machine *machine, const Location *location);
Location locate(Machine *machine, const Node *lvalue);
Term *size_of(Machine *machine, const Type *type);
Term *as_offset(Term *index);

/* alias.c */
typedef enum { RELATION_APART, RELATION_MAYBE, RELATION_SAME } Relation;
/* Whether locations with different bases cannot overlap, given that one is written. */
bool bases_are_apart(Machine *machine, const Location *a, const Location *b, bool within_target);
/* Whether two pointers may have been read from one place, in whichever iterations. */
bool bases_are_related(Machine *machine, Term *a, Term *b);
Relation relation(Machine *machine, const Location *a, const Location *b, bool within_target);

/* memory.c */
Term *memory_peek(Machine *machine, const Location *at);
/* What the location held before any loop that is running changed it. `when` gains the iterations for which
 * that is still so. Like a witness, it takes pointers of different origin not to overlap. */
Term *memory_origin(Machine *machine, const Location *at, Term **when);
Store *memory_put(Machine *machine, const Location *at, Term *value);
void memory_undo(Machine *machine, unsigned trail_length);
bool plan_changes(Machine *machine, const Run *run, const Location *at);

/* access.c */
Term *access_read(Machine *machine, const Location *at, const Node *node);
void access_write(Machine *machine, const Location *at, Term *value, const Node *node);
/* A write that may not happen, or not to all bytes. */
void access_may_write(Machine *machine, const Location *at, bool is_input, const Node *node);
Store *access_anything(Machine *machine, bool is_everything);

/* constant.c */
Term *constant_at(Machine *machine, const Location *at);

/* operate.c */
bool type_wraps(const Machine *machine, const Type *type);
Term *convert(Machine *machine, Term *value, const Type *from, const Type *to);
Term *compare(Machine *machine, Operator op, const Type *type, Term *left, Term *right);
Term *truth_of(Machine *machine, Term *value, const Type *type);
Term *operate(Machine *machine, Operator op, const Type *type, Term *left, const Type *left_type, Term *right,
              const Type *right_type);

/* evaluate.c */
Term *evaluate(Machine *machine, const Node *node);
Term *evaluate_condition(Machine *machine, const Node *node);

/* call.c */
Term *evaluate_call(Machine *machine, const Node *call);
/* Runs the body with arguments of the parameters' types, and returns the result. */
Term *call_in_frame(Machine *machine, const Function *function, const Node *call, Term **arguments,
                    Recursion *recursion);
/* Runs a function for any arguments; with `in_team`, as every thread of a team would. */
void execute_function(Machine *machine, const Function *function, bool in_team);

/* recursion.c */
Term *call_recursively(Machine *machine, const Function *function, const Node *call, Term **arguments);
Term *recursion_step(Machine *machine, const Node *call, Term **arguments);

/* builtin.c */
bool builtin_fits(const Node *call, const LibraryFunction *function);
Term *evaluate_builtin(Machine *machine, const Node *call, const Function *function, Term **arguments,
                       GPtrArray *subscripts);
Term *allocate(Machine *machine);
void stop_program(Machine *machine, const Node *call, const Function *function);

/* execute.c */
void execute(Machine *machine, const Node *node);
void execute_statement(Machine *machine, const Node *node); /* without its directives */
void execute_opaque(Machine *machine, const Node *node);
void define_variable(Machine *machine, const Variable *variable, Term *value, const Node *node);
void jump_to(Machine *machine, const Node *target, Term *guard);
void land_at(Machine *machine, const Node *target);
/* Control as it stood at a statement's beginning. If all paths from there meet again, so does the guard. */
typedef struct {
    Term *guard;
    unsigned jumps, last_jump, stops;
} Control;
Control control_now(const Machine *machine);
bool control_rejoin(Machine *machine, Control before);

/* iterate.c */
Run *run_begin(Machine *machine, const Node *node);
Term *run_counter(Machine *machine, const Run *run, Wide low, Wide high);
Term *run_running(Machine *machine, const Run *run);
bool store_outlives(const Store *store, const Run *run);
Location store_footprint(const Store *store, const Run *run); /* all that it may touch in any iteration */
/* Adds a location to a list, or widens one of its kind. True if the list did not cover it before. */
bool add_location(Machine *machine, GPtrArray *list, const Location *at);
/* Takes the jumps out of the loop off the machine. True if there were any, or the program may have stopped.
 */
bool run_collect_exits(Machine *machine, Run *run, Control before);
/* Takes the run's stores off the log; `run_leave` then puts on it what they amount to. */
void run_end(Machine *machine, Run *run, unsigned trail_length);
void run_leave(Machine *machine, const Run *run);
/* Runs the body until its plan holds. Leaves the machine as it was, but for the events. NULL without fuel. */
Run *run_loop(Machine *machine, const Node *loop);
void execute_loop(Machine *machine, const Node *loop);

/* induction.c */
Plan *plan_new(Machine *machine, const Node *loop);
void choose_counter(Machine *machine, Run *run);
void set_inductions(Machine *machine, const Run *run);
void bound_counter(Machine *machine, Run *run, Term *test);
/* Checks the plan's inductions at the end of an iteration, and looks for more. True if nothing changed. */
bool check_inductions(Machine *machine, Run *run, unsigned trail_length);
Term *induction_value(Machine *machine, const Run *run, const Induction *induction, Term *counter);
Induction *find_induction(const Plan *plan, const Location *at);
/* What a location holds after the loop, or NULL. */
Term *value_after(Machine *machine, const Run *run, const Location *at);

#endif
