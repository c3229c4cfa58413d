/* What the whole file does with each variable and function, whatever the order of its statements. */
#ifndef ANALYSIS_FACTS_USAGE_H
#define ANALYSIS_FACTS_USAGE_H

#include "frontend/ast/program.h"

typedef struct ModRef ModRef;
typedef struct TargetFlows TargetFlows;

typedef struct {
    bool is_exposed;       /* a pointer may lead to it */
    bool is_written;       /* other than by its initialiser */
    bool is_set_unseen;    /* by the linker or by a stream, so that no condition on it could be checked */
    GHashTable *dead_ends; /* Node: some loops after which nothing reads it; or NULL */
} VariableUse;

typedef struct {
    GPtrArray *callees;  /* Function */
    unsigned call_count; /* of calls to it */
    bool is_pointed_to;
    bool is_called_from_afar; /* by an imported function, whose own callers are not all in sight */
    bool is_closed;           /* every call to it is in sight */
    bool is_regular;          /* it has a body that can be executed from top to bottom */
    ModRef *mod_ref;
} FunctionUse;

typedef struct {
    GPtrArray *targets; /* Variable: those from outside that it assigns; NULL until it is needed */
    bool has_exits;
} LoopUse;

/* Which streams the file itself makes read or write its memory. */
typedef enum {
    STREAMS_IN_FILES,
    STREAMS_SOME_IN_MEMORY, /* but not the standard ones, nor those of fopen */
    STREAMS_ANY_IN_MEMORY,
} StreamUse;

typedef struct {
    const Program *program;
    Arena *arena;
    VariableUse *variables;
    FunctionUse *functions;
    bool obeys_directives; /* in questions of liveness */
    bool is_sealed; /* code that is not in sight can neither name this file's variables nor call its functions
                     */
    LoopUse *loops; /* by Loop.index */
    GHashTable *loop_summaries; /* control/loop_summary.c keeps them */
    unsigned states;            /* counts those that were made */
    StreamUse streams;
    bool converts_pointers; /* to pointers of another type, other than fresh ones */
    const Function
        *fenv_user;         /* one that sets the rounding mode or reads the floating-point flags, or NULL */
    GPtrArray *errno_reads; /* Node */
    GHashTable *errno_readers;  /* statement -> what errno_reader_after found */
    GHashTable *pointer_stores; /* Slot -> list of PointerStore; NULL until it is needed */
    GHashTable *array_uses;     /* Slot -> what entry_uses.c found of it; likewise */
    TargetFlows *target_flows;  /* NULL until it is needed */
} Usage;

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

#endif
