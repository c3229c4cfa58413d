#include "analysis/races/worksharing.h"

#include "analysis/assumptions/no_alias.h"
#include "analysis/assumptions/resolve.h"
#include "analysis/dependence/canonical_form.h"
#include "analysis/dependence/invariant_names.h"
#include "analysis/execute/loop.h"
#include "analysis/races/check_private.h"
#include "analysis/races/commutativity.h"
#include "analysis/races/conflicts.h"
#include "analysis/races/fix_it.h"
#include "analysis/races/schedule.h"

static Term *run_together(const Hearing *hearing, const Pair *pair, bool is_proof)
{
    Terms *terms = hearing->query->terms;
    Term *lanes = in_different_lanes(hearing, pair, is_proof);
    Term *together =
        lanes == terms->yes ? lanes : term_or(terms, on_different_threads(hearing, pair, is_proof), lanes);
    if (together == terms->no || is_ordered(hearing, pair, is_proof))
        return terms->no;
    return term_and(terms, together, term_not(terms, exclude_each_other(hearing, pair, is_proof)));
}

static Term *share_lanes(const Hearing *hearing, const Pair *pair, bool is_proof)
{
    return is_ordered(hearing, pair, is_proof) ? hearing->query->terms->no
                                               : in_different_lanes(hearing, pair, is_proof);
}

static void name_race(Hearing *hearing, const Group *group, const Pair *pair)
{
    LoopQuery *query = hearing->query;
    bool is_state = group->object && group->object->hidden != STATE_NONE;
    RaceKind rule = is_state        ? RACE_UNSAFE_CALL
                    : hearing->team ? RACE_LOOP_CARRIED_DEPENDENCE
                                    : RACE_SIMD_DEPENDENCE;
    const char *advice = lock_advice(hearing, pair);
    if (advice)
        query->verdict.reason.message = query_printf(query, "%s; %s", query->verdict.reason.message, advice);
    Flaw *flaw = take_flaw(hearing, advice ? RACE_INEFFECTIVE_LOCK : rule, group_subject(group));
    RaceKind missing = find_repair(hearing, group, flaw);
    if (missing != RACE_NONE && !advice)
        flaw->rule = missing;
}

typedef struct {
    Hearing *hearing;
    const Group *group;
    const GArray *pairs;
    Rivalry *rivalry;
} Suspects;

static bool show_race(void *data)
{
    const Suspects *suspects = data;
    const Pair *pair = find_witness(suspects->hearing, suspects->group, suspects->pairs, suspects->rivalry);
    if (pair)
        name_race(suspects->hearing, suspects->group, pair);
    return pair != NULL;
}

/* Returns whether there may be a race. */
static bool hear_conflicts(Hearing *hearing, const Group *group, Rivalry *rivalry)
{
    LoopQuery *query = hearing->query;
    g_autoptr(GArray) pairs = find_rivals(hearing, group, rivalry);
    if (pairs->len == 0 || hear_streams(hearing, group, pairs))
        return pairs->len > 0;
    bool is_complete = are_all_rivals(pairs) && !hearing->has_obstacles;
    Resolution resolution =
        resolve_conflicts(query, pairs, is_complete, show_race, &(Suspects){hearing, group, pairs, rivalry});
    if (resolution == UNRESOLVED) {
        doubt_dependence(query, group, &g_array_index(pairs, Pair, 0));
        take_flaw(hearing, RACE_NONE, group_subject(group));
    }
    return resolution != RESOLVED_BY_CONDITION;
}

static bool is_counter_of(const Directive *directive, const Variable *variable)
{
    for (unsigned level = 0; directive_loop(directive, level); level++)
        if (loop_counter(directive_loop(directive, level)) == variable)
            return true;
    return false;
}

/* The code may reach a variable other than by its name, and so miss the copy that the loop writes. */
static void hear_original(Hearing *hearing, const Group *group)
{
    const LoopQuery *query = hearing->query;
    for (unsigned i = 0; i < query->groups->len && group->object->original; i++) {
        const Group *other = query->groups->pdata[i];
        const Event *event = ((const Access *)other->accesses->pdata[0])->event;
        if (other->object == group->object->original && (group->is_written || other->is_written) &&
            !is_within(event, OMP_ANY_LOOP | OMP_PARALLEL | OMP_TASK, hearing->scope))
            record_doubt(hearing, REASON_MISSED_COPY, event,
                         query_printf(query, "`%s` reaches the original `%s`, and not the thread's copy",
                                      query_text(query, event->site), group->object->name));
    }
}

static void hear_group(Hearing *hearing, const Group *group)
{
    const Object *object = group->object;
    bool is_made_here = object && object->owner == hearing->directive;
    bool is_threads_own =
        object && hearing->team && object->address->depth >= hearing->team->iteration->depth;
    if (is_iteration_local(hearing->query, group->base) || group->is_unstable ||
        (object && object->hidden == STATE_CLOCK))
        return;
    if (is_made_here)
        hear_original(hearing, group);
    if (object && object->variable && is_counter_of(hearing->directive, object->variable))
        return;
    if (is_made_here)
        hear_copy(hearing, group);
    else if (group->is_written &&
             !hear_conflicts(hearing, group, is_threads_own ? share_lanes : run_together))
        (is_threads_own ? hear_copy : hear_order)(hearing, group);
}

/* A header that this loopjury cannot read may still be one that a compiler accepts. */
static bool hear_form(Hearing *hearing)
{
    const Verdict *verdict = &hearing->query->verdict;
    bool is_certain = verdict->kind == VERDICT_SEQUENTIAL && verdict->reason.code != REASON_NOT_CANONICAL;
    return take_flaw(hearing, is_certain ? RACE_LOOP_FORM : RACE_NONE, hearing->query->loop) == NULL;
}

/* How often code between collapsed loops runs is unspecified (2.9.2). */
static bool is_perfect_nest(const Directive *directive, const Node *loop)
{
    const Node *outermost = directive->statement;
    for (const Node *node = loop; node != outermost; node = node->parent)
        if (node->parent->kind == NODE_BLOCK && node->parent->count > 1)
            return false;
    return true;
}

static void hear_header(Hearing *hearing)
{
    LoopQuery *query = hearing->query;
    const Iteration *iteration = query->iteration;
    Term *thread = hearing->team && hearing->team->directive != hearing->directive
                       ? hearing->team->iteration->counter
                       : NULL;
    check_header(query);
    if (thread && (term_mentions(query->terms, iteration->first, thread) ||
                   (iteration->last && term_mentions(query->terms, iteration->last, thread))))
        query_doubt(query, query->loop, REASON_TRIP_COUNT,
                    "the loop's bounds depend on the thread, but must be the same for all");
    if (!is_perfect_nest(hearing->directive, query->loop))
        query_doubt(query, query->loop, REASON_UNMODELLED_CONSTRUCT,
                    "code between collapsed loops is not modelled");
    hearing->is_obscured |= !hear_form(hearing);
}

static bool is_accessed(const LoopQuery *query, const Object *object)
{
    for (unsigned i = 0; i < query->groups->len; i++)
        if (((const Group *)query->groups->pdata[i])->object == object)
            return true;
    return false;
}

/* The counters, and copies that the loop never touches. */
static void hear_other_copies(Hearing *hearing)
{
    LoopQuery *query = hearing->query;
    const GPtrArray *copies = hearing->scope->copies;
    for (unsigned i = 0; i < copies->len && hearing->is_outermost; i++) {
        const Object *copy = copies->pdata[i];
        if (is_counter_of(hearing->directive, copy->variable))
            hear_last_value(hearing, copy, NULL);
        else if ((copy->sharing == SHARING_LASTPRIVATE || copy->sharing == SHARING_LINEAR) &&
                 !is_accessed(query, copy))
            query_assume(query, ASSUME_FIRST_VALUE_UNUSED, copy->name);
    }
}

static void hear_loop(LoopQuery *query, void *data)
{
    Hearing *hearing = data;
    State *state = query->state;
    hearing->query = query;
    query->target.workers = hearing->team;
    query->target.thread =
        !hearing->team ? NULL
                       : term_intern(query->terms, (Term){.kind = TERM_COUNTER,
                                                          .iteration = hearing->team->iteration,
                                                          .value = ++state->clock,
                                                          .depth = query->target.depth,
                                                          .high = hearing->team->iteration->counter->high});
    check_form(query);
    if (hear_form(hearing))
        query->iteration = run_loop(state, query->loop);
    if (query->iteration) {
        hear_obstacles(hearing);
        hear_header(hearing);
        gather_groups(query);
        gather_names(query);
        check_overlaps(query);
        take_flaw(hearing, RACE_NONE, NULL);
        hear_groups(hearing, hear_group);
        hear_other_copies(hearing);
    }
    close_hearing(hearing);
}

void judge_shared_loop(State *state, const Node *loop, const Scope *scope, Judgement *judgement)
{
    Hearing hearing = {.judgement = judgement,
                       .directive = scope->directive,
                       .scope = scope,
                       .team = scope->team ? state->team : NULL,
                       .is_outermost = loop == scope->directive->statement};
    run_query(state, loop, hear_loop, &hearing);
}
