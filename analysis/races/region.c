#include "analysis/races/region.h"

#include "analysis/assumptions/no_alias.h"
#include "analysis/assumptions/parameters.h"
#include "analysis/assumptions/resolve.h"
#include "analysis/dependence/invariant_names.h"
#include "analysis/dependence/private_stack.h"
#include "analysis/order/signals.h"
#include "analysis/races/commutativity.h"
#include "analysis/races/conflicts.h"
#include "analysis/races/reach.h"
#include "analysis/races/region_copies.h"
#include "analysis/races/schedule.h"
#include "analysis/races/surroundings.h"
#include "analysis/races/suspects.h"
#include "analysis/races/thread_buffers.h"
#include "analysis/races/thread_values.h"
#include "analysis/suspects/places.h"
#include "analysis/threads/construct.h"
#include "analysis/threads/published.h"
#include "analysis/threads/team.h"

/* A race on a total also concerns the loops whose partial results go into it. */
static void note_sources(const RaceQuery *race, Flaw *flaw, const Event *write)
{
    const LoopQuery *query = race->query;
    g_autoptr(GPtrArray) loads = write->value ? term_collect(query->terms, write->value, TERM_LOAD) : NULL;
    for (unsigned i = 0; loads && i < loads->len; i++) {
        const Term *base = address_base(((const Term *)loads->pdata[i])->operands[0]);
        for (unsigned j = 0; j < write->order && is_iteration_local(query, base); j++) {
            const Event *event = query->target.events->pdata[j];
            if (event->kind == EVENT_WRITE && event->at.base == base)
                note_loops(race, flaw, event);
        }
    }
}

/* That the two threads are at different encounters of one construct. */
static Term *in_different_instances(const RaceQuery *race, const Scope *share)
{
    const LoopQuery *query = race->query;
    Terms *terms = query->terms;
    Term *differ = terms->no;
    for (const Iteration *iteration = share->around;
         !ends_in_barrier(share) && iteration && iteration->depth > query->iteration->depth;
         iteration = iteration->outer) {
        Term *trips = term_subtract(terms, iteration->counter, iteration->first);
        differ = term_or(terms, differ, term_not(terms, term_equal(terms, trips, second(query, trips))));
    }
    return differ;
}

typedef struct {
    const Iteration *iteration;
    Term *number; /* of the iteration's chunk; NULL unless the schedule is static, as it is by default */
    Term *chunk;
    bool is_static, is_spelled;
} Slice;

static Slice static_slice(const RaceQuery *race, const Event *event)
{
    Terms *terms = race->query->terms;
    const Scope *share = share_of(race->team, event);
    Slice slice = {.iteration = event->iteration};
    Construct constructs = share ? share->directive->constructs : 0;
    if (!(constructs & (OMP_FOR | OMP_DISTRIBUTE)))
        return slice;
    const DirectiveClause *schedule =
        directive_clause(share->directive, constructs & OMP_DISTRIBUTE ? OMPC_DIST_SCHEDULE : OMPC_SCHEDULE);
    while (slice.iteration &&
           (slice.iteration->node != share->directive->statement || slice.iteration->is_team))
        slice.iteration = slice.iteration->outer;
    if (!slice.iteration || directive_has(share->directive, OMPC_ORDER, MOD_UNCONSTRAINED) ||
        (schedule && !(schedule->modifiers & MOD_STATIC)))
        return slice;
    slice.is_static = true;
    slice.chunk = share->chunk;
    slice.is_spelled = schedule && (constructs == OMP_FOR || constructs == OMP_DISTRIBUTE);
    slice.number = iteration_number(terms, slice.iteration);
    if (slice.number && slice.chunk && slice.chunk->kind == TERM_CONSTANT && slice.chunk->value > 0)
        slice.number = term_divide(terms, TERM_FLOOR, slice.number, slice.chunk->value);
    return slice;
}

static Term *trip_count(const RaceQuery *race, const Slice *slice)
{
    const Iteration *iteration = slice->iteration;
    bool is_single = iteration->node->loop && iteration->node->loop->directive->collapsed == 1;
    Term *trips = iteration->last && is_single
                      ? term_subtract(race->query->terms, iteration->last, iteration->first)
                      : NULL;
    return trips && trips->depth < race->query->target.depth ? trips : NULL;
}

static bool has_spelled_chunks(const Slice *slice)
{
    const Loop *loop = slice->iteration->node->loop;
    return slice->is_spelled && slice->chunk && slice->chunk->kind == TERM_CONSTANT && loop &&
           loop->directive->collapsed == 1;
}

/* Static schedules of equal length and chunk size give a thread the same iterations. Chunks of a given size
 * go round the threads in order, whatever the length (2.9.2). */
static bool are_dealt_alike(const RaceQuery *race, const Slice *a, const Slice *b)
{
    return a->number && b->number && a->chunk == b->chunk &&
           (!a->chunk || a->chunk->depth < race->query->target.depth) &&
           ((has_spelled_chunks(a) && has_spelled_chunks(b)) ||
            (trip_count(race, a) && trip_count(race, a) == trip_count(race, b)));
}

/* Where the iterations cannot be numbered, the first one still is the first thread's. */
static Term *begins_in_first_thread(const RaceQuery *race, const Slice *slice)
{
    Terms *terms = race->query->terms;
    if (!slice->is_static || !slice->iteration->first)
        return terms->yes;
    return term_or(terms,
                   term_not(terms, term_equal(terms, slice->iteration->counter, slice->iteration->first)),
                   term_equal(terms, race->query->iteration->counter, terms->no));
}

/* A witness leaves the first chunk, and only that, to the first thread. */
static Term *is_dealt_plausibly(const RaceQuery *race, const Slice *slice)
{
    Terms *terms = race->query->terms;
    if (!slice->number)
        return begins_in_first_thread(race, slice);
    Term *is_first = term_equal(terms, slice->number, terms->no),
         *leads = term_equal(terms, race->query->iteration->counter, terms->no);
    return term_or(terms, term_and(terms, is_first, leads),
                   term_and(terms, term_not(terms, is_first), term_not(terms, leads)));
}

static bool asks_for_thread(const RaceQuery *race, const Access *access)
{
    const LoopQuery *query = race->query;
    return term_mentions(query->terms, access->offset, query->iteration->counter) ||
           term_mentions(query->terms, term_given(query->terms, access->guard, query->iteration->guard),
                         query->iteration->counter);
}

/* Where it matters which thread has the iteration, a witness takes a team for which that is plain: one of two
 * threads, or one with a thread for each chunk. */
static Term *is_dealt_exactly(const RaceQuery *race, const Slice *slice)
{
    Terms *terms = race->query->terms;
    if (!slice->number)
        return begins_in_first_thread(race, slice);
    Term *thread = race->query->iteration->counter, *size = race->team->size, *last = trip_count(race, slice);
    if (slice->chunk ? slice->chunk->kind != TERM_CONSTANT : !last)
        return terms->no;
    Term *of_two = slice->chunk ? term_divide(terms, TERM_MODULO, slice->number, 2)
                                : term_less(terms, last, term_scale(terms, slice->number, 2));
    Term *has_own = term_and(terms, term_equal(terms, thread, slice->number),
                             slice->chunk ? terms->yes : term_less(terms, last, size));
    Term *is_second = term_equal(terms, thread, terms->yes), *gets_second = term_truth(terms, of_two);
    Term *agrees = term_or(terms, term_and(terms, is_second, gets_second),
                           term_and(terms, term_not(terms, is_second), term_not(terms, gets_second)));
    return term_or(terms, has_own, term_and(terms, term_equal(terms, size, term_constant(terms, 2)), agrees));
}

/* Under a static schedule the other thread has iterations too, whose `ordered` blocks may stand between the
 * two accesses. None comes before the first chunk. */
static Term *escapes_order(const RaceQuery *race, const Slice *slice, const Event *own, const Event *other)
{
    Terms *terms = race->query->terms;
    if (!slice->number || !slice->is_spelled ||
        !directive_clause(share_of(race->team, own)->directive, OMPC_ORDERED))
        return terms->yes;
    return other->order < own->order ? term_equal(terms, slice->number, terms->no) : terms->no;
}

static Term *schedules_allow(const RaceQuery *race, const Pair *pair, Approximation mode, bool trusts_default)
{
    const LoopQuery *query = race->query;
    Terms *terms = query->terms;
    Slice a = static_slice(race, pair->first->event), b = static_slice(race, pair->second->event);
    Term *allowed = terms->yes;
    if (mode == UNDER) {
        Term *(*is_dealt)(const RaceQuery *, const Slice *) =
            asks_for_thread(race, pair->first) || asks_for_thread(race, pair->second) ? is_dealt_exactly
                                                                                      : is_dealt_plausibly;
        const Event *first = pair->first->event, *other = pair->second->event;
        allowed = term_and(
            terms, term_and(terms, is_dealt(race, &a), escapes_order(race, &a, first, other)),
            second(query, term_and(terms, is_dealt(race, &b), escapes_order(race, &b, other, first))));
    }
    if (are_dealt_alike(race, &a, &b) && (trusts_default || (a.is_spelled && b.is_spelled)))
        allowed =
            term_and(terms, allowed, term_not(terms, term_equal(terms, a.number, second(query, b.number))));
    return allowed;
}

static Term *between_same_barriers(const LoopQuery *query, const SyncContext *a, const SyncContext *b,
                                   Approximation mode)
{
    Terms *terms = query->terms;
    Term *last = term_equal(terms, a->last_barrier, second(query, b->last_barrier));
    return term_and(terms, term_equal(terms, a->barriers, second(query, b->barriers)),
                    mode == OVER || last == terms->no ? last : terms->yes);
}

/* But for locks and schedules. */
static Term *run_together(const RaceQuery *race, const Pair *pair, Approximation mode)
{
    const Event *a = pair->first->event, *b = pair->second->event;
    const Scope *share = share_of(race->team, a);
    if (race->signals && is_signalled(race->query, race->signals, pair, mode == OVER ? UNDER : OVER))
        return race->query->terms->no;
    Term *together = between_same_barriers(race->query, &a->sync, &b->sync, mode);
    return share && share == share_of(race->team, b)
               ? term_and(race->query->terms, together, in_different_instances(race, share))
               : together;
}

static Term *meet(const RaceQuery *race, const Pair *pair, Approximation mode, bool trusts_default)
{
    Terms *terms = race->query->terms;
    Term *meets = run_together(race, pair, mode);
    if (meets == terms->no)
        return meets;
    /* Callers may hand each thread memory of its own. */
    if (mode == UNDER && (has_several_threads(race, UNDER) == terms->no ||
                          (!race->team->directive && !base_object(pair->first->event->at.base))))
        return terms->no;
    meets = term_and(terms, meets, term_not(terms, exclude_each_other(race, pair, mode)));
    return term_and(terms, meets, schedules_allow(race, pair, mode, trusts_default));
}

static Term *may_meet(const RaceQuery *race, const Pair *pair, Approximation mode)
{
    return meet(race, pair, mode, mode == UNDER);
}

static bool shares_lanes(const RaceQuery *race, const Access *access)
{
    const Scope *share = share_of(race->team, access->event);
    return share && (share->directive->constructs & OMP_SIMD);
}

static bool try_default_schedule(RaceQuery *race, const GArray *pairs)
{
    for (unsigned i = 0; i < pairs->len; i++) {
        Pair pair = g_array_index(pairs, Pair, i);
        Term *before = pair.also;
        pair.also = meet(race, &pair, OVER, true);
        /* With lanes, not even equal schedules promise a thread the same iterations (OpenMP 5.2, 11.5.3). */
        if (pair.also == before || shares_lanes(race, pair.first) || shares_lanes(race, pair.second) ||
            may_conflict(race->query, &pair, false))
            return false;
    }
    query_assume(race->query, ASSUME_SAME_SCHEDULE, NULL);
    return true;
}

static void name_race(RaceQuery *race, const Group *group, const Pair *pair, const GArray *pairs)
{
    LoopQuery *query = race->query;
    const Event *a = pair->first->event, *b = pair->second->event;
    const char *advice = lock_advice(race, pair);
    RaceKind rule = advice ? RACE_INEFFECTIVE_LOCK : RACE_DATA_RACE;
    const Scope *share = share_of(race->team, a), *other = share_of(race->team, b);
    bool are_sections = share && other && share->directive == other->directive &&
                        (share->directive->constructs & OMP_SECTIONS);
    if (!advice && a->site != b->site && !are_sections &&
        (share != other || is_within(a, OMP_MASTER, NULL) || is_within(b, OMP_MASTER, NULL))) {
        rule = RACE_MISSING_BARRIER;
        advice = "no barrier stands between the two";
    }
    if (advice)
        query->verdict.reason.message = query_printf(query, "%s; %s", query->verdict.reason.message, advice);
    Flaw *flaw = take_flaw(race, rule, group_subject(group));
    flaw->stores_one_value = store_one_value(query, race->team, pairs);
    note_loops(race, flaw, a);
    note_loops(race, flaw, b);
    note_sources(race, flaw, b);
    if (are_all_pairs(pairs))
        confine_to_pairs(race, flaw, pairs);
    else
        spare_loops_before_pairs(race, flaw, group, may_meet);
}

static Term *take_turns(const RaceQuery *race, const Pair *pair, Approximation mode)
{
    const Event *a = pair->first->event, *b = pair->second->event;
    return holds_lock(race, a) && holds_lock(race, b) &&
                   !(race->signals && is_signal_itself(race->query, race->signals, pair))
               ? run_together(race, pair, mode)
               : race->query->terms->no;
}

/* Under one lock, an update may still come before or after those of code that it does not wait for. */
static void check_turns(RaceQuery *race, const Group *group)
{
    g_autoptr(GArray) pairs = find_parallel_pairs(race, group, take_turns);
    if (pairs->len > 0 && !updates_commute(race->query, group, pairs))
        assume_any_order(race->query, pairs);
}

static void check_shared(RaceQuery *race, const Group *group)
{
    LoopQuery *query = race->query;
    g_autoptr(GArray) pairs = find_parallel_pairs(race, group, may_meet);
    if (pairs->len == 0)
        check_turns(race, group);
    if (pairs->len == 0 || check_streams(race, group, pairs))
        return;
    if (are_all_pairs(pairs) && (try_default_schedule(race, pairs) || try_usual_premises(query, pairs)))
        return;
    bool is_state = group->object && group->object->hidden != STATE_NONE;
    const Pair *pair = is_state ? NULL : find_race(race, group, pairs, may_meet);
    g_autoptr(GArray) merges = pair ? NULL : with_first_entries(race, pairs);
    pair = pair ? pair : find_witness(race, group, merges, may_meet);
    if (pair) {
        name_race(race, group, pair, pairs);
        return;
    }
    if (are_all_pairs(pairs) && !race->has_obstacles &&
        (try_without_wraps(query, pairs) || try_all_premises(query, pairs)))
        return;
    doubt_dependence(query, group, &g_array_index(pairs, Pair, 0));
    Flaw *flaw = take_flaw(race, RACE_NONE, group_subject(group));
    flaw->spreads = !are_all_pairs(pairs);
    if (flaw->spreads)
        spare_loops_before_pairs(race, flaw, group, may_meet);
    for (unsigned i = 0; i < pairs->len; i++) {
        note_loops(race, flaw, g_array_index(pairs, Pair, i).first->event);
        note_loops(race, flaw, g_array_index(pairs, Pair, i).second->event);
    }
}

static void check_group(RaceQuery *race, const Group *group)
{
    const Object *object = group->object;
    if (object && object->variable && object->variable->is_thread_local && race->team->directive &&
        is_iteration_local(race->query, group->base))
        check_inherited_values(race, group);
    if (!check_region_copy(race, group) && group->is_written && !group->is_unstable &&
        !is_iteration_local(race->query, group->base) && !(object && object->hidden == STATE_CLOCK))
        check_shared(race, group);
    if (race->team->directive)
        check_other_teams(race, group);
}

static void check_variable(RaceQuery *race, const Group *group)
{
    if (!is_iteration_local(race->query, group->base))
        check_shared(race, group);
}

static bool is_argument(const Term *term, const void *team)
{
    return term->kind == TERM_INPUT && term->depth == 0 && term != ((const Team *)team)->size;
}

static bool needs_whole_team(const RaceQuery *race, const Scope *scope)
{
    if (!(scope->directive->constructs & (OMP_BARRIER | OMP_SCOPE)))
        return scope->team == race->team && scope->directive != race->team->directive;
    while (scope && !(scope->directive->constructs & OMP_PARALLEL))
        scope = scope->outer;
    return (scope ? scope->directive : NULL) == race->team->directive;
}

static bool is_late_at_lock(const Term *term, const void *team)
{
    return term->kind == TERM_DISTURBED && term->depth >= ((const Team *)team)->iteration->depth;
}

/* What a thread reads under a lock, such as a ticket, depends on who came before it. */
static bool may_part_threads(const RaceQuery *race, Term *condition)
{
    Terms *terms = race->query->terms;
    g_autoptr(GPtrArray) loads = term_collect(terms, condition, TERM_LOAD);
    for (unsigned i = 0; i < loads->len; i++) {
        const Store *source = ((const Term *)loads->pdata[i])->data;
        if (source && term_find(terms, source->guard, is_late_at_lock, race->team))
            return true;
    }
    return term_find(terms, condition, differs_by_thread, race->team) != NULL;
}

/* All threads of a team must meet a worksharing construct or a barrier, or none (OpenMP 5.2, 11 and 15.3.1).
 */
static void check_arrivals(RaceQuery *race)
{
    LoopQuery *query = race->query;
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        const Scope *scope = event->sync.scope;
        if (event->kind != EVENT_CONSTRUCT || !needs_whole_team(race, scope) ||
            !may_part_threads(race, term_given(query->terms, event->guard, query->iteration->guard)))
            continue;
        record_doubt(race, REASON_UNMODELLED_CONSTRUCT, event,
                     query_printf(query, "only some threads may get to the `omp %s` of %s",
                                  scope->directive->name, line_text(query->state, scope->directive->place)))
            ->spreads = true;
        race->is_obscured = true;
        return;
    }
}

static void note_members(RaceQuery *race)
{
    LoopQuery *query = race->query;
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (begins_member(race, event))
            g_ptr_array_add(race->result->members, (void *)event->sync.scope->directive);
        if (!race->team->directive && event->kind == EVENT_WRITE &&
            term_find(query->terms, event->at.address, is_argument, race->team))
            query_assume(query, ASSUME_SAME_ARGUMENTS, race->directive->function->name);
    }
}

static bool take_overlap(void *data, const Group *written, const Group *other)
{
    RaceQuery *race = data;
    Flaw *flaw = take_flaw(race, RACE_NONE, NULL);
    flaw->spreads = true;
    confine_to_groups(race, flaw, written, other);
    return flaw->spared != NULL;
}

typedef struct {
    RaceQuery race;
    const Region *region;
} RegionQuery;

static void query_region(LoopQuery *query, void *data)
{
    RegionQuery *own = data;
    RaceQuery *race = &own->race;
    race->query = query;
    query->target.cut_depth = race->is_too_large ? query->target.depth + SHALLOW_DEPTH + 1 : 0;
    race->team = run_region(query->state, own->region);
    race->is_too_large = !race->team;
    query->iteration = race->team ? race->team->iteration : NULL;
    race->signals = signals_of(query);
    if (query->target.cut_depth > 0) {
        if (race->team)
            check_shallow_code(race, check_variable);
        return;
    }
    if (race->team) {
        note_members(race);
        check_surroundings(race);
        check_obstacles(race);
        check_arrivals(race);
        read_blocks_as_rows(query->state, race->team, query->settled);
        gather_groups(query);
        gather_names(query);
        check_region_stacks(query);
        take_flaw(race, RACE_NONE, NULL);
        check_each_overlap(query, take_overlap, race);
        check_groups(race, check_group);
        check_slice_bounds(race);
    }
    close_race_query(race);
    find_suspects(race, may_meet);
}

/* A region that could not run has no events to tell its loops by. */
static void add_written_members(const Node *node, const Directive *owner, DirectiveResult *result)
{
    for (const Directive *directive = node->directive; directive; directive = directive->inner)
        if (directive != owner && (directive->constructs & OMP_ANY_LOOP))
            g_ptr_array_add(result->members, (void *)directive);
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            add_written_members(node->children[i], owner, result);
}

void check_region(State *state, const Region *region, const Directive *owner, DirectiveResult *result)
{
    RegionQuery own = {{.result = result, .directive = owner}, region};
    run_query(state, region->statement, query_region, &own);
    if (!own.race.is_too_large)
        return;
    add_written_members(region->statement, owner, result);
    run_query(state, region->statement, query_region, &own);
}
