/* The trial of one directive. A loop's hearing asks whether two of its iterations can meet, and whether its
 * clauses keep the sequential result. A region's asks whether two threads can meet anywhere else. */
#ifndef ANALYSIS_RACES_QUERY_H
#define ANALYSIS_RACES_QUERY_H

#include "analysis/dependence/query.h"
#include "analysis/directives.h"
#include "analysis/threads/team.h"

typedef struct {
    Trial *trial;
    Judgement *judgement;
    const Directive *directive;
    const Scope *scope; /* of a loop */
    const Team *team;   /* that is judged, or that shares the loop; NULL for `simd` */
    bool is_outermost;  /* of the loops that `collapse` joins */
    bool has_obstacles;
    bool is_obscured; /* something that is not modelled may order any two accesses */
} Hearing;

/* hearing.c */
Judgement judgement_new(const Program *program);
void judgement_add(Judgement *judgement, Flaw *flaw);
/* Turns what the trial has just refuted or doubted into a flaw, and goes on. NULL if there is nothing. */
Flaw *take_flaw(Hearing *hearing, RaceKind rule, const void *subject);
Flaw *record_race(Hearing *hearing, RaceKind rule, const Event *event, const char *message);
Flaw *record_doubt(Hearing *hearing, ReasonCode code, const Event *event, const char *message);
void hear_obstacles(Hearing *hearing);

/* Hears each group. Once a proof is out of reach, only races are looked for. */
void hear_groups(Hearing *hearing, void (*hear)(Hearing *hearing, const Group *group));
void close_hearing(Hearing *hearing);
const void *group_subject(const Group *group);
bool is_within(const Event *event, Construct construct, const Scope *outermost);

/* rivalry.c. A condition for a proof errs towards "they can meet", and one for a witness the other way. */
typedef Term *Rivalry(const Hearing *hearing, const Pair *pair, bool is_proof);
/* The pairs of the group that may conflict under that condition, which they keep as their `also`. */
GArray *find_rivals(const Hearing *hearing, const Group *group, Rivalry *rivalry);
bool are_all_rivals(const GArray *pairs); /* or only the first few */
/* Refutes the trial with the first of the pairs that has a witness, and returns that pair. */
const Pair *find_witness(Hearing *hearing, const Group *group, const GArray *pairs, Rivalry *rivalry);
/* The same for pairs from `find_flows`: the read must get the other iteration's value. */
bool find_flow_witness(Hearing *hearing, const Group *group, const GArray *flows, Rivalry *rivalry);
/* That the iteration has not set what it reads, unless that takes particular parameters, such as an empty
 * inner loop. */
Term *is_surely_uncovered(const Trial *trial, const Group *group, const Access *read);
Term *exclude_each_other(const Hearing *hearing, const Pair *pair, bool is_proof);
bool holds_lock(const Hearing *hearing, const Event *event);
bool may_be_synchronised(const Hearing *hearing, const Event *first, const Event *other);
bool spans_teams(const Hearing *hearing);
const char *lock_advice(const Hearing *hearing,
                        const Pair *pair); /* why its locks fail, or NULL if it has none */
bool hear_streams(Hearing *hearing, const Group *group, const GArray *pairs); /* false if it is no stream */

/* plausible.c */
Term *is_plausible(const Hearing *hearing, const Pair *pair); /* a further condition on a witness */
bool rests_on_parameters(const Trial *trial, Term *condition);

/* schedule.c: whether two iterations of a loop run side by side */
Term *has_several_threads(const Hearing *hearing, bool is_proof);
Term *in_different_chunks(const Hearing *hearing, bool is_proof);
bool depends_on_thread(const Hearing *hearing, const Pair *pair);
Term *on_different_threads(const Hearing *hearing, const Pair *pair, bool is_proof);
Term *in_different_lanes(const Hearing *hearing, const Pair *pair, bool is_proof);
bool is_ordered(const Hearing *hearing, const Pair *pair, bool is_proof);
Term *iteration_number(Terms *terms, const Run *run); /* from 0; NULL if it is not known */

/* loop.c: the machine stands just before the loop's first test */
void judge_shared_loop(Machine *machine, const Node *loop, const Scope *scope, Judgement *judgement);

/* order.c: accesses that never race, but whose order the schedule chooses */
bool updates_commute(const Trial *trial, const Group *group, const GArray *pairs);
void assume_any_order(Trial *trial, const GArray *pairs);
void hear_order(Hearing *hearing, const Group *group);

/* sharing.c */
void hear_copy(Hearing *hearing, const Group *group);
/* Whether no read of a private copy can come before it is set. */
bool hear_first_value(Hearing *hearing, const Group *group);
void hear_last_value(Hearing *hearing, const Object *copy, const Group *group);

/* partial.c: `region` is NULL for an orphaned loop */
void hear_partial_results(Hearing *hearing, const Group *group, Reduction reduction, const Node *region);

/* combining.c */
void hear_reduction(Hearing *hearing, const Group *group);
void hear_linear(Hearing *hearing, const Group *group);

/* repair.c: the rule that fits the repair, if there is one */
RaceKind find_repair(Hearing *hearing, const Group *group, Flaw *flaw);

Repair repair_with(const Hearing *hearing, const Variable *variable, const char *clauses);

/* region.c */
void note_loops(const Hearing *hearing, Flaw *flaw, const Event *event); /* the one that holds the event */
void judge_region(Machine *machine, const Region *region, const Directive *owner, Judgement *judgement);

/* tasks.c */
void hear_tasks(Hearing *hearing);

/* device.c */
void judge_mapping(const Usage *usage, const Directive *target, Judgement *judgement);

#endif
