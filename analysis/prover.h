/* The static juror: a verdict for each loop of a program. */
#ifndef ANALYSIS_PROVER_H
#define ANALYSIS_PROVER_H

#include "frontend/ast/program.h"

typedef enum { VERDICT_UNKNOWN, VERDICT_PARALLEL, VERDICT_CONDITIONAL, VERDICT_SEQUENTIAL } VerdictKind;

/* A stretch of the source. */
typedef struct {
    const char *text;
    Place place;
    unsigned end;
    bool is_write;
} Excerpt;

typedef struct {
    const char *name;
    long long value;
} Binding;

typedef struct {
    const char *code, *message;
    Excerpt at;
    Excerpt accesses[2]; /* of a dependence, the earlier one first; otherwise without text */
    bool has_counters;
    long long counters[2]; /* in the iterations of those accesses */
    GPtrArray *parameters; /* Binding: the values that the witness needs; may be NULL */
} Reason;

typedef struct {
    VerdictKind kind;
    const char *pragma;     /* of a parallel or conditional loop */
    GPtrArray *assumptions; /* text */
    bool reassociates;      /* the directive reorders floating-point arithmetic */
    Reason reason;          /* of a sequential or unknown loop */
    bool calls_elsewhere;   /* the loop calls a function that another file defines */
    bool is_final;          /* no caller could change it */
} Verdict;

/* One verdict for each of Program.loops, in the program's arena. With `whole_program`, no other file calls
 * this file's functions or touches its globals. With `only_directed`, only those of loops with a directive
 * mean anything. */
const Verdict *prove_loops(const Program *program, bool whole_program, bool only_directed);

const char *verdict_name(VerdictKind kind);

#endif
