#include "analysis/races/conflicts.h"

#include "analysis/dependence/exposed_reads.h"
#include "analysis/races/degenerate_inputs.h"
#include "analysis/threads/locks.h"
#include "analysis/witness/witness.h"

GArray *find_parallel_pairs(const RaceQuery *race, const Group *group, MayHappenInParallel *in_parallel)
{
    const LoopQuery *query = race->query;
    /* To lanes and to `ordered`, an access's place in the iteration matters. */
    bool skips_repeats = !race->scope || !((race->directive->constructs & OMP_SIMD) ||
                                           directive_clause(race->directive, OMPC_ORDERED));
    GArray *found = g_array_new(FALSE, FALSE, sizeof(Pair));
    Pair pair = {0};
    for (PairCursor at = {0}; are_all_pairs(found) && next_pair(query, group, skips_repeats, &at, &pair);) {
        Term *also = in_parallel(race, &pair, OVER);
        if (also == query->terms->no || (race->scope && !may_conflict(query, &pair, false)))
            continue;
        pair.also = also;
        if (may_conflict(query, &pair, false))
            g_array_append_val(found, pair);
    }
    return found;
}

/* Code that is not in sight may take a lock or wait at a barrier, unless it is asked for a float or a
 * pointer. */
static bool may_synchronise(const Event *event)
{
    if (event->kind != EVENT_OBSTACLE)
        return false;
    const Type *type = event->node->type;
    bool is_unseen = event->code == REASON_UNKNOWN_CALL || event->code == REASON_INDIRECT_CALL ||
                     event->code == REASON_COMPLEX_CALL || event->code == REASON_UNSUPPORTED;
    return is_unseen && (!type || type->kind == TYPE_VOID || type_is_integer(type));
}

bool may_be_synchronised(const RaceQuery *race, const Event *first, const Event *other)
{
    const GPtrArray *events = race->query->target.events;
    bool is_before = false, is_after = false;
    for (unsigned i = 0; race->has_obstacles && i < events->len; i++) {
        if (!may_synchronise(events->pdata[i]))
            continue;
        is_before |= i < (race->scope ? MIN(first->order, other->order) : MAX(first->order, other->order));
        is_after |= i > MAX(first->order, other->order);
    }
    return race->is_obscured || first->at.is_volatile || other->at.is_volatile || first->sync.has_waited ||
           other->sync.has_waited || (is_before && (is_after || !race->scope));
}

static bool shows_race(RaceQuery *race, const Group *group, Pair pair, MayHappenInParallel *in_parallel,
                       Term *also)
{
    Terms *terms = race->query->terms;
    if (group->is_unstable || may_be_synchronised(race, pair.first->event, pair.second->event))
        return false;
    pair.also =
        term_and(terms, term_and(terms, in_parallel(race, &pair, UNDER), also), is_plausible(race, &pair));
    return pair.also != terms->no && try_witness(race->query, group, &pair);
}

const Pair *find_witness(RaceQuery *race, const Group *group, const GArray *pairs,
                         MayHappenInParallel *in_parallel)
{
    for (unsigned i = 0; i < pairs->len; i++)
        if (shows_race(race, group, g_array_index(pairs, Pair, i), in_parallel, race->query->terms->yes))
            return &g_array_index(pairs, Pair, i);
    return NULL;
}

Term *is_surely_uncovered(const LoopQuery *query, const Group *group, const Access *read)
{
    Term *uncovered = is_uncovered(query, group, read, UNDER);
    bool may_be_set_unseen = query->target.has_unseen_writes && (!group->object || group->object->is_exposed);
    return may_be_set_unseen || rests_on_parameters(query, uncovered) ? query->terms->no : uncovered;
}

bool find_flow_witness(RaceQuery *race, const Group *group, const GArray *flows,
                       MayHappenInParallel *in_parallel)
{
    for (unsigned i = 0; i < flows->len; i++) {
        Pair pair = g_array_index(flows, Pair, i);
        if (shows_race(race, group, pair, in_parallel, is_surely_uncovered(race->query, group, pair.first)))
            return true;
    }
    return false;
}

/* A lock that was taken before the threads parted keeps none of them out. */
static bool is_own_lock(const RaceQuery *race, const HeldLock *held)
{
    return held && held->time > (race->team ? race->team->iteration->time : race->query->target.time);
}

bool holds_lock(const RaceQuery *race, const Event *event)
{
    for (const HeldLock *held = event->sync.held; is_own_lock(race, held); held = held->older)
        if (held->kind != LOCK_REDUCTION && lock_covers(race->query->state, held, event))
            return true;
    return false;
}

bool spans_teams(const RaceQuery *race)
{
    return race->team && (race->team->is_league ||
                          (!race->team->directive && (race->directive->constructs & OMP_DISTRIBUTE)));
}

/* Atomic accesses to one place need compatible types (OpenMP 5.2, 15.8.4). Signs are no matter to a
 * processor. */
static bool are_atomic_alike(const Pair *pair, Approximation mode)
{
    const Type *a = pair->first->event->at.type, *b = pair->second->event->at.type;
    return mode == OVER ? types_are_alike(a, b) : !a || !b || (a->kind == b->kind && a->size == b->size);
}

/* Only the results of one clause are sure to be combined in turn (5.2, 5.5.8). */
static bool combine_in_turn(const HeldLock *own, const HeldLock *other, Approximation mode)
{
    return own->reduction == other->reduction ||
           (mode == UNDER && g_str_equal(own->reduction->modifier, other->reduction->modifier));
}

/* A `target` region begins a contention group of its own, with its own locks (5.2, 1.3). */
static bool is_in_own_group(const RaceQuery *race, const Event *event)
{
    for (const Scope *scope = event->sync.scope; scope && scope != race->query->state->scope;
         scope = scope->outer)
        if ((scope->directive->constructs & OMP_TARGET) && scope->directive->index != race->directive->index)
            return true;
    return false;
}

static Term *same_lock(const RaceQuery *race, const Pair *pair, const HeldLock *own, const HeldLock *other,
                       Approximation mode)
{
    const LoopQuery *query = race->query;
    Terms *terms = query->terms;
    Term *base = address_base(own->lock), *other_base = address_base(other->lock);
    if (own->kind == LOCK_ATOMIC)
        return are_atomic_alike(pair, mode) ? terms->yes : terms->no;
    if (own->kind == LOCK_REDUCTION)
        return combine_in_turn(own, other, mode) ? terms->yes : terms->no;
    if (spans_teams(race) || !race->team ||
        (mode == OVER &&
         (is_in_own_group(race, pair->first->event) || is_in_own_group(race, pair->second->event))) ||
        (base_object(base) && base->depth >= race->team->iteration->depth) ||
        (base_object(base) && base_object(other_base) && base != other_base))
        return terms->no;
    /* Locks that lie in the very object that both access are compared within it. */
    if (base && base == pair->first->event->at.base && other_base == pair->second->event->at.base)
        return term_equal(terms, term_subtract(terms, own->lock, base),
                          second(query, term_subtract(terms, other->lock, other_base)));
    return term_equal(terms, own->lock, second(query, other->lock));
}

static bool protects(const RaceQuery *race, const HeldLock *held, const Event *event, Approximation mode)
{
    State *state = race->query->state;
    return lock_covers(state, held, event) &&
           (mode == UNDER || term_given(state->terms, held->guard, event->guard) == state->terms->yes);
}

Term *exclude_each_other(const RaceQuery *race, const Pair *pair, Approximation mode)
{
    const Event *a = pair->first->event, *b = pair->second->event;
    Term *excludes = race->query->terms->no;
    for (const HeldLock *own = a->sync.held; is_own_lock(race, own); own = own->older)
        for (const HeldLock *other = b->sync.held; is_own_lock(race, other); other = other->older)
            if (own->kind == other->kind && protects(race, own, a, mode) && protects(race, other, b, mode))
                excludes = term_or(race->query->terms, excludes, same_lock(race, pair, own, other, mode));
    return excludes;
}

const char *lock_advice(const RaceQuery *race, const Pair *pair)
{
    bool first = holds_lock(race, pair->first->event), other = holds_lock(race, pair->second->event);
    if (first != other)
        return "only one of the two is protected";
    return !first              ? NULL
           : spans_teams(race) ? "locks and critical sections do not reach across teams"
                               : "what protects the one does not keep out the other";
}

/* The library locks each stream for a call (C11 7.21.2p7), so only the order is open. */
bool check_streams(RaceQuery *race, const Group *group, const GArray *pairs)
{
    if (!group->object || group->object->hidden != STATE_STREAMS)
        return false;
    for (unsigned i = 0; i < pairs->len; i++) {
        const Event *event = g_array_index(pairs, Pair, i).first->event;
        const Function *callee = callee_of(event->node);
        if (!callee || library_find(callee)->result != RESULT_OPAQUE) {
            record_doubt(race, REASON_MAY_INPUT_OUTPUT, event,
                         query_printf(race->query, "what `%s` reads may depend on the order of the threads",
                                      query_text(race->query, event->node->children[0])));
            return true;
        }
    }
    query_assume(race->query, ASSUME_ANY_OUTPUT_ORDER, NULL);
    return true;
}
