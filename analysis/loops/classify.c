#include "analysis/loops/classify.h"

#include "analysis/assumptions/no_alias.h"
#include "analysis/assumptions/resolve.h"
#include "analysis/clauses/linear.h"
#include "analysis/clauses/privatize.h"
#include "analysis/clauses/reduction.h"
#include "analysis/dependence/canonical_form.h"
#include "analysis/dependence/exposed_reads.h"
#include "analysis/dependence/invariant_names.h"
#include "analysis/dependence/verdict.h"
#include "analysis/execute/loop.h"
#include "analysis/facts/liveness.h"
#include "analysis/witness/witness.h"

enum { MAX_PAIRS = 24 };

static bool is_decided(const Trial *trial)
{
    return trial->verdict.kind == VERDICT_SEQUENTIAL || trial->state->fuel < 0;
}

static const Event *first_event(const Group *group)
{
    return ((const Access *)group->accesses->pdata[0])->event;
}

static void judge_counter(Trial *trial, const Group *group)
{
    const Variable *counter = trial->counter;
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Event *event = ((const Access *)group->accesses->pdata[i])->event;
        if (!event->at.is_named)
            trial_doubt(trial, event->site, REASON_SHARED_COUNTER,
                        trial_printf(trial,
                                     "`%s` reaches the counter `%s`, and would miss a thread's own copy",
                                     trial_text(trial, event->site), counter->name));
    }
    if (g_hash_table_contains(trial->target.escaped, group->object))
        trial_doubt(trial, trial->loop, REASON_SHARED_COUNTER,
                    trial_printf(trial, "the address of the counter `%s` is kept", counter->name));
    if (trial->loop->children[LOOP_START]->kind == NODE_DECLARATIONS ||
        !is_live_after(trial->state->usage, trial->loop, counter))
        return;
    trial_add_clause(trial, CLAUSE_LASTPRIVATE, counter->name, NULL);
    /* Without an iteration, lastprivate leaves the counter as it was before the header set it. */
    if (may_not_run(trial))
        trial_assume(trial, ASSUME_LOOP_RUNS, counter->name);
}

/* Code that is not in sight may set a variable anew in each iteration, which would make it private. */
static bool may_be_reset_unseen(const Trial *trial, const Group *group, const Pair *pair)
{
    const Object *object = group->object;
    return trial->target.has_unseen_writes && object && object->variable &&
           (object->is_exposed || !object->is_automatic) && pair->second->offset->depth < trial->target.depth;
}

typedef struct {
    Trial *trial;
    const Group *group;
    const GArray *pairs;
    bool needs_exposure; /* the read must get another iteration's value */
    bool is_open;        /* a clause may yet cure the conflict */
} Suspects;

static bool refute(void *data)
{
    const Suspects *suspects = data;
    Trial *trial = suspects->trial;
    const Group *group = suspects->group;
    for (unsigned i = 0; i < suspects->pairs->len && !suspects->is_open && !group->is_unstable; i++) {
        Pair pair = g_array_index(suspects->pairs, Pair, i);
        if (!node_contains(trial->loop->children[LOOP_BODY], pair.first->event->site))
            continue;
        if (suspects->needs_exposure)
            pair.also = is_uncovered(trial, group, pair.first, false);
        if (!may_be_reset_unseen(trial, group, &pair) && try_witness(trial, group, &pair))
            return true;
    }
    return false;
}

static void judge_conflicts(Trial *trial, const Group *group, const GArray *flows, bool is_open)
{
    g_autoptr(GArray) pairs = find_conflicts(trial, group, MAX_PAIRS);
    if (pairs->len == 0)
        return;
    bool is_complete = pairs->len < MAX_PAIRS && trial->verdict.kind == VERDICT_PARALLEL;
    Suspects suspects = {trial, group, flows ? flows : pairs, flows != NULL, is_open};
    if (resolve_conflicts(trial, pairs, is_complete, refute, &suspects) == UNRESOLVED)
        doubt_dependence(trial, group, &g_array_index(suspects.pairs, Pair, 0));
}

static void judge_group(Trial *trial, const Group *group)
{
    if (try_linear(trial, group))
        return;
    g_autoptr(GArray) some = find_conflicts(trial, group, 1);
    if (some->len == 0)
        return;
    if (group->object && group->object->hidden == STATE_CLOCK) {
        trial_doubt(trial, first_event(group)->site, REASON_CLOCK, "the loop reads the clock");
        return;
    }
    g_autoptr(GArray) flows = NULL;
    const Access *last = NULL;
    Answer as_private = try_private(trial, group, &flows, &last);
    Answer as_reduction = as_private == ANSWER_YES ? ANSWER_NO : try_reduction(trial, group);
    if (as_private == ANSWER_YES || as_reduction == ANSWER_YES)
        return;
    if (as_private == ANSWER_UNSURE && last && type_is_scalar(clause_variable(trial, group)->type))
        trial_doubt(
            trial, last->event->site, REASON_LAST_VALUE,
            trial_printf(
                trial,
                "`%s` may be read after the loop, and the last iteration may not be the last to set it",
                clause_variable(trial, group)->name));
    const Event *write = g_array_index(some, Pair, 0).second->event;
    if (as_reduction == ANSWER_UNSURE && write->at.address->depth < trial->target.depth)
        trial_doubt(trial, write->site, REASON_UNCLEAR_REDUCTION,
                    trial_printf(trial,
                                 "`%s` looks like a reduction, but no clause was found that keeps its result",
                                 trial_text(trial, write->node)));
    judge_conflicts(trial, group, flows,
                    as_private == ANSWER_UNSURE || as_reduction == ANSWER_UNSURE ||
                        solver_is_spent(trial->state->solver));
}

/* Input and output come first, as they make the plainest reason. */
static void judge_groups(Trial *trial)
{
    for (unsigned round = 0; round < 2; round++) {
        for (unsigned i = 0; i < trial->groups->len && !is_decided(trial); i++) {
            const Group *group = trial->groups->pdata[i];
            bool is_state = group->object && group->object->hidden != STATE_NONE;
            if (is_state != (round == 0) || !group->is_written || group->is_unstable ||
                is_iteration_local(trial, group->base))
                continue;
            limit_work(trial, trial->verdict.kind == VERDICT_UNKNOWN);
            if (!group->object || group->object != object_of_variable(trial->state, trial->counter))
                judge_group(trial, group);
        }
    }
}

static void judge_events(Trial *trial)
{
    const GPtrArray *events = trial->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if ((event->kind != EVENT_OBSTACLE && event->kind != EVENT_ASSERTION) ||
            trial->verdict.kind != VERDICT_PARALLEL ||
            is_impossible(trial, term_given(trial->terms, event->guard, trial->iteration->entry),
                          trial->terms->yes))
            continue;
        if (event->kind == EVENT_OBSTACLE)
            trial_doubt(trial, event->site, event->code, event->message);
        else
            trial_assume(trial, ASSUME_LOOP_ASSERTS_HOLD, NULL);
    }
    check_header(trial);
    if (is_decided(trial))
        return;
    gather_groups(trial);
    gather_names(trial);
    check_overlaps(trial);
    judge_groups(trial);
    for (unsigned i = 0; i < trial->groups->len; i++)
        if (((const Group *)trial->groups->pdata[i])->object ==
            object_of_variable(trial->state, trial->counter))
            judge_counter(trial, trial->groups->pdata[i]);
}

typedef struct {
    const Node *irregular;
    Verdict verdict;
} Case;

static void try_loop(Trial *trial, void *data)
{
    Case *own = data;
    const Node *irregular = own->irregular;
    if (check_form(trial) && irregular)
        trial_doubt(trial, irregular->type || irregular->kind == NODE_GOTO ? irregular : trial->loop,
                    REASON_IRREGULAR_JUMP,
                    "a jump into a loop or to a computed place, or a tangle of jumps, is not modelled");
    if (trial->verdict.kind == VERDICT_PARALLEL)
        trial->iteration = run_loop(trial->state, trial->loop);
    if (trial->iteration)
        judge_events(trial);
    if (trial->state->fuel < 0) {
        trial->verdict.kind = VERDICT_PARALLEL;
        doubt_budget(trial);
    }
    trial_conclude(trial);
    own->verdict = trial->verdict;
}

Verdict judge_loop(State *state, const Node *loop, const Node *irregular)
{
    Case own = {.irregular = irregular};
    hold_trial(state, loop, try_loop, &own);
    return own.verdict;
}
