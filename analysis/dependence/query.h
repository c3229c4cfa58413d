/* The judging of one loop, from the events of one iteration. A second iteration is a copy of the first. */
#ifndef ANALYSIS_DEPENDENCE_QUERY_H
#define ANALYSIS_DEPENDENCE_QUERY_H

#include "analysis/clauses/reduction_operator.h"
#include "analysis/prover.h"
#include "analysis/solver/fourier_motzkin.h"

typedef struct {
    const Event *event;
    Term *offset; /* from its base */
    int64_t unit; /* the divisor of the offset's factors; -1 if a number in it is huge */
    Term *guard;  /* less what holds before the loop */
    Term *bounds; /* its subscripts lie within their arrays */
    Term *slice;  /* accesses with the same one keep to a part of the array for each iteration; may be NULL */
    bool is_write;
    bool is_in_bounds; /* no subscript is known to leave its array */
    bool is_repeat;    /* an earlier access differs from it only in its place in the iteration */
} Access;

/* The accesses through one pointer, or through the pointers of one table. */
typedef struct {
    Term *base;
    Object *object;
    GPtrArray *accesses; /* Access, in order */
    bool is_written;
    bool has_rows;    /* its bases differ, and are read from one table */
    bool is_unstable; /* the loop computes its base in a way that is not understood */
} Group;

typedef enum {
    CLAUSE_PRIVATE,
    CLAUSE_FIRSTPRIVATE,
    CLAUSE_LASTPRIVATE,
    CLAUSE_LINEAR,
    CLAUSE_REDUCTION
} ClauseKind;

typedef struct {
    ClauseKind kind;
    const char *item;
    const char *detail; /* a reduction's operator, or a linear step */
} Clause;

typedef struct {
    Machine *machine;
    Terms *terms;
    const Node *loop;        /* or a parallel region, whose iterations are its threads */
    const Variable *counter; /* NULL for a region */
    Target target;
    const Run *run;
    GPtrArray *groups;  /* Group */
    GPtrArray *clauses; /* Clause */
    GHashTable *names;  /* Term -> C that gives this value just before the loop */
    GPtrArray *named;   /* those terms, in the order in which the loop reads them */
    GHashTable
        *settled; /* stable bases, and conflicts that cannot be; and bound -> a Run that does not break it */
    Verdict verdict; /* parallel until something is held against it */
} Trial;

/* Which of two iterations comes first. */
typedef enum { ORDER_FORWARD, ORDER_BACKWARD } Order;

/* One access in an iteration, and one in its copy. */
typedef struct {
    const Access *first, *second;
    Order order;
    Term *also; /* a further condition on the first */
} Pair;

typedef struct {
    unsigned kind, first, second;
} PairCursor;

/* judge.c */
/* The machine stands just before the loop's first test. `irregular` is a jump that keeps it from being run.
 */
Verdict judge_loop(Machine *machine, const Node *loop, const Node *irregular);

typedef void TrialWork(Trial *trial, void *data);
/* Makes the node the machine's target while the work is done, with an allowance of its own. */
void hold_trial(Machine *machine, const Node *node, TrialWork *work, void *data);
void limit_work(const Trial *trial, bool is_open);
void doubt_budget(Trial *trial);
void doubt_dependence(Trial *trial, const Group *group, const Pair *pair);

/* verdict.c */
const char *trial_text(const Trial *trial, const Node *node); /* for a message */
const char *trial_code(const Trial *trial, const Node *node); /* for a clause or a condition */
const char *trial_printf(const Trial *trial, const char *format, ...) G_GNUC_PRINTF(2, 3);
Excerpt trial_excerpt(const Trial *trial, const Node *node, bool is_write);
Excerpt access_excerpt(const Trial *trial, const Event *event);
void trial_refute(Trial *trial, const Node *node, ReasonCode code, const char *message);
void trial_doubt(Trial *trial, const Node *node, ReasonCode code, const char *message);
bool assumptions_are_equal(const Assumption *a, const Assumption *b);
void add_assumption(GPtrArray *assumptions, const Assumption *assumption); /* unless an equal one is there */
void trial_assume_that(Trial *trial, Assumption assumption);
void trial_assume(Trial *trial, AssumptionKind kind, const char *subject);
void trial_add_clause(Trial *trial, ClauseKind kind, const char *item, const char *detail);
const char *spell_clauses(const Trial *trial);
void trial_conclude(Trial *trial);

/* canonical.c */
bool check_form(Trial *trial);
void check_header(Trial *trial);

/* group.c */
void gather_groups(Trial *trial);
const Access *first_access(const Group *group, bool is_write); /* NULL if there is none */
bool is_iteration_local(const Trial *trial, const Term *base);
bool is_written_in_loop(const Trial *trial, const Location *at, unsigned before);
/* The variable, if a clause that names it would reach all the group's accesses and nothing else would notice.
 */
const Variable *clause_variable(const Trial *trial, const Group *group);

/* overlap.c */
void check_overlaps(Trial *trial);

/* dependence.c */
Term *second(const Trial *trial, Term *term);
/* Whether `core` cannot hold together with `side` and what is known before the loop. */
bool is_impossible(const Trial *trial, Term *core, Term *side);
Term *relevant_part(const Trial *trial, Term *core, Term *side);
bool is_loop_data(const Term *term, const void *trial); /* a TermTest: it varies, and is no counter */
bool may_not_run(const Trial *trial);                   /* the loop may have no iteration */
Term *pair_order(const Trial *trial, const Pair *pair);
Term *pair_guards(const Trial *trial, const Pair *pair);
Term *pair_same_base(const Trial *trial, const Pair *pair);
Term *access_slice(const Trial *trial, const Access *access);
Term *pair_distance(const Trial *trial, const Pair *pair);
/* Conditions, one of which holds wherever the two touch one byte. It stops after `limit` of them. */
GPtrArray *conflict_cases(const Trial *trial, const Pair *pair, bool ignores_wraps, unsigned limit);
bool may_conflict(const Trial *trial, const Pair *pair, bool ignores_wraps);
/* Goes through the pairs of a group that have a write, flow dependences first. `at` begins as all 0. */
bool next_pair(const Trial *trial, const Group *group, bool skips_repeats, PairCursor *at, Pair *pair);
/* The pairs of a group that may conflict: flow dependences first, and at most `limit`. */
GArray *find_conflicts(const Trial *trial, const Group *group, unsigned limit);

/* equation.c */
/* That bytes at this distance overlap. */
Term *bytes_overlap(Terms *terms, Term *distance, int64_t first_size, int64_t second_size);
/* Affine conditions, one of which holds wherever `overlap` does. NULL if there is no such `choice` of a way.
 */
GPtrArray *affine_cases(const Trial *trial, Term *overlap, unsigned choice);
Term *product_bounds(const Trial *trial, Term *condition);

/* partition.c: what follows for the bounds of slices, such as `t * size`, from the two iterations being
 * different */
Term *slice_facts(const Trial *trial, const Pair *pair, Term *guards);
/* table.c */
/* The pairs of indices that solve an equation between two tables, or NULL if it is none. If they are too
 * many, the last case is the equation itself. */
GPtrArray *table_cases(const Trial *trial, Term *overlap);

/* cover.c */
/* That no earlier write of the same iteration set the bytes. With `is_proof` it errs towards true, else
 * false. */
Term *is_uncovered(const Trial *trial, const Group *group, const Access *read, bool is_proof);

/* privatize.c */
/* Adds the pairs in which a read may get what another iteration wrote. True if one may get the first value.
 */
bool find_flows(const Trial *trial, const Group *group, GArray *flows);
/* A write that the last iteration may not repeat. If there is none, `has_condition` tells whether the loop
 * may set nothing. */
const Access *write_that_may_be_last(const Trial *trial, const Group *group, bool *has_condition);
/* What stands in the way comes back too: pairs that carry a value, or a write whose value may be the last. */
Answer try_private(Trial *trial, const Group *group, GArray **flows, const Access **last);
enum { MAX_COPY_BYTES = 1 << 20 };
bool is_small(const Variable *variable);
void doubt_size(Trial *trial, const Variable *variable);

/* reduction.c */
/* Whether the loop only combines the group's elements with other values, by one operator. */
Answer find_reduction(const Trial *trial, const Group *group, Reduction *reduction);
const char *reduction_name(Reduction reduction);
Answer try_reduction(Trial *trial, const Group *group);

/* section.c: an array section that holds just the group's elements, or NULL */
const char *element_section(Trial *trial, const Group *group);
const char *range_section(Trial *trial, const Group *group);
/* Whether any section is conceivable: one must begin with a plain identifier (2.19.5.1), not with
 * `s->values`. */
bool has_base_variable(const Trial *trial, const Group *group);

/* linear.c */
bool is_only_counted(const Group *group);
bool try_linear(Trial *trial, const Group *group);

/* names.c */
/* A NodeTest: whether the node may mean something else just before the loop than in it. */
bool varies_in_loop(const Node *node, const void *loop);
void gather_names(Trial *trial);
const char *term_text(const Trial *trial, Term *term); /* NULL if C has no name for a part of it */
/* condition.c */
bool try_conditions(Trial *trial, const GArray *pairs);
bool try_without_wraps(Trial *trial, const GArray *pairs);

/* segments.c */
bool is_varying_entry(const Term *term,
                      const void *trial); /* a TermTest: an integer that the loop reads from an array */
bool try_rising_bounds(Trial *trial, const GArray *pairs);

/* certain.c */
/* A condition on inputs and counters under which `condition` really holds, or NULL. */
Term *certainly(const Trial *trial, Term *condition);
bool is_input(const Trial *trial, const Term *atom);

/* witness.c */
bool try_witness(Trial *trial, const Group *group, const Pair *pair);
/* Whether some input makes the condition hold in one iteration. */
bool really_happens(const Trial *trial, Term *condition);

/* story.c */
void tell_dependence(Trial *trial, const Group *group, const Pair *pair, GHashTable *values);
Term *with_values(Terms *terms, Term *term, GHashTable *values);

#endif
