/* OpenMP directives, taken apart. Section numbers are those of OpenMP 5.0. */
#ifndef FRONTEND_AST_DIRECTIVE_H
#define FRONTEND_AST_DIRECTIVE_H

#include "frontend/ast/program.h"

/* A combined directive has several of these. */
typedef enum {
    OMP_TARGET = 1 << 0,
    OMP_TEAMS = 1 << 1,
    OMP_DISTRIBUTE = 1 << 2,
    OMP_PARALLEL = 1 << 3,
    OMP_MASTER = 1 << 4, /* also masked */
    OMP_FOR = 1 << 5,
    OMP_TASKLOOP = 1 << 6,
    OMP_LOOP = 1 << 7,
    OMP_SIMD = 1 << 8,
    OMP_SECTIONS = 1 << 9,
    OMP_SECTION = 1 << 10,
    OMP_SINGLE = 1 << 11,
    OMP_CRITICAL = 1 << 12,
    OMP_ATOMIC = 1 << 13,
    OMP_ORDERED = 1 << 14,
    OMP_TASK = 1 << 15,
    OMP_TASKGROUP = 1 << 16,
    OMP_TASKWAIT = 1 << 17,
    OMP_BARRIER = 1 << 18,
    OMP_FLUSH = 1 << 19,
    OMP_THREADPRIVATE = 1 << 20,
    OMP_HARMLESS = 1 << 21,    /* it has no bearing on which accesses may meet */
    OMP_UNMODELLED = 1 << 22,  /* also a directive that could not be read */
    OMP_DEVICE_DATA = 1 << 23, /* it changes what is mapped to a device, or how */
    OMP_DOACROSS = 1 << 24,    /* `ordered` with a source or with sinks */
    OMP_SCAN = 1 << 25,
    OMP_CANCEL = 1 << 26,
    OMP_SCOPE = 1 << 27,
    OMP_ANY_LOOP = OMP_DISTRIBUTE | OMP_FOR | OMP_TASKLOOP | OMP_LOOP | OMP_SIMD,
} Construct;

typedef enum {
    SHARING_NONE,
    SHARING_SHARED,
    SHARING_PRIVATE,
    SHARING_FIRSTPRIVATE,
    SHARING_LASTPRIVATE,
    SHARING_LINEAR,
    SHARING_REDUCTION,
    SHARING_COPYIN,
    SHARING_COPYPRIVATE,
} Sharing;

/* The clauses that are asked for by name. */
typedef enum {
    OMPC_OTHER,
    OMPC_ARGUMENT, /* what the directive itself has in parentheses: a critical section's name, or a list */
    OMPC_ACQUIRE,
    OMPC_ACQUIRE_RELEASE, /* also seq_cst */
    OMPC_ALIGNED,
    OMPC_BIND,
    OMPC_CAPTURE,
    OMPC_COLLAPSE,
    OMPC_COMPARE,
    OMPC_DEFAULT,
    OMPC_DEFAULTMAP,
    OMPC_DEPEND,
    OMPC_DEVICE,
    OMPC_DEVICE_ADDRESS, /* is_device_ptr, use_device_ptr and their kin */
    OMPC_DIST_SCHEDULE,
    OMPC_DOACROSS, /* also `depend` on `ordered` */
    OMPC_EXCLUSIVE,
    OMPC_FILTER,
    OMPC_FINAL,
    OMPC_FROM,
    OMPC_GRAINSIZE,
    OMPC_IF,
    OMPC_INCLUSIVE,
    OMPC_IN_REDUCTION,
    OMPC_MAP,
    OMPC_MERGEABLE,
    OMPC_NOGROUP,
    OMPC_NOWAIT,
    OMPC_NUM_TASKS,
    OMPC_NUM_TEAMS,
    OMPC_NUM_THREADS,
    OMPC_ORDER,
    OMPC_ORDERED,
    OMPC_READ,
    OMPC_RELEASE,
    OMPC_SAFELEN,
    OMPC_SCHEDULE,
    OMPC_SIMD,
    OMPC_TARGET_COPY, /* firstprivate(target: list) */
    OMPC_TASK_REDUCTION,
    OMPC_THREADS,
    OMPC_THREAD_LIMIT,
    OMPC_TO,
    OMPC_UNTIED,
    OMPC_WRITE,
} ClauseName;

/* The modifiers and keywords in a clause that are asked for. */
typedef enum {
    MOD_STATIC = 1 << 0,
    MOD_GUIDED = 1 << 1,
    MOD_SIMD = 1 << 2,
    MOD_CONDITIONAL = 1 << 3,
    MOD_NONE = 1 << 4,
    MOD_PRIVATE = 1 << 5,
    MOD_FIRSTPRIVATE = 1 << 6,
    MOD_TO = 1 << 7,
    MOD_FROM = 1 << 8,
    MOD_ALLOC = 1 << 9,
    MOD_UNCONSTRAINED = 1 << 10,
    MOD_TEAMS = 1 << 11,
    MOD_PARALLEL = 1 << 12,
    MOD_TASKLOOP = 1 << 13,
    MOD_OTHER_LEAF = 1 << 14, /* the name of one that makes no threads or lanes */
    MOD_IN = 1 << 15,
    MOD_MUTEX = 1 << 16,
    MOD_IN_SET = 1 << 17,
    MOD_ALL_MEMORY = 1 << 18,
    MOD_SCALAR = 1 << 19, /* this and the next two are the categories of `defaultmap` */
    MOD_AGGREGATE = 1 << 20,
    MOD_POINTER = 1 << 21,
    MOD_INSCAN = 1 << 22,
    MOD_TASK = 1 << 23,
    MOD_ALWAYS = 1 << 24,
    MOD_DELETE = 1 << 25,
} Modifier;

typedef struct {
    ClauseName name;
    Modifier modifiers;
    const char *modifier; /* a reduction's identifier, or the declarations of iterators */
    const char *argument; /* what is within the parentheses, behind any modifiers; or "" */
    Sharing sharing;
    Node *value; /* its expression, chunk size or linear step, if it has one */
    GPtrArray
        *values; /* Node: a sink's vector; or the begin, the end and the step of each iterator; else NULL */
    /* Of a reduction that the user declares: a block that declares omp_orig, omp_out, omp_in and omp_priv,
     * sets the last, and then combines. Else NULL. */
    Node *declared;
} DirectiveClause;

enum { MAX_SECTION_RANK = 4 };

/* An entry in a clause's list. */
typedef struct {
    const DirectiveClause *clause;
    const char *text;
    Node *node;     /* its variable, where the directive names it */
    bool is_member; /* or has too many subscripts */
    unsigned rank;  /* how many subscripts or sections follow the name */
    Node *starts[MAX_SECTION_RANK], *lengths[MAX_SECTION_RANK]; /* a length is NULL for "all the rest" */
    /* Of such a member in `depend`, and of any item with iterators: a block that declares those, and whose
     * last statement but one is the item's first element. Else NULL. */
    Node *locator;
} Item;

struct Directive {
    const char *text;     /* from "omp" on, on one line */
    const char *expanded; /* the same with macros expanded */
    const char *name;     /* such as "parallel for" */
    Place place;
    unsigned end;   /* the offset behind it, if it is a `#pragma` line; else 0 */
    unsigned index; /* in Program.directives */
    Construct constructs;
    bool stands_alone;
    bool is_declarative; /* it may stand outside of functions */
    /* If it is set, this says which part is not modelled. That blocks proofs and witnesses alike. */
    const char *unmodelled;
    const char *caveat;  /* what the reader found against it, which becomes `unmodelled` */
    bool is_unread;      /* only its text and its place count */
    bool is_draft;       /* it is taken apart only to learn which operands it has */
    GPtrArray *operands; /* Operand */
    GPtrArray *mentions; /* Node: the variables in its text that are in no item and no operand */
    GPtrArray *clauses;  /* DirectiveClause */
    GPtrArray *items;    /* Item */
    Function *function;  /* NULL outside of functions */
    Node *statement;     /* what it applies to; an empty statement or the next one, if it stands alone */
    Directive *inner;    /* the next directive on the same statement */
    unsigned collapsed;  /* how many loops it applies to */
    unsigned ordered;    /* how many form its doacross nest, or 0 */
};

/* One that has only its text and its place yet; NULL unless the text of the pragma is OpenMP's. */
Directive *directive_new(Arena *arena, const char *text, Place place);

const DirectiveClause *directive_clause(const Directive *directive, ClauseName name); /* the first, or NULL */
bool directive_has(const Directive *directive, ClauseName name, Modifier modifier);   /* in any such clause */
const char *unmodelled_part(const Directive *directive); /* as a sentence; NULL if all of it is modelled */
const Item *directive_item(const Directive *directive, const Variable *variable, Sharing sharing);
/* One of the loops that it applies to, the outermost being 0; NULL if the nest has no such loop. */
const Node *directive_loop(const Directive *directive, unsigned level);
const Node *associated_loop(const Directive *directive,
                            unsigned level); /* the same, with those of `ordered(n)` */
/* The variable that a loop's first clause sets, or NULL. */
const Variable *loop_counter(const Node *loop);

/* A NodeTest: whether the node has a directive with one of the constructs that `constructs` points to. */
bool node_has_construct(const Node *node, const void *constructs);

#endif
