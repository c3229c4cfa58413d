/* What the whole file does with each variable and function, whatever the order of its statements. */
#ifndef ANALYSIS_FACTS_USAGE_H
#define ANALYSIS_FACTS_USAGE_H

#include "frontend/ast/program.h"

typedef struct {
    bool is_exposed;       /* a pointer may lead to it */
    bool is_written;       /* other than by its initialiser */
    GHashTable *dead_ends; /* Node: some loops after which nothing reads it; or NULL */
} VariableUse;

/* All that a call may do, with the calls that it makes in turn. */
typedef struct {
    GPtrArray *reads, *writes; /* Variable, none of them local */
    bool reads_pointees, writes_pointees;
    bool has_effects; /* input, output, hidden state or the end of the program */
    bool has_directives;
    bool is_opaque;       /* it runs code that is not in sight */
    bool calls_elsewhere; /* among that, a function that another file defines */
} Summary;

typedef struct {
    GPtrArray *callees;  /* Function */
    unsigned call_count; /* of calls to it */
    bool is_pointed_to;
    bool is_closed;  /* every call to it is in sight */
    bool is_regular; /* it has a body that can be executed from top to bottom */
    Summary *summary;
} FunctionUse;

typedef struct {
    GPtrArray *targets; /* Variable: those from outside that it assigns; NULL until it is needed */
    bool has_exits;
} LoopUse;

typedef struct {
    const Program *program;
    Arena *arena;
    VariableUse *variables;
    FunctionUse *functions;
    bool obeys_directives; /* in questions of liveness */
    bool is_sealed; /* code that is not in sight can neither name this file's variables nor call its functions
                     */
    LoopUse *loops; /* by Loop.index */
} Usage;

/* usage.c */
Usage *usage_new(Arena *arena, const Program *program, bool whole_program);
/* The variable of which an lvalue is a part, or NULL if a pointer leads to it. */
const Variable *lvalue_variable(const Node *lvalue);
/* The largest lvalue that is reached from this one without a pointer. */
const Node *lvalue_extent(const Node *lvalue);
bool node_exposes(const Node *node);   /* a variable's address, to a pointer that may keep it */
bool node_is_target(const Node *node); /* of an assignment, ++ or -- */
bool node_changes(const Node *root, const Variable *variable);
bool node_has_side_effect(const Node *root); /* an assignment, ++ or -- */
bool node_value_is_used(const Node *node);

/* summary.c */
const Summary *usage_summary(Usage *usage, const Function *function);
/* Whether the code calls, itself or through others, a function of another file than this or the C library. */
bool calls_elsewhere(Usage *usage, const Node *root);

/* jumps.c */
/* A jump that keeps `root` from being executed in one pass from top to bottom, or NULL. */
const Node *irregular_jump(const Node *root, const Node *body);
/* The last of the label's following statements that jumps back to it, if these form a loop; or NULL. */
const Node *retry_end(const Node *label);
/* A `break`, `return` or `goto` that leaves the loop, or NULL. */
const Node *leaving_jump(const Node *loop);

/* liveness.c */
/* Whether the value that the variable has at the end of the loop may be read, given that no address that the
 * loop takes of it outlives the loop. */
bool is_live_after(const Usage *usage, const Node *loop, const Variable *variable);
/* A place in the same function that may read that value, or one that does; or NULL. Where directives are
 * obeyed, and for the second always, constructs that make the variable private are passed by. */
const Node *reader_after(const Usage *usage, const Node *statement, const Variable *variable);
const Node *sure_reader_after(const Node *statement, const Variable *variable);
bool is_privatized(const Node *node, const Variable *variable); /* by a construct around the node */

#endif
