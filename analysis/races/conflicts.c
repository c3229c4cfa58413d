#include "analysis/races/conflicts.h"

#include "analysis/dependence/exposed_reads.h"
#include "analysis/races/degenerate_inputs.h"
#include "analysis/threads/locks.h"
#include "analysis/threads/task.h"
#include "analysis/witness/unseen_order.h"
#include "analysis/witness/witness.h"

GArray *find_parallel_pairs(const RaceQuery *race, const Group *group, MayHappenInParallel *in_parallel)
{
    const LoopQuery *query = race->query;
    /* To lanes, to `ordered` and to signals, an access's place in the iteration matters. */
    bool skips_repeats = !race->scope ? !race->signals || race->signals->len == 0
                                      : !((race->directive->constructs & OMP_SIMD) ||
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

static bool may_signal(const Event *first, const Event *other)
{
    return first->at.is_volatile || other->at.is_volatile || first->sync.has_waited || other->sync.has_waited;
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
    return race->is_obscured || may_signal(first, other) || (is_before && (is_after || !race->scope));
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

/* The same in each iteration and thread: a variable, a member, or the elements of a scratch array that an
 * inner loop goes through. Neither data nor the iteration decide which of those. */
static bool is_at_common_place(const RaceQuery *race, const Access *access)
{
    const LoopQuery *query = race->query;
    Terms *terms = query->terms;
    const Location *at = &access->event->at;
    if (!at->base || at->base->depth >= race->team->iteration->depth || !access->offset ||
        term_find(terms, access->offset, is_loop_data, query))
        return false;
    g_autoptr(GPtrArray) counters = term_collect(terms, access->offset, TERM_COUNTER),
                         parts = term_conjuncts(access->guard);
    for (unsigned i = 0; i < counters->len; i++) {
        const Term *counter = counters->pdata[i];
        if (counter->depth == query->target.depth)
            return false;
        for (unsigned j = 0; j < parts->len && counter->depth > query->target.depth; j++)
            if (term_mentions(terms, parts->pdata[j], counter) &&
                term_find(terms, parts->pdata[j], is_loop_data, query))
                return false;
    }
    return true;
}

static int compare_guards(const void *left, const void *right)
{
    const Access *a = *(const Access *const *)left, *b = *(const Access *const *)right;
    return a->guard->length != b->guard->length ? (int)a->guard->length - (int)b->guard->length
                                                : (int)a->event->order - (int)b->event->order;
}

/* The few that are easiest to get to. */
static GPtrArray *common_accesses(const RaceQuery *race, const Group *group, bool is_write)
{
    enum { MAX_ACCESSES = 6 };
    g_autoptr(GPtrArray) all = g_ptr_array_copy(group->accesses, NULL, NULL);
    GPtrArray *found = g_ptr_array_new();
    g_ptr_array_sort(all, compare_guards);
    for (unsigned i = 0; i < all->len && found->len < MAX_ACCESSES; i++) {
        Access *access = all->pdata[i];
        if (access->is_write == is_write && !access->is_repeat && is_at_common_place(race, access))
            g_ptr_array_add(found, access);
    }
    return found;
}

typedef struct {
    RaceQuery *race;
    const Group *group;
    MayHappenInParallel *in_parallel;
    Latitude latitude;
} Search;

static const Pair *race_between(const Search *search, const Access *access, const Access *write, Order order)
{
    RaceQuery *race = search->race;
    LoopQuery *query = race->query;
    Pair pair = {access, write, order, query->terms->yes};
    if (solver_is_spent(query->state->solver) || may_signal(access->event, write->event))
        return NULL;
    pair.also = term_and(query->terms, search->in_parallel(race, &pair, UNDER), is_plausible(race, &pair));
    return pair.also != query->terms->no && !may_be_ordered_unseen(query, access->event, write->event) &&
                   try_race_witness(query, search->group, &pair, search->latitude)
               ? arena_copy(query->state->arena, &pair, sizeof pair)
               : NULL;
}

/* Two threads at one store come first, as no barrier can stand between them. */
static const Pair *find_common_race(const Search *search, const GPtrArray *writes, const GPtrArray *reads)
{
    enum { MAX_MIXED = 3 };
    const Pair *pair = NULL;
    for (unsigned i = 0; i < writes->len && !pair; i++)
        pair = race_between(search, writes->pdata[i], writes->pdata[i], ORDER_FORWARD);
    for (unsigned i = 0; i < MIN(writes->len, MAX_MIXED) && !pair; i++)
        for (unsigned j = 0; j < MIN(reads->len, MAX_MIXED) && !pair; j++)
            for (Order order = ORDER_FORWARD; order <= ORDER_BACKWARD && !pair; order++)
                pair = race_between(search, reads->pdata[j], writes->pdata[i], order);
    return pair;
}

/* A place that is only stored to may be meant for the one iteration that finds something, so computed data
 * are chosen only for one that is also read. */
const Pair *find_race(RaceQuery *race, const Group *group, const GArray *pairs,
                      MayHappenInParallel *in_parallel)
{
    enum { SEARCH_WORK = 6000 };
    const Pair *pair = find_witness(race, group, pairs, in_parallel);
    if (pair || !race->team || (race->is_obscured && !race->keeps_order) || group->is_unstable ||
        (group->object && group->object->hidden != STATE_NONE))
        return pair;
    Solver *solver = race->query->state->solver;
    g_autoptr(GPtrArray) writes = common_accesses(race, group, true),
                         reads = common_accesses(race, group, false);
    Latitude most = reads->len > 0 ? CHOOSES_COMPUTED_DATA : CHOOSES_SCHEDULE;
    for (Latitude latitude = CHOOSES_SCHEDULE; latitude <= most && writes->len > 0 && !pair; latitude++) {
        long left = solver_allow(solver, SEARCH_WORK);
        solver_renew_nonlinear(solver);
        pair = find_common_race(&(Search){race, group, in_parallel, latitude}, writes, reads);
        solver_allow(solver, left);
    }
    return pair;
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
    bool pairs_tasks = query->target.pairs_tasks;
    if ((spans_teams(race) && !pairs_tasks) || !race->team ||
        (mode == OVER &&
         (is_in_own_group(race, pair->first->event) || is_in_own_group(race, pair->second->event))) ||
        (pairs_tasks ? is_iteration_local(query, base)
                     : base_object(base) && base->depth >= race->team->iteration->depth) ||
        (base_object(base) && base_object(other_base) && base != other_base))
        return terms->no;
    /* Locks that lie in the very object that both access are compared within it. */
    if (base && base == pair->first->event->at.base && other_base == pair->second->event->at.base)
        return term_equal(terms, term_subtract(terms, own->lock, base),
                          second(query, term_subtract(terms, other->lock, other_base)));
    return term_equal(terms, own->lock, second(query, other->lock));
}

/* A task may outlast the lock under which it was generated. */
static bool protects(const RaceQuery *race, const HeldLock *held, const Event *event, Approximation mode)
{
    State *state = race->query->state;
    const Scope *task = deferred_task(event->sync.scope);
    return lock_covers(state, held, event) &&
           (mode == UNDER || (term_given(state->terms, held->guard, event->guard) == state->terms->yes &&
                              (!task || task->time < held->time)));
}

/* A thread that sets a lock once does not keep out its own tasks by it. */
static bool is_set_once(const LoopQuery *query, const HeldLock *own, const HeldLock *other)
{
    return query->target.pairs_tasks && own->time == other->time &&
           (query->is_one_iteration || own->iteration->depth < query->target.depth);
}

Term *exclude_each_other(const RaceQuery *race, const Pair *pair, Approximation mode)
{
    const Event *a = pair->first->event, *b = pair->second->event;
    Term *excludes = race->query->terms->no;
    for (const HeldLock *own = a->sync.held; is_own_lock(race, own); own = own->older)
        for (const HeldLock *other = b->sync.held; is_own_lock(race, other); other = other->older)
            if (own->kind == other->kind && !is_set_once(race->query, own, other) &&
                protects(race, own, a, mode) && protects(race, other, b, mode))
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
