/* What is recorded of the code that is being judged. */
#ifndef ANALYSIS_MEMORY_EVENT_H
#define ANALYSIS_MEMORY_EVENT_H

#include "analysis/memory/location.h"
#include "analysis/memory/thread_state.h"
#include "analysis/prover.h"

typedef enum {
    EVENT_READ,
    EVENT_WRITE,
    EVENT_OBSTACLE,  /* something that is not modelled */
    EVENT_ASSERTION, /* the verdict assumes that this is not reached */
    EVENT_USE,       /* `value` decides whether a loop goes on, or what a library function writes */
    EVENT_CONSTRUCT, /* the construct of `scope` begins */
    EVENT_TASK,  /* `task` is generated; without one, a `taskwait`, or if it is partial, a call that may wait
                  */
    EVENT_DEATH, /* the object's lifetime ends; if it is partial, the compiler may let it last a little longer
                  */
    EVENT_SIGNAL, /* the flag that `awaited` reads has changed; without that, the thread has got the lock
                     `value` */
    EVENT_TRANSFER,
} EventKind;

typedef struct Event {
    EventKind kind;
    Location at;
    Term *guard;
    Term *value;
    Term *old; /* what a write replaces */
    const Node *node;
    const Node *site; /* `node`, or the call in the judged loop that leads to it */
    const Frame *frame;
    const Iteration *iteration;
    const GPtrArray *subscripts; /* Subscript: those of a library function's array arguments */
    unsigned order;
    Term *string;    /* where the string begins, if this reads one, or writes one with its terminator */
    bool is_partial; /* a write that may leave bytes as they were */
    bool
        is_discard; /* a write after which nothing that its block held is read, as by a container's `clear` */
    Operator update; /* by which a call only combines a value into the place; or OP_NONE */
    ReasonCode code;
    const char *message;          /* of an obstacle */
    const Function *callee;       /* of an obstacle that is its absent body; or NULL */
    const Term *answer;           /* of such an obstacle or an indirect call: its result */
    const Assumption *assumption; /* which keeps an assertion from being reached; NULL for `assert` */
    SyncContext sync;
    union {
        const Task *task;
        const struct Event *awaited;
        const Transfer *transfer;
    };
} Event;

Event *record_event(State *state, EventKind kind, const Node *node);
void record_obstacle(State *state, const Node *node, ReasonCode code, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void record_absence(State *state, const Node *call, const Function *callee); /* that obstacle */
/* "line 7", with the name of its file unless that holds the code that is being judged. */
const char *line_text(const State *state, Place place);
/* The verdict names the assumption if this is reached. Its texts must last as long as the program. */
void record_assumption(State *state, const Node *node, Assumption assumption);
void record_use(State *state, const Node *node, Term *value);
/* Of a product or a dividend that is the same in all of a thread's inner loops, and that may leave its type.
 * It goes into `old` of an event apart from the others, and the expression's value into `value`. */
void record_excess(State *state, const Node *node, Term *part, Term *value);
void record_wait(State *state); /* the thread may have watched for another one's sign */
void record_escape(State *state, Term *value);
/* An address that is stored where no other iteration sees it escapes once it is read back as something else.
 */
void record_kept(State *state, const Location *at, Term *value);
void record_reread(State *state, const Location *at, Term *value);

#endif
