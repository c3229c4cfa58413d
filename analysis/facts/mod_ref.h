/* What a call may do, for the calls whose bodies are not executed in place. */
#ifndef ANALYSIS_FACTS_MOD_REF_H
#define ANALYSIS_FACTS_MOD_REF_H

#include "analysis/facts/usage.h"

enum { MAX_AREA_LOADS = 3, ANY_OFFSET = -1 };

typedef enum {
    AREA_ANYWHERE, /* wherever a pointer may lead */
    AREA_FRESH,    /* all that the call allocates */
    AREA_NUMBER,   /* no memory: an integer of unknown origin, which could hold an address */
    AREA_ARGUMENT,
    AREA_VARIABLE,
} AreaKind;

/* An object in terms of the call: that of an argument or a variable, or the one that is reached from there
 * by following pointers, as they are when the call begins. */
typedef struct {
    AreaKind kind;
    unsigned argument; /* the number of parameters stands for all arguments behind them */
    const Variable *variable;
    unsigned load_count;
    int64_t offsets[MAX_AREA_LOADS];   /* at which each pointer lies */
    const Node *loads[MAX_AREA_LOADS]; /* an expression that reads it */
} Area;

typedef struct {
    Area area;
    int64_t offset;   /* in bytes from where the pointer leads, or ANY_OFFSET */
    const Type *type; /* a scalar; NULL for any bytes */
    const Node *node; /* one that makes such an access */
    bool is_write;
} Effect;

/* All that a call that returns may have done, with the calls that it makes in turn. */
struct ModRef {
    GPtrArray *reads, *writes;     /* Variable, none of them local */
    GPtrArray *effects;            /* Effect: what it does through pointers */
    GPtrArray *kept;               /* Area: it may store pointers to these where they outlive it */
    GPtrArray *results;            /* Area: its result may point into these */
    const Node *output;            /* a library call by which it writes to a stream, or NULL */
    const Node *stop;              /* a call by which it may end the program, or NULL */
    const Node *exception;         /* a `throw` that it may reach, or NULL */
    const Node *assertion;         /* likewise, by a failed `assert` */
    const Function *unseen;        /* one that it calls and that has no body, or NULL */
    unsigned weight;               /* its nodes and those of its callees, without recursion */
    const struct Extents *extents; /* as usage_extents found them, */
    bool knows_extents;            /* if it has looked */
    bool never_returns;
    bool has_effects;              /* input, hidden state, volatile or thread-local data */
    bool sets_errno, uses_streams; /* the latter other than the standard ones */
    bool has_directives;
    bool is_opaque;       /* it runs code that is not in sight */
    bool calls_elsewhere; /* among that, a function that another file defines */
};

const ModRef *usage_mod_ref(Usage *usage, const Function *function);
/* Whether its body is in sight, and is the one that runs. */
bool body_is_known(const Function *function);
bool returns_fresh_memory(const ModRef *mod_ref);                   /* or a null pointer */
bool is_allocator(const Function *function, const ModRef *mod_ref); /* of untyped memory, as malloc is */
/* Whether its result depends on its arguments' values alone, and it does nothing else. */
bool is_self_contained(const ModRef *mod_ref);
/* The call with which each way through the statement ends the program, or NULL. */
const Node *ending_call(Usage *usage, const Node *statement);
/* Whether the code calls, itself or through others, a function of another file than this or the C library. */
bool calls_elsewhere(Usage *usage, const Node *root);
/* Whether the caller is the function, or leads to it by direct calls. */
bool calls_by_name(const Usage *usage, const Function *caller, const Function *function);

#endif
