/* The static juror on directives as they are written. */
#ifndef ANALYSIS_DIRECTIVES_H
#define ANALYSIS_DIRECTIVES_H

#include "analysis/prover.h"
#include "frontend/ast/directive.h"

/* From best to worst. */
typedef enum { DIRECTIVE_SAFE, DIRECTIVE_CONDITIONAL, DIRECTIVE_UNPROVEN, DIRECTIVE_RACE } DirectiveStatus;

typedef enum {
    RACE_NONE,
    RACE_LOOP_CARRIED_DEPENDENCE,
    RACE_SIMD_DEPENDENCE,
    RACE_MISSING_PRIVATE,
    RACE_MISSING_REDUCTION,
    RACE_MISSING_LINEAR,
    RACE_UNINITIALISED_PRIVATE,
    RACE_CARRIED_PRIVATE,
    RACE_LOST_LAST_VALUE,
    RACE_WRONG_REDUCTION,
    RACE_WRONG_LINEAR_STEP,
    RACE_ORDER_DEPENDENCE,
    RACE_INEFFECTIVE_LOCK,
    RACE_MISSING_BARRIER,
    RACE_DATA_RACE,
    RACE_TASK_RACE,
    RACE_UNSAFE_CALL,
    RACE_LOOP_FORM,
    RACE_SLICE_OVERFLOW,
    RACE_STALE_MAPPING,
    RACE_COUNT
} RaceKind;

/* Clauses, or a whole directive, that are proved to cure a flaw. Clauses replace what their kind says of the
 * variable. */
typedef struct {
    const char *variable;
    const char *clauses; /* NULL if there is no repair */
    bool replaces;       /* a clause names the variable now */
} Repair;

/* An unprotected write that iterations or threads may share, though no witness shows it. */
typedef struct {
    const char *variable, *message;
    const void *subject;   /* as a flaw's */
    Excerpt accesses[2];   /* the one that it may meet, and the write */
    bool is_element;       /* of an array, and no fixed place */
    bool stores_one_value; /* as a flaw's */
} Suspect;

/* One thing that keeps a directive from being safe. */
typedef struct {
    DirectiveStatus status;
    RaceKind rule;                /* of a race */
    Reason reason;                /* of a race or a doubt */
    const Assumption *assumption; /* of a conditional one */
    const void *subject;          /* the same for flaws that have one cause */
    Repair repair;
    const Directive *repaired;   /* if the repair is for another directive than the flaw's own */
    const Node *repaired_before; /* if it is a directive of its own, before this statement */
    bool stores_one_value;       /* of a race: all that meets is stores of one and the same value */
    GPtrArray *suspects;         /* Suspect: of a doubt; or NULL */
    GPtrArray *loops;            /* Directive: within a region, the loops whose accesses it concerns */
    bool spreads;                /* nothing that is proved of the region's other loops holds without it, */
    GPtrArray *spared;           /* Directive: but for these; or NULL */
} Flaw;

typedef struct {
    DirectiveStatus status;   /* for a loop, with what the regions around it do to it */
    GPtrArray *flaws;         /* Flaw: its own */
    GPtrArray *inherited;     /* Flaw: those of the regions around a loop that keep it from being proved, and
                                 the assumptions of those that are not proved themselves */
    GPtrArray *members;       /* Directive: the loops that it shares out among its threads */
    GPtrArray *guards;        /* Directive: each `critical`, `atomic` and `ordered` that it was seen to run */
    bool is_judged;           /* false for what claims nothing by itself, such as `critical` */
    bool speaks_for_function; /* it answers for all that a caller's team does in its function */
    bool asks_callers;        /* it rests on something that a call in sight may contradict */
    bool runs_in_place; /* pointers are assumed apart, yet it is proved at a call that passes one twice */
} DirectiveResult;

/* One result for each of Program.directives, in the program's arena. */
const DirectiveResult *check_directives(const Program *program, bool whole_program);
/* Why no result speaks of it, though it may cause a race; NULL if one does, or none has to. */
const char *why_unjudged(const Directive *directive);
/* Whether it is synchronisation that no region or loop of its own function holds. */
bool is_stray_guard(const Directive *directive);
const char *status_name(DirectiveStatus status);

#endif
