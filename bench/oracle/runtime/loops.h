/* What a generated loop is linked with. */
#ifndef ORACLE_LOOPS_H
#define ORACLE_LOOPS_H

#include "hooks.h"
#include "inputs.h"

/* What the prover said of one loop. */
typedef struct {
    Entry *traced;
    Entry *parallel; /* with the suggested directive; NULL for a witness */
    Entry *callee;   /* the function of a witness, which may need other arguments than `traced` gives it */
    const char *clauses; /* the variables of its clauses, each between spaces */
    Needs needs;
    bool needs_iteration; /* it holds only if the loop runs */
    int counters[2];      /* of a witness, or ANY */
    bool writes[2];
    int parameters[3]; /* n, m and k, or ANY */
} Claim;

extern const Claim claims[];
extern const int claim_count;

/* loop_trace.c: called by generated code */
void trace_watch(const char *name, const void *address, size_t size);
void trace_begin(bool is_assumed);
void trace_iteration(int counter);
void trace_end(void);
int traced_rand(void);

/* loop_trace.c: called by the runtime */
typedef struct {
    bool is_reached;
    bool is_excused;     /* an assumption did not hold */
    bool has_conflict;   /* outside the clauses; for a witness, the one that it names */
    bool is_misobserved; /* the shadow memory of `loopjury cc` found a conflict where there is none, or missed
                            one */
} Trace;

/* `slot` lies in the frame that ends at `stack_top`. */
void trace_reset(const Claim *claim, const void *stack_top, unsigned long *slot);
Trace trace_result(void);

#endif
