/* One pass over an iteration, which lists what it touches. It follows scalars and pointers to where they are
 * used, and calls into the bodies that are in sight. It compares no two accesses. */
#ifndef MLM_FOOTPRINT_WALK_H
#define MLM_FOOTPRINT_WALK_H

#include "frontend/ast/uses.h"
#include "mlm/footprint/forms.h"

/* An integer or a pointer; all NULL for anything else. */
typedef struct {
    const Form *number;
    const Location *target;
} Operand;

typedef struct {
    const Form *test; /* of the innermost `if` around it; or NULL */
    bool holds, is_conditional, in_inner_loop, in_callee;
} Circumstances;

typedef struct {
    const Location *location;
    const char *verb;   /* `#read`, `#set`, or the kind of update */
    const Form *amount; /* what an update of an integer or a pointer adds; or NULL */
    const Form *span;   /* the bytes that a library function touches; or NULL */
    const Node *node;
    Circumstances circumstances;
    bool is_write, in_header;
} Touch;

/* One whose body is not followed. */
typedef struct {
    const Node *node;
    Operand *arguments;
    Circumstances circumstances;
} OpaqueCall;

/* `for (counter = start; counter op bound; counter += step)` */
typedef struct {
    const Variable *counter;          /* NULL if the header has another form */
    const Node *start, *bound, *step; /* the last is the change itself for `++` and `--` */
    Operator op;
    bool falls;
} Header;

typedef struct Binding Binding;

typedef struct {
    const Loop *loop;
    Forms forms;
    GArray *touches;     /* Touch */
    GArray *calls;       /* OpaqueCall */
    GPtrArray *oddities; /* Node: jumps out, failures, recursive calls, and what is not understood */
    Header header;
    const Form *start, *bound, *step;
    bool is_cut_short; /* by the limit of work */

    GHashTable *bindings;   /* Location -> Binding */
    GArray *undo;           /* of the branches that are open */
    GHashTable *updates;    /* of the running function; see find_updates */
    GHashTable *updates_of; /* Function -> those */
    GPtrArray *frames;      /* Function: the callees that are running */
    Operand result;         /* of the innermost */
    Circumstances now;
    unsigned inner_depth, looking_back, work;
    bool in_header, may_have_left;
    const Node *failure; /* a call in the open branch that ends the program with an error; or NULL */
} Walk;

/* statements.c */
void footprint_loop(Walk *walk, Arena *arena, const Loop *loop);
void footprint_walk_clear(Walk *walk);
void footprint_statement(Walk *walk, const Node *node);
/* Either may be NULL. Gives the value of the first that has one. */
Operand footprint_branches(Walk *walk, const Form *test, const Node *first, const Node *second);

/* bindings.c */
struct Binding {
    Operand value;
    bool is_set; /* surely, in this iteration */
};
typedef struct {
    const Location *location;
    const Binding *binding; /* in `undo`, the one before; or NULL */
} Change;

const Binding *binding_at(const Walk *walk, const Location *location); /* or NULL */
void rebind(Walk *walk, const Location *location, Binding binding);
GArray *take_back(Walk *walk, unsigned mark); /* Change: what was bound since `undo` had that length */
/* Binds what two branches left, of which either may be NULL for one that does not come back. */
void join_branches(Walk *walk, GArray *first, GArray *second, const Form *test);
const Location *variable_location(Walk *walk, const Variable *variable);
Operand content_of(Walk *walk, const Location *location, const Type *type);

/* expressions.c */
Operand footprint_expression(Walk *walk, const Node *node);
void touch(Walk *walk, Touch touch);
const Form *any_function_of(Walk *walk, Operand left, Operand right, const Node *node);
Operand moved_by(Walk *walk, Operand value, const Form *amount);

/* callees.c */
Operand footprint_call(Walk *walk, const Node *call);
bool is_of_library(const Function *callee); /* and without a body */

#endif
