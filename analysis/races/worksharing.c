#include "analysis/races/worksharing.h"

#include "analysis/assumptions/no_alias.h"
#include "analysis/assumptions/resolve.h"
#include "analysis/dependence/canonical_form.h"
#include "analysis/dependence/invariant_names.h"
#include "analysis/dependence/trip_count.h"
#include "analysis/execute/call_contexts.h"
#include "analysis/execute/loop.h"
#include "analysis/memory/operators.h"
#include "analysis/order/doacross.h"
#include "analysis/races/check_private.h"
#include "analysis/races/check_reduction.h"
#include "analysis/races/commutativity.h"
#include "analysis/races/conflicts.h"
#include "analysis/races/fix_it.h"
#include "analysis/races/loop_phases.h"
#include "analysis/races/schedule.h"
#include "analysis/races/surroundings.h"
#include "analysis/races/suspects.h"
#include "analysis/races/thread_buffers.h"
#include "analysis/races/thread_values.h"
#include "analysis/suspects/places.h"
#include "analysis/threads/operand.h"
#include "analysis/threads/reduction_parts.h"
#include "analysis/witness/under_approximate.h"

/* Lanes belong to one thread, so stores of one value to one place do no harm. */
static Term *store_apart(const RaceQuery *race, const Pair *pair)
{
    const Event *a = pair->first->event, *b = pair->second->event;
    if (a->kind != EVENT_WRITE || !a->value || !b->value || !types_are_alike(a->at.type, b->at.type))
        return race->query->terms->yes;
    return compare(race->query->state, OP_NOT_EQUAL, a->at.type, a->value, second(race->query, b->value));
}

static Term *share_lanes(const RaceQuery *race, const Pair *pair, Approximation mode)
{
    Term *lanes = in_different_lanes(race, pair, mode);
    if (mode == UNDER && lanes != race->query->terms->no)
        lanes = term_and(race->query->terms, lanes, store_apart(race, pair));
    return lanes != race->query->terms->no && is_ordered(race, pair, OMPC_SIMD, mode) ? race->query->terms->no
                                                                                      : lanes;
}

static Term *run_together(const RaceQuery *race, const Pair *pair, Approximation mode)
{
    Terms *terms = race->query->terms;
    Term *together = share_lanes(race, pair, mode);
    if (mode == OVER && (has_any_order(race->directive) || is_scanned(race->directive)) &&
        !depends_on_thread(race, pair))
        together = terms->yes;
    if (together != terms->yes && !is_ordered(race, pair, OMPC_THREADS, mode))
        together = term_or(terms, on_different_threads(race, pair, mode), together);
    if (race->doacross && together != terms->no)
        together =
            term_and(terms, together,
                     term_not(terms, is_waited_for(race->doacross, pair, mode == OVER ? UNDER : OVER)));
    return together == terms->no
               ? together
               : term_and(terms, together, term_not(terms, exclude_each_other(race, pair, mode)));
}

static void name_race(RaceQuery *race, const Group *group, const Pair *pair, const GArray *pairs)
{
    LoopQuery *query = race->query;
    bool is_state = group->object && group->object->hidden != STATE_NONE;
    RaceKind rule = is_state     ? RACE_UNSAFE_CALL
                    : race->team ? RACE_LOOP_CARRIED_DEPENDENCE
                                 : RACE_SIMD_DEPENDENCE;
    const char *advice = lock_advice(race, pair);
    if (advice)
        query->verdict.reason.message = query_printf(query, "%s; %s", query->verdict.reason.message, advice);
    Flaw *flaw = take_flaw(race, advice ? RACE_INEFFECTIVE_LOCK : rule, group_subject(group));
    flaw->stores_one_value = store_one_value(query, race->team, pairs);
    RaceKind missing = find_repair(race, group, flaw);
    if (missing != RACE_NONE && !advice)
        flaw->rule = missing;
}

typedef struct {
    RaceQuery *race;
    const Group *group;
    const GArray *pairs;
    MayHappenInParallel *in_parallel;
} Suspects;

static bool show_race(void *data)
{
    const Suspects *suspects = data;
    if (has_rows_of_own_table(suspects->race, suspects->group))
        return false;
    const Pair *pair = find_race(suspects->race, suspects->group, suspects->pairs, suspects->in_parallel);
    if (pair)
        name_race(suspects->race, suspects->group, pair, suspects->pairs);
    return pair != NULL;
}

/* A condition is checked before the directive, where the counters of a collapsed nest mean nothing. */
static bool assumes_of_counter(const RaceQuery *race, unsigned first)
{
    const GPtrArray *assumptions = race->query->verdict.assumptions;
    for (unsigned level = 0; !race->is_outermost && directive_loop(race->directive, level); level++) {
        const Variable *counter = loop_counter(directive_loop(race->directive, level));
        for (unsigned i = first; counter && i < assumptions->len; i++) {
            const Assumption *assumption = assumptions->pdata[i];
            if (assumption->kind == ASSUME_CONDITION && has_name(assumption->subject, counter->name))
                return true;
        }
    }
    return false;
}

/* Returns whether there may be a race. */
static bool check_conflicts(RaceQuery *race, const Group *group, MayHappenInParallel *in_parallel)
{
    LoopQuery *query = race->query;
    g_autoptr(GArray) pairs = find_parallel_pairs(race, group, in_parallel);
    if (pairs->len == 0 || check_streams(race, group, pairs))
        return pairs->len > 0;
    bool is_complete = are_all_pairs(pairs) && !race->has_obstacles;
    unsigned assumed = query->verdict.assumptions->len;
    Resolution resolution =
        resolve_conflicts(query, pairs, is_complete, show_race, &(Suspects){race, group, pairs, in_parallel});
    if (resolution == RESOLVED_BY_CONDITION && assumes_of_counter(race, assumed)) {
        g_ptr_array_set_size(query->verdict.assumptions, (int)assumed);
        resolution = UNRESOLVED;
    }
    if (resolution == UNRESOLVED) {
        doubt_dependence(query, group, &g_array_index(pairs, Pair, 0));
        take_flaw(race, RACE_NONE, group_subject(group));
    }
    return resolution != RESOLVED_BY_CONDITION;
}

static bool is_counter_of(const Directive *directive, const Variable *variable)
{
    for (unsigned level = 0; associated_loop(directive, level); level++)
        if (loop_counter(associated_loop(directive, level)) == variable)
            return true;
    return false;
}

/* The code may reach a variable other than by its name, and so miss the copy that the loop writes. */
static void check_original(RaceQuery *race, const Group *group)
{
    const LoopQuery *query = race->query;
    for (unsigned i = 0; i < query->groups->len && group->object->original; i++) {
        const Group *other = query->groups->pdata[i];
        const Event *event = ((const Access *)other->accesses->pdata[0])->event;
        if (other->object == group->object->original && (group->is_written || other->is_written) &&
            !is_within(event, OMP_ANY_LOOP | OMP_PARALLEL | OMP_TASK, race->scope))
            record_doubt(race, REASON_MISSED_COPY, event,
                         query_printf(query, "`%s` reaches the original `%s`, and not the thread's copy",
                                      query_text(query, event->site), group->object->name));
    }
}

static void check_group(RaceQuery *race, const Group *group)
{
    const Object *object = group->object;
    bool is_made_here = object && object->owner == race->directive;
    bool is_threads_own = object && race->team && object->address->depth >= race->team->iteration->depth;
    if (is_iteration_local(race->query, group->base) ||
        (is_made_here && object->item && object->item->clause->name == OMPC_IN_REDUCTION) ||
        group->is_unstable || (object && object->hidden == STATE_CLOCK))
        return;
    if (is_made_here)
        check_original(race, group);
    if (object && object->variable && is_counter_of(race->directive, object->variable))
        return;
    if (is_threads_own && object->variable)
        check_thread_values(race, group);
    if (!is_made_here && !is_threads_own)
        check_thread_results(race, group);
    if (is_made_here) {
        check_copy(race, group);
        return;
    }
    if (group->is_written && check_conflicts(race, group, is_threads_own ? share_lanes : run_together))
        return;
    if (is_threads_own && group->is_written)
        check_copy(race, group);
    else if (!is_threads_own && check_thread_buffer(race, group) && group->is_written)
        check_order(race, group);
}

static void check_variable(RaceQuery *race, const Group *group)
{
    if (group->base->depth < race->team->iteration->depth)
        check_conflicts(race, group, run_together);
}

/* A header that this loopjury cannot read may still be one that a compiler accepts. */
static bool keeps_form(RaceQuery *race)
{
    const Verdict *verdict = &race->query->verdict;
    bool is_certain = verdict->kind == VERDICT_SEQUENTIAL && verdict->reason.code != REASON_NOT_CANONICAL;
    return take_flaw(race, is_certain ? RACE_LOOP_FORM : RACE_NONE, race->query->loop) == NULL;
}

static bool varies_by_thread(const RaceQuery *race, const Node *operand)
{
    Term *value = operand ? operand_value(race->query->state, operand) : NULL;
    return value && term_find(race->query->terms, value, differs_by_thread, race->team);
}

/* Chunk sizes and reduced sections must be the same for all threads (OpenMP 5.2, 11.5.3 and 5.5.8). */
static bool has_uneven_clause(const RaceQuery *race)
{
    bool is_uneven = race->scope->chunk &&
                     term_find(race->query->terms, race->scope->chunk, differs_by_thread, race->team);
    for (unsigned i = 0; i < race->directive->items->len; i++) {
        const Item *item = race->directive->items->pdata[i];
        for (unsigned j = 0; j < item->rank && item->clause->sharing == SHARING_REDUCTION; j++)
            is_uneven |= varies_by_thread(race, item->starts[j]) || varies_by_thread(race, item->lengths[j]);
    }
    return is_uneven;
}

/* Each read of a record is a term of its own, made from the record's contents. */
static Term *contents_of(Term *value, const Type *type)
{
    return type->kind == TYPE_RECORD && value->kind == TERM_OPAQUE && value->count == 1 ? value->operands[0]
                                                                                        : value;
}

/* A miscount shows only in what the missing or surplus iterations would change. */
static bool may_change_memory(const LoopQuery *query)
{
    const GPtrArray *events = query->target.events;
    if (is_impossible(query, term_not(query->terms, is_empty_loop(query)),
                      query->terms->yes)) /* it leaves no events */
        return true;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind != EVENT_WRITE || is_iteration_local(query, event->at.base) ||
            !node_contains(query->loop->children[LOOP_BODY], event->site))
            continue;
        const Type *type = event->at.type;
        if (!event->value || !event->old || !type)
            return true;
        if (contents_of(event->value, type) != contents_of(event->old, type) &&
            certainly(query, compare(query->state, OP_NOT_EQUAL, type, event->value, event->old)) !=
                query->terms->no)
            return true;
    }
    return false;
}

static void check_shared_header(RaceQuery *race)
{
    LoopQuery *query = race->query;
    const Iteration *iteration = query->iteration;
    Term *thread =
        race->team && race->team->directive != race->directive ? race->team->iteration->counter : NULL;
    check_header(query);
    if (query->verdict.kind == VERDICT_SEQUENTIAL && query->verdict.reason.code == REASON_PROLOGUE &&
        !may_change_memory(query))
        query->verdict.kind = VERDICT_UNKNOWN;
    if (thread && (term_mentions(query->terms, iteration->first, thread) ||
                   (iteration->last && term_mentions(query->terms, iteration->last, thread))))
        query_doubt(query, query->loop, REASON_TRIP_COUNT,
                    "the loop's bounds depend on the thread, but must be the same for all");
    if (thread && has_uneven_clause(race))
        query_doubt(query, query->loop, REASON_UNMODELLED_CONSTRUCT,
                    "a clause's value depends on the thread, but must be the same for all");
    if (repeated_ordered_block(race))
        query_doubt(query, repeated_ordered_block(race)->site, REASON_UNMODELLED_CONSTRUCT,
                    "an iteration may enter `omp ordered` more than once");
    const char *fault = NULL;
    race->doacross = doacross_new(query, race->scope, &fault);
    if (fault)
        query_doubt(query, query->loop, REASON_UNMODELLED_CONSTRUCT, fault);
    check_intervening_code(race);
    race->keeps_order = !race->is_obscured && query->verdict.kind == VERDICT_UNKNOWN &&
                        query->verdict.reason.code == REASON_BOUND_MAY_CHANGE &&
                        query->target.has_unseen_writes && iteration->primary;
    race->is_obscured |= !keeps_form(race);
}

static bool is_accessed(const LoopQuery *query, const Object *object)
{
    for (unsigned i = 0; i < query->groups->len; i++)
        if (((const Group *)query->groups->pdata[i])->object == object)
            return true;
    return false;
}

/* A counter's linear step must be the loop's (OpenMP 5.2, 5.1.1). */
static void check_linear_counter(RaceQuery *race, const Variable *counter)
{
    LoopQuery *query = race->query;
    const Item *item = directive_item(race->directive, counter, SHARING_LINEAR);
    const Induction *primary = query->iteration->primary;
    if (!item || (primary && type_is_integer(counter->type) &&
                  primary->step == operand_value(query->state, item->clause->value)))
        return;
    query_doubt(
        query, query->loop, REASON_LINEAR_STEP,
        query_printf(query, "it is not proved that the linear step of `%s` is the loop's", counter->name));
    take_flaw(race, RACE_NONE, counter);
}

/* The counters, and copies that the loop never touches. */
static void check_other_copies(RaceQuery *race)
{
    LoopQuery *query = race->query;
    const GPtrArray *copies = race->scope->copies;
    for (unsigned i = 0; i < copies->len && !race->is_outermost; i++)
        if (is_counter_of(race->directive, ((const Object *)copies->pdata[i])->variable))
            check_last_count(race, copies->pdata[i]);
    for (unsigned i = 0; i < copies->len && race->is_outermost; i++) {
        const Object *copy = copies->pdata[i];
        if (is_counter_of(race->directive, copy->variable))
            check_last_value(race, copy, NULL);
        else if ((copy->sharing == SHARING_LASTPRIVATE || copy->sharing == SHARING_LINEAR) &&
                 !is_accessed(query, copy))
            query_assume(query, ASSUME_FIRST_VALUE_UNUSED, copy->name);
    }
}

static void query_shared_loop(LoopQuery *query, void *data)
{
    RaceQuery *race = data;
    State *state = query->state;
    race->query = query;
    query->target.workers = race->team;
    query->target.thread =
        !race->team ? NULL
                    : term_intern(query->terms, (Term){.kind = TERM_COUNTER,
                                                       .iteration = race->team->iteration,
                                                       .value = ++state->clock,
                                                       .depth = query->target.depth,
                                                       .high = race->team->iteration->counter->high});
    check_form(query);
    if (keeps_form(race)) {
        query->target.cut_depth = race->is_too_large ? query->target.depth + SHALLOW_DEPTH : 0;
        query->iteration = run_loop(state, query->loop);
        race->is_too_large = !query->iteration;
    }
    if (query->target.cut_depth > 0) {
        if (query->iteration && query->iteration->is_bounded)
            check_shallow_code(race, check_variable);
        return;
    }
    if (query->iteration) {
        check_surroundings(race);
        check_obstacles(race);
        check_kept_addresses(race);
        check_shared_header(race);
        gather_groups(query);
        gather_names(query);
        check_overlaps(query);
        take_flaw(race, RACE_NONE, NULL);
        check_groups(race, check_group);
        check_scan_phases(race);
        check_other_copies(race);
        check_linear_counter(race, query->counter);
        check_clause_operands(race);
        check_slice_bounds(race);
    }
    close_race_query(race);
    find_suspects(race, run_together);
}

void check_shared_loop(State *state, const Node *loop, const Scope *scope, DirectiveResult *result)
{
    RaceQuery race = {.result = result,
                      .directive = scope->directive,
                      .scope = scope,
                      .team = scope->team ? state->team : NULL,
                      .is_outermost = loop == scope->directive->statement};
    run_query(state, loop, query_shared_loop, &race);
    if (race.is_too_large && race.team)
        run_query(state, loop, query_shared_loop, &race);
}
