/* The static juror: a verdict for each loop of a program. */
#ifndef ANALYSIS_PROVER_H
#define ANALYSIS_PROVER_H

#include "frontend/ast/program.h"

typedef enum { VERDICT_UNKNOWN, VERDICT_PARALLEL, VERDICT_CONDITIONAL, VERDICT_SEQUENTIAL } VerdictKind;

typedef enum {
    REASON_NONE,
    /* Why a loop is sequential. */
    REASON_FLOW_DEPENDENCE,
    REASON_ANTI_DEPENDENCE,
    REASON_OUTPUT_DEPENDENCE,
    REASON_INPUT_OUTPUT,
    REASON_HIDDEN_STATE,
    REASON_NOT_CANONICAL,
    REASON_EARLY_EXIT,
    REASON_COUNTER_CHANGES,
    REASON_BOUND_CHANGES,
    /* What stopped a proof. */
    REASON_MAY_DEPEND,
    REASON_INDEX_ARRAY,
    REASON_MAY_INPUT_OUTPUT,
    REASON_MAY_HIDDEN_STATE,
    REASON_MAY_STOP,
    REASON_CLOCK,
    REASON_UNKNOWN_CALL,
    REASON_INDIRECT_CALL,
    REASON_COMPLEX_CALL,
    REASON_UNKNOWN_POINTER,
    REASON_LAST_VALUE,
    REASON_UNCLEAR_REDUCTION,
    REASON_LINEAR_STEP,
    REASON_TOO_LARGE,
    REASON_TRIP_COUNT,
    REASON_BOUND_MAY_CHANGE,
    REASON_SHARED_COUNTER,
    REASON_VOLATILE,
    REASON_THREAD_LOCAL,
    REASON_IRREGULAR_JUMP,
    REASON_UNSUPPORTED,
    REASON_COMPILE_ERROR,
    REASON_FRAGMENT,
    REASON_BUDGET,
    REASON_PROLOGUE,    /* what a directive computes before the loop goes wrong; also why one is sequential */
    REASON_UNSPELLABLE, /* a compiler would not take the directive */
    /* What stopped the proof of a directive. */
    REASON_MAY_BE_UNSET,
    REASON_MAY_CARRY,
    REASON_MISSED_COPY,
    REASON_TASK,
    REASON_WAITING_LOOP,
    REASON_TANGLED_LOCKS,
    REASON_UNMODELLED_CONSTRUCT,
    REASON_MAPPING,
    REASON_RACING_REGION, /* the region around the loop races elsewhere */
    REASON_COUNT
} ReasonCode;

/* A fact about data that a user can check. Each kind is shown with what its subject is. */
typedef enum {
    ASSUME_NO_OVERLAP,         /* a pointer, which lies apart from all `others` */
    ASSUME_ROWS_APART,         /* the pointers of a table */
    ASSUME_CONDITION,          /* a condition on parameters */
    ASSUME_RISING_ENTRIES,     /* an array */
    ASSUME_INCREASING_ENTRIES, /* an array */
    ASSUME_ROOM_FOR_CURSOR,    /* the width of a segment, for the cursor that is the one of `others` */
    ASSUME_ROOM_FOR_LENGTH,    /* the same for a length */
    ASSUME_BOUNDED_ENTRIES,    /* entries or values, whose range is the one of `others` */
    ASSUME_DISTINCT_ENTRIES,   /* entries or values */
    ASSUME_TARGETS,            /* a pointer, which leads to one of the functions in `others` */
    ASSUME_NO_WRAP,            /* */
    ASSUME_LOOP_RUNS,          /* its counter, which may be read afterwards */
    ASSUME_LOOP_ASSERTS_HOLD,  /* */
    ASSUME_ALLOCATIONS_WORK,   /* */
    ASSUME_ELEMENT_EXISTS,     /* the element that a reduction names */
    ASSUME_SECTION_FITS,       /* the array section that a reduction names */
    ASSUME_STEP_READABLE,      /* a linear step */
    /* Only of directives: */
    ASSUME_ASSERTS_HOLD,        /* */
    ASSUME_NO_EXIT,             /* */
    ASSUME_ANY_OUTPUT_ORDER,    /* */
    ASSUME_ANY_ORDER,           /* an access */
    ASSUME_ANY_LAST_ITERATION,  /* a variable */
    ASSUME_FIRST_VALUE_UNUSED,  /* a variable */
    ASSUME_LAST_VALUE_UNUSED,   /* a variable */
    ASSUME_PARTIALS_COMBINED,   /* a variable */
    ASSUME_WITHIN_SECTION,      /* an array section */
    ASSUME_SAME_SCHEDULE,       /* */
    ASSUME_SAME_ARGUMENTS,      /* a function */
    ASSUME_DEVICE_VALUE_UNUSED, /* a mapped item */
    ASSUME_ON_DEVICE,           /* an access */
    ASSUME_ANY_THREAD,          /* an access */
    ASSUME_ANY_BUFFER,          /* an access */
    ASSUME_RESTORED,            /* a thread's buffer */
    ASSUME_SAME_IN_THREADS,     /* a threadprivate variable */
    ASSUME_HOST_VALUE_UNUSED,   /* a mapped item */
    ASSUME_ANY_CANCELLED,       /* */
    ASSUME_CALLERS_WAIT,        /* a function */
    ASSUME_TREE,                /* a pointer */
    ASSUME_SAME_MAPPINGS,       /* a function */
    ASSUME_COUNT
} AssumptionKind;

typedef struct {
    AssumptionKind kind;
    const char *subject; /* in the user's own names; NULL if the kind has none */
    GPtrArray *others;   /* text; or NULL */
    bool is_plural;      /* the subject is many pointers */
} Assumption;

/* A stretch of the source. */
typedef struct {
    const char *text;
    Place place;
    unsigned end;
    bool is_write;
    /* Excerpt: where it leads into another file, the further calls and last the place itself; else NULL */
    GPtrArray *trail;
    const Directive *task;    /* of an access in a race: the innermost explicit task around it; or NULL */
    const Function *function; /* that holds a step of a trail; may be NULL */
} Excerpt;

typedef struct {
    const char *name;
    long long value;
} Binding;

typedef struct {
    ReasonCode code;
    const char *message;
    Excerpt at;
    Excerpt accesses[2]; /* of a dependence, the earlier one first; otherwise without text */
    bool is_contrary;    /* the code in sight speaks against what would have been assumed */
    bool has_counters;
    long long counters[2];  /* in the iterations of those accesses */
    GPtrArray *parameters;  /* Binding: the values that the witness needs; may be NULL */
    const Function *callee; /* of a doubt about a call; may be NULL */
    const Node *subject;    /* that call, or the index array of a doubt about one; may be NULL */
} Reason;

typedef struct {
    VerdictKind kind;
    const char *pragma;     /* of a parallel or conditional loop */
    GPtrArray *assumptions; /* Assumption */
    bool reassociates;      /* the directive reorders floating-point arithmetic */
    Reason reason;          /* of a sequential or unknown loop */
    bool calls_elsewhere;   /* the loop calls a function that another file defines */
    bool is_final;          /* no caller could change it */
    bool asks_callers;      /* it rests on something that a call in sight may contradict */
    bool rests_on_types;    /* they keep accesses apart, but a caller may convert its pointers */
    GPtrArray *operands;    /* Node: what its clauses are assumed able to read; or NULL */
} Verdict;

/* One verdict for each of Program.loops, in the program's arena. With `whole_program`, no other file calls
 * this file's functions or touches its globals. With `only_directed`, only those of loops with a directive
 * mean anything. */
const Verdict *prove_loops(const Program *program, bool whole_program, bool only_directed);

const char *verdict_name(VerdictKind kind);

#endif
