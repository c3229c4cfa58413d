/* What the state holds of explicit tasks, and of the data that lie on the device. */
#ifndef ANALYSIS_MEMORY_TASK_STATE_H
#define ANALYSIS_MEMORY_TASK_STATE_H

#include "analysis/memory/types.h"
#include "analysis/term/term.h"
#include "frontend/ast/directive.h"

/* An item of `depend`, as the task's generation evaluates it. */
typedef struct {
    Modifier type;        /* MOD_IN, MOD_MUTEX, MOD_IN_SET or MOD_ALL_MEMORY; 0 for out and inout */
    Term *address;        /* of its first byte; NULL if that is not known */
    GPtrArray *iterators; /* Term: the counters that the address ranges over, */
    Term *range;          /* where this holds */
} TaskDependence;

/* One execution of a construct that generates a task, or for `taskloop` several. */
struct Task {
    const Scope *scope;
    const struct Event *birth; /* NULL if it left none */
    GPtrArray *dependences;    /* TaskDependence */
    Term *is_undeferred, *is_final;
    unsigned end;       /* the order of the first event behind it */
    bool is_descendant; /* it stands for what a recursive call leaves running, which no `taskwait` reaches */
};

/* Bytes that a directive maps or moves. */
struct Section {
    const Directive *directive;
    const Item *item; /* NULL if it is mapped implicitly */
    const Node *name;
    Term *address, *bytes;
    Modifier moves;            /* with MOD_ALWAYS and MOD_DELETE */
    Term *was_present;         /* before the directive, */
    const Section *allocation; /* and then within this one; or NULL */
};

typedef enum { TRANSFER_ALLOCATE, TRANSFER_REUSE, TRANSFER_TO, TRANSFER_FROM, TRANSFER_MISS } TransferKind;

typedef struct {
    TransferKind kind;
    const Section *section;
    bool is_whole; /* all that the device has of the object */
} Transfer;

#endif
