#include "analysis/loops/classify.h"

#include "analysis/assumptions/no_alias.h"
#include "analysis/assumptions/resolve.h"
#include "analysis/clauses/array_section.h"
#include "analysis/clauses/linear.h"
#include "analysis/clauses/privatize.h"
#include "analysis/clauses/reduction.h"
#include "analysis/clauses/trial_run.h"
#include "analysis/dependence/canonical_form.h"
#include "analysis/dependence/exposed_reads.h"
#include "analysis/dependence/invariant_names.h"
#include "analysis/dependence/prologue.h"
#include "analysis/dependence/verdict.h"
#include "analysis/execute/loop.h"
#include "analysis/facts/liveness.h"
#include "analysis/memory/own_buffer.h"
#include "analysis/witness/ordinary_inputs.h"
#include "analysis/witness/witness.h"

static bool is_decided(const LoopQuery *query)
{
    return query->verdict.kind == VERDICT_SEQUENTIAL || query->state->fuel < 0 ||
           (query->has_witness && query->verdict.kind == VERDICT_UNKNOWN);
}

static const Event *first_event(const Group *group)
{
    return ((const Access *)group->accesses->pdata[0])->event;
}

static void classify_counter(LoopQuery *query, const Group *group)
{
    const Variable *counter = query->counter;
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Event *event = ((const Access *)group->accesses->pdata[i])->event;
        if (!event->at.is_named)
            doubt_event(query, event, REASON_SHARED_COUNTER,
                        query_printf(query,
                                     "`%s` reaches the counter `%s`, and would miss a thread's own copy",
                                     query_text(query, event->site), counter->name));
    }
    if (g_hash_table_contains(query->target.escaped, group->object))
        query_doubt(query, query->loop, REASON_SHARED_COUNTER,
                    query_printf(query, "the address of the counter `%s` is kept", counter->name));
    if (query->loop->children[LOOP_START]->kind == NODE_DECLARATIONS ||
        !is_live_after(query->state->usage, query->loop, counter))
        return;
    query_add_clause(query, CLAUSE_LASTPRIVATE, counter->name, NULL);
    /* Without an iteration, lastprivate leaves the counter as it was before the header set it. */
    if (!may_not_run(query))
        return;
    if (is_impossible(query, term_given(query->terms, query->iteration->guard, query->iteration->entry),
                      query->terms->yes))
        query_doubt(
            query, query->loop, REASON_PROLOGUE,
            query_printf(query, "the loop has no iteration, which would leave a lastprivate `%s` unspecified",
                         counter->name));
    query_assume(query, ASSUME_LOOP_RUNS, counter->name);
}

/* Code that is not in sight may set a variable anew in each iteration, which would make it private: one of
 * which all iterations use the same part, or one that it is handed. */
static bool may_be_reset_unseen(const LoopQuery *query, const Group *group, const Pair *pair)
{
    const Object *object = group->object;
    return query->target.has_unseen_writes && object && object->variable &&
           (object->is_exposed || !object->is_automatic) &&
           (g_hash_table_contains(query->target.escaped, object) ||
            !term_find(query->terms, pair->second->offset, differs_by_iteration, query));
}

typedef struct {
    LoopQuery *query;
    const Group *group;
    const GArray *pairs;
    bool needs_exposure; /* the read must get another iteration's value */
    bool is_open;        /* a clause may yet cure the conflict */
} Suspects;

static bool refute(void *data)
{
    const Suspects *suspects = data;
    LoopQuery *query = suspects->query;
    const Group *group = suspects->group;
    for (unsigned i = 0; i < suspects->pairs->len && !suspects->is_open && !group->is_unstable; i++) {
        Pair pair = g_array_index(suspects->pairs, Pair, i);
        if (!node_contains(query->loop->children[LOOP_BODY], pair.first->event->site) ||
            needs_overlapping_rows(query, &pair))
            continue;
        if (suspects->needs_exposure)
            pair.also = is_uncovered(query, group, pair.first, UNDER);
        pair.also = term_and(query->terms, pair.also, has_roomy_strides(query, &pair, STRIDES_ONLY));
        if (!may_be_reset_unseen(query, group, &pair) && try_witness(query, group, &pair))
            return true;
    }
    return false;
}

/* Returns whether the accesses are proved apart, perhaps under an assumption. */
static bool classify_conflicts(LoopQuery *query, const Group *group, const GArray *flows, bool is_open)
{
    g_autoptr(GArray) pairs = find_conflicts(query, group, G_MAXUINT);
    if (pairs->len == 0)
        return true;
    bool is_complete = are_all_pairs(pairs) && query->verdict.kind == VERDICT_PARALLEL;
    Suspects suspects = {query, group, flows ? flows : pairs, flows != NULL, is_open};
    Resolution resolution = resolve_conflicts(query, pairs, is_complete, refute, &suspects);
    if (resolution == UNRESOLVED)
        doubt_dependence(query, group, &g_array_index(suspects.pairs, Pair, 0));
    return resolution == RESOLVED_BY_CONDITION || resolution == RESOLVED_WITHOUT_WRAPS;
}

static bool may_be_linear(const LoopQuery *query, const Group *group)
{
    const Variable *variable = named_variable(query, group);
    return variable && (variable->type->kind == TYPE_INTEGER || variable->type->kind == TYPE_POINTER) &&
           !run_breaks_linear(query, group);
}

/* Each iteration asks for its thread's buffer, and reads only what it has put there. */
static bool is_own_scratch(const LoopQuery *query, const Group *group)
{
    bool is_own = group->object && group->object->is_own_buffer;
    for (unsigned i = 0; is_own && i < group->accesses->len; i++) {
        const Access *access = group->accesses->pdata[i];
        is_own = is_in_buffer_of_iteration(query->state, access->event->at.address) &&
                 (access->is_write ||
                  is_impossible(
                      query, term_and(query->terms, is_uncovered(query, group, access, OVER), access->guard),
                      access->bounds));
    }
    return is_own;
}

/* Returns whether the group is free of conflicts, or cured by a clause. */
static bool classify_group(LoopQuery *query, const Group *group)
{
    if (is_own_scratch(query, group) || try_linear(query, group))
        return true;
    g_autoptr(GArray) some = find_conflicts(query, group, 1);
    if (some->len == 0)
        return true;
    if (group->object && group->object->hidden == STATE_CLOCK) {
        doubt_event(query, first_event(group), REASON_CLOCK, "the loop reads the clock");
        return false;
    }
    g_autoptr(GArray) flows = NULL;
    const Access *last = NULL;
    Answer as_private = try_private(query, group, &flows, &last);
    Answer as_reduction = as_private == ANSWER_YES ? ANSWER_NO : try_reduction(query, group);
    if (as_private == ANSWER_YES || as_reduction == ANSWER_YES)
        return true;
    if (as_private == ANSWER_UNSURE && last && type_is_scalar(named_variable(query, group)->type))
        doubt_event(
            query, last->event, REASON_LAST_VALUE,
            query_printf(
                query,
                "`%s` may be read after the loop, and the last iteration may not be the last to set it",
                named_variable(query, group)->name));
    const Event *write = g_array_index(some, Pair, 0).second->event;
    if (as_reduction == ANSWER_UNSURE && write->at.address->depth < query->target.depth)
        doubt_event(query, write, REASON_UNCLEAR_REDUCTION,
                    query_printf(query,
                                 "`%s` looks like a reduction, but no clause was found that keeps its result",
                                 query_text(query, write->node)));
    return classify_conflicts(query, group, flows,
                              as_private == ANSWER_UNSURE || as_reduction == ANSWER_UNSURE ||
                                  solver_is_spent(query->state->solver) || may_be_linear(query, group) ||
                                  (write->frame == query->target.frame && own_name_of(query, write->node)));
}

static bool is_hidden_state(const Term *base)
{
    return base_object(base) && base_object(base)->hidden != STATE_NONE;
}

/* The longest loops mostly print, and that is seen without a look at all else that they do. `is_done` is set
 * if no second look at the library's state could find more. */
static bool is_refuted_by_state(LoopQuery *query, bool *is_done)
{
    enum { MANY_EVENTS = 1000 };
    State *state = query->state;
    const GPtrArray *events = query->target.events;
    if (events->len < MANY_EVENTS)
        return false;
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (unsigned i = 0; i < events->len; i++)
        if (is_hidden_state(((const Event *)events->pdata[i])->at.base))
            g_ptr_array_add(own, events->pdata[i]);
    LoopQuery trial = *query;
    trial.groups = arena_list(state->arena);
    trial.clauses = arena_list(state->arena);
    trial.verdict.assumptions = arena_list(state->program->arena);
    trial.seeks_witness = query->verdict.kind == VERDICT_UNKNOWN;
    long work = solver_allow(state->solver, 0);
    solver_allow(state->solver, work);
    limit_work(&trial, trial.seeks_witness);
    gather_groups_of(&trial, own);
    for (unsigned i = 0; i < trial.groups->len && !is_decided(&trial); i++)
        if (((const Group *)trial.groups->pdata[i])->is_written)
            classify_group(&trial, trial.groups->pdata[i]);
    solver_allow(state->solver, work);
    *is_done = trial.seeks_witness;
    if (trial.verdict.kind == VERDICT_SEQUENTIAL)
        query->verdict = trial.verdict;
    return trial.verdict.kind == VERDICT_SEQUENTIAL;
}

/* Input and output come first, as they make the plainest reason. */
static void classify_groups(LoopQuery *query, bool skips_state)
{
    const Object *counter = object_of_variable(query->state, query->counter);
    const GPtrArray *groups = query->groups;
    unsigned cleared = 0;
    for (unsigned round = skips_state; round < 2; round++) {
        for (unsigned i = 0; i < groups->len && !is_decided(query); i++) {
            const Group *group = groups->pdata[i];
            if (is_hidden_state(group->base) != (round == 0) || group->object == counter)
                continue;
            query->seeks_witness = query->verdict.kind == VERDICT_UNKNOWN;
            limit_work(query, query->seeks_witness);
            cleared += !group->is_written || is_iteration_local(query, group->base) ||
                       (!group->is_unstable && classify_group(query, group));
        }
    }
    for (unsigned i = 0; i < groups->len; i++) {
        if (((const Group *)groups->pdata[i])->object == counter) {
            classify_counter(query, groups->pdata[i]);
            cleared++;
        }
    }
    if (cleared == groups->len)
        query_pass(query, CHECK_GROUPS);
}

/* The clauses' own words are checked as they are added. */
static void check_spelling(LoopQuery *query)
{
    require_word(query, "parallel");
    require_word(query, "for");
    if (query->counter->type->is_enum)
        query_doubt(query, query->loop, REASON_UNSPELLABLE,
                    query_printf(query, "GCC 12 fails on a directive whose counter `%s` is an enumeration",
                                 query->counter->name));
    query_pass(query, CHECK_SPELLING);
}

static void classify_events(LoopQuery *query)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if ((event->kind != EVENT_OBSTACLE && event->kind != EVENT_ASSERTION) ||
            query->verdict.kind != VERDICT_PARALLEL ||
            is_impossible(query, term_given(query->terms, event->guard, query->iteration->entry),
                          query->terms->yes))
            continue;
        if (event->kind == EVENT_OBSTACLE)
            doubt_event(query, event, event->code, event->message);
        else if (event->assumption)
            query_assume_that(query, *event->assumption);
        else
            query_assume(query, ASSUME_LOOP_ASSERTS_HOLD, NULL);
    }
    query_pass(query, CHECK_OBSTACLES);
    if (!is_decided(query))
        check_header(query);
    if (is_decided(query))
        return;
    gather_names(query);
    bool skips_state = false;
    if (is_refuted_by_state(query, &skips_state))
        return;
    gather_groups(query);
    check_overlaps(query);
    query_pass(query, CHECK_OVERLAPS);
    classify_groups(query, skips_state);
    check_spelling(query);
}

typedef struct {
    const Node *irregular;
    const GPtrArray *operands;
    bool has_witness;
    Verdict verdict;
} Classification;

static void classify(LoopQuery *query, void *data)
{
    Classification *own = data;
    const Node *irregular = own->irregular;
    query->has_witness = own->has_witness;
    if (check_form(query) && irregular)
        query_doubt(query, irregular->type || irregular->kind == NODE_GOTO ? irregular : query->loop,
                    REASON_IRREGULAR_JUMP,
                    "a jump into a loop or to a computed place, or a tangle of jumps, is not modelled");
    if (query->verdict.kind == VERDICT_PARALLEL)
        query->iteration = run_loop(query->state, query->loop);
    if (query->iteration)
        classify_events(query);
    if (query->iteration)
        check_operands(query, own->operands);
    if (query->state->fuel < 0) {
        query->verdict.kind = VERDICT_PARALLEL;
        doubt_budget(query);
    }
    own->verdict = query_conclude(query);
}

Verdict classify_loop(State *state, const Node *loop, const Node *irregular)
{
    Classification own = {.irregular = irregular};
    run_query(state, loop, classify, &own);
    return own.verdict;
}

Verdict classify_again(State *state, const Node *loop, const Verdict *general)
{
    Classification own = {.operands = general->operands, .has_witness = general->kind == VERDICT_SEQUENTIAL};
    run_query(state, loop, classify, &own);
    return own.verdict;
}
