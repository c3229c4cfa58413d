/* The question about one directive. A loop's is whether two of its iterations can meet, and whether its
 * clauses keep the sequential result. A region's is whether two threads can meet anywhere else. */
#ifndef ANALYSIS_RACES_QUERY_H
#define ANALYSIS_RACES_QUERY_H

#include "analysis/dependence/dependence.h"
#include "analysis/dependence/verdict.h"
#include "analysis/directives.h"

#define GUARDS (OMP_CRITICAL | OMP_ATOMIC | OMP_ORDERED)

/* How many loops deep the second run of code goes that was too large for the first. */
enum { SHALLOW_DEPTH = 3 };

typedef struct {
    LoopQuery *query;
    DirectiveResult *result;
    const Directive *directive;
    const Scope *scope;              /* of a loop */
    const Team *team;                /* that is judged, or that shares the loop; NULL for `simd` */
    const struct Doacross *doacross; /* of a loop with sinks */
    const GPtrArray *signals;        /* of a region */
    bool is_outermost;               /* of the loops that `collapse` joins */
    bool has_obstacles;
    bool is_obscured;  /* something that is not modelled may order any two accesses */
    bool keeps_order;  /* no, it is only a bound that unseen code could change, or loops that were left out */
    bool is_too_large; /* to run */
    unsigned checked;  /* how many of the result's flaws were found before the fuel ran out */
} RaceQuery;

DirectiveResult result_new(const Program *program);
void result_add(DirectiveResult *result, Flaw *flaw);
void result_merge(DirectiveResult *all, const DirectiveResult *one); /* which is then judged */
void result_assume(const Program *program, DirectiveResult *result, AssumptionKind kind, const char *subject);
bool flaw_reaches(const Flaw *flaw, const Directive *loop); /* one of its region's, by spreading */
/* Turns what the query has just refuted or doubted into a flaw, and goes on. NULL if there is nothing. */
Flaw *take_flaw(RaceQuery *race, RaceKind rule, const void *subject);
Flaw *record_race(RaceQuery *race, RaceKind rule, const Event *event, const char *message);
Flaw *record_doubt(RaceQuery *race, ReasonCode code, const Event *event, const char *message);
void check_obstacles(RaceQuery *race);
/* Checks each group. Once a proof is out of reach, only races are looked for. */
void check_groups(RaceQuery *race, void (*check)(RaceQuery *race, const Group *group));
/* For code that was too large to run, and has now run with its deeper loops cut off. */
void check_shallow_code(RaceQuery *race, void (*check)(RaceQuery *race, const Group *group));
void close_race_query(RaceQuery *race);
const void *group_subject(const Group *group);
bool is_within(const Event *event, Construct construct, const Scope *outermost);
void note_loops(const RaceQuery *race, Flaw *flaw, const Event *event); /* the one that holds the event */

#endif
