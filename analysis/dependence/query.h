/* The question about one loop, asked of the events of one iteration. A second iteration is a copy of the
 * first. */
#ifndef ANALYSIS_DEPENDENCE_QUERY_H
#define ANALYSIS_DEPENDENCE_QUERY_H

#include "analysis/memory/state.h"
#include "analysis/prover.h"

/* A proof rests on all that may happen, and a witness only on what surely does. */
typedef enum { OVER, UNDER } Approximation;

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

/* What a proof consists of. Each is passed at the very end of the code that checks it. */
typedef enum {
    CHECK_FORM,
    CHECK_OBSTACLES,
    CHECK_HEADER,
    CHECK_TRIP_COUNT,
    CHECK_OVERLAPS,
    CHECK_GROUPS,
    CHECK_SPELLING,
    CHECK_COUNT
} Check;

typedef struct {
    State *state;
    Terms *terms;
    const Node *loop;        /* or a parallel region, whose iterations are its threads */
    const Variable *counter; /* NULL for a region */
    Target target;
    const Iteration *iteration;
    GPtrArray *groups;     /* Group */
    GPtrArray *clauses;    /* Clause */
    GHashTable *names;     /* Term -> C that gives this value just before the loop */
    GPtrArray *named;      /* those terms, in the order in which the loop reads them */
    GHashTable *settled;   /* what is asked more than once, each by the address of what it is about: stable
                              bases, conflicts that cannot be, bounds that hold, cursors, indexes of events */
    int64_t copied_bytes;  /* that the private copies take */
    const char *objection; /* why the latest conflicts were not assumed away, or NULL */
    bool is_one_iteration; /* both accesses of a pair are in the same, so the second is no copy */
    bool seeks_witness;    /* a proof is out of reach */
    bool has_witness;      /* from other arguments, so only a proof would be news */
    unsigned passed;       /* a bit for each Check */
    Verdict verdict;       /* until it is concluded, parallel only says that nothing is held against it */
} LoopQuery;

typedef void QueryWork(LoopQuery *query, void *data);

/* Makes the node the state's target while the work is done, with an allowance of its own. */
void run_query(State *state, const Node *node, QueryWork *work, void *data);
void limit_work(const LoopQuery *query, bool is_open);
const Function *first_function(const LoopQuery *query); /* where execution began */
/* Whether that function may be called under a weak name, so that its arguments are in sight but unknown. */
bool has_unfollowed_calls(const LoopQuery *query);
Term *second(const LoopQuery *query, Term *term);
/* Whether `core` cannot hold together with `side` and what is known before the loop. */
bool is_impossible(const LoopQuery *query, Term *core, Term *side);
Term *relevant_part(const LoopQuery *query, Term *core, Term *side);
bool is_loop_data(const Term *term, const void *query); /* a TermTest: it varies, and is no counter */
bool may_not_run(const LoopQuery *query);               /* the loop may have no iteration */
bool is_varying_entry(const Term *term,
                      const void *query); /* a TermTest: an integer that the loop reads from an array */

#endif
