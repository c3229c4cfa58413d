#include "analysis/order/signals.h"

#include "analysis/dependence/cursors.h"
#include "analysis/dependence/exposed_reads.h"
#include "analysis/memory/alias.h"
#include "analysis/threads/task.h"
#include "analysis/threads/team.h"

#include <string.h>

GPtrArray *signals_of(const LoopQuery *region)
{
    GPtrArray *signals = arena_list(region->state->arena);
    for (unsigned i = 0; i < region->target.events->len; i++)
        if (((const Event *)region->target.events->pdata[i])->kind == EVENT_SIGNAL)
            g_ptr_array_add(signals, region->target.events->pdata[i]);
    return signals;
}

/* Whether a thread that gets to the event has passed the other one, or will. */
static bool goes_with(const LoopQuery *region, const Event *event, const Event *other)
{
    Terms *terms = region->terms;
    Term *rest = term_given(terms, other->guard, event->guard);
    return iteration_contains(other->iteration, event->iteration) &&
           (rest == terms->yes || is_impossible(region, term_not(terms, rest), event->guard));
}

/* The region's only store to the flag, if it is outside of all loops and tasks. */
static const Event *only_store(const LoopQuery *region, const Event *signal)
{
    const Event *store = NULL;
    for (unsigned i = 0; i < region->target.events->len; i++) {
        const Event *event = region->target.events->pdata[i];
        if (event->kind != EVENT_WRITE ||
            relation(region->state, &signal->awaited->at, &event->at, true) == RELATION_APART)
            continue;
        if (store || event->iteration != region->iteration ||
            deferred_task(event->sync.scope) != deferred_task(signal->sync.scope))
            return NULL;
        store = event;
    }
    return region->target.has_unseen_writes ? NULL : store;
}

/* Whether no other thread than the one that has the event makes the store. */
static bool is_by_storer(const LoopQuery *region, const Event *event, const Event *store)
{
    Terms *terms = region->terms;
    Term *thread = region->iteration->counter,
         *differ = term_not(terms, term_equal(terms, thread, second(region, thread)));
    const Scope *share = share_of(region->target.team, store);
    return (share && share == share_of(region->target.team, event) &&
            !(share->directive->constructs & OMP_ANY_LOOP)) ||
           is_impossible(region, differ, term_and(terms, event->guard, second(region, store->guard)));
}

static bool has_order(const Directive *directive, ClauseName name)
{
    bool has_any = directive_clause(directive, OMPC_ACQUIRE) || directive_clause(directive, OMPC_RELEASE);
    return directive_clause(directive, name) || directive_clause(directive, OMPC_ACQUIRE_RELEASE) ||
           (directive->constructs == OMP_FLUSH && !has_any);
}

static bool sets_default_order(const Program *program)
{
    for (unsigned i = 0; i < program->directives->len; i++)
        if (strstr(((const Directive *)program->directives->pdata[i])->expanded, "atomic_default_mem_order"))
            return true;
    return false;
}

/* Whether the access to the flag has this order itself, or a flush gives it between that and `event`.
 * `passed` is where the thread is sure to have made the access. A flush with a list orders only what it
 * names, and a critical section flushes too (15.8.6). */
static bool is_flushed(const LoopQuery *region, const Event *access, const Event *passed, const Event *event,
                       ClauseName order, Approximation mode)
{
    const Directive *own = access->sync.scope ? access->sync.scope->directive : NULL;
    if (!access->sync.held || access->sync.held->kind != LOCK_ATOMIC || !own || own->constructs != OMP_ATOMIC)
        return mode == OVER;
    for (unsigned i = MIN(access->order, event->order); i < MAX(access->order, event->order); i++) {
        const Event *flush = region->target.events->pdata[i];
        const Directive *directive = flush->kind == EVENT_CONSTRUCT ? flush->sync.scope->directive : NULL;
        if (mode == OVER ? (directive && directive != own) || flush->kind == EVENT_OBSTACLE ||
                               (flush->sync.held && flush->sync.held->kind != LOCK_ATOMIC)
                         : directive && directive->constructs == OMP_FLUSH && has_order(directive, order) &&
                               !directive_clause(directive, OMPC_ARGUMENT) &&
                               ((flush->iteration == passed->iteration &&
                                 goes_with(region, order == OMPC_RELEASE ? passed : event, flush)) ||
                                (order == OMPC_ACQUIRE && flush->iteration == access->iteration &&
                                 goes_with(region, access, flush))))
            return true;
    }
    return has_order(own, order) || (mode == OVER && sets_default_order(region->state->program));
}

static bool share_lock(const LoopQuery *region, const Event *store, const Event *read)
{
    const HeldLock *own = store->sync.held, *other = read->sync.held;
    return own && (own->kind == LOCK_CRITICAL || own->kind == LOCK_ROUTINE) && own->kind == other->kind &&
           own->lock == other->lock && own->lock->depth < region->target.depth;
}

static bool flag_orders(const LoopQuery *region, const Event *signal, const Event *before, const Event *after,
                        Approximation mode)
{
    bool may_follow = signal->order < after->order ||
                      shared_depth(signal->iteration, after->iteration) > region->target.depth;
    if (mode == OVER
            ? !may_follow || term_given(region->terms, signal->guard, after->guard) == region->terms->no
            : signal->order > after->order || !goes_with(region, after, signal))
        return false;
    const Event *store = only_store(region, signal), *read = signal->awaited;
    if (!store || !is_by_storer(region, before, store))
        return mode == OVER;
    if (before->order > store->order ||
        (mode == UNDER && deferred_task(before->sync.scope) != deferred_task(store->sync.scope)))
        return false;
    return (mode == OVER && before == store) || share_lock(region, store, read) ||
           (is_flushed(region, store, store, before, OMPC_RELEASE, mode) &&
            is_flushed(region, read, signal, after, OMPC_ACQUIRE, mode));
}

/* The one thread has held the lock since before the last barrier, so the other gets it only afterwards. */
static bool lock_orders(const LoopQuery *region, const Event *signal, const Event *before, const Event *after)
{
    Terms *terms = region->terms;
    bool is_kept = false;
    for (const HeldLock *held = before->sync.held; held; held = held->older)
        is_kept |= held->has_passed_barrier && held->lock == signal->value &&
                   term_given(terms, held->guard, before->guard) == terms->yes;
    return is_kept && !deferred_task(before->sync.scope) && !deferred_task(signal->sync.scope) &&
           signal->order < after->order && signal->sync.barriers == after->sync.barriers &&
           goes_with(region, after, signal);
}

bool is_signalled(const LoopQuery *region, const GPtrArray *signals, const Pair *pair, Approximation mode)
{
    const Event *events[] = {pair->first->event, pair->second->event};
    for (unsigned i = 0; i < 2 * signals->len; i++) {
        const Event *signal = signals->pdata[i / 2], *before = events[i % 2], *after = events[1 - i % 2];
        if (signal->awaited ? flag_orders(region, signal, before, after, mode)
                            : mode == OVER || lock_orders(region, signal, before, after))
            return true;
    }
    return false;
}

bool is_signal_itself(const LoopQuery *region, const GPtrArray *signals, const Pair *pair)
{
    for (unsigned i = 0; i < signals->len; i++) {
        const Event *signal = signals->pdata[i];
        if (signal->awaited == pair->first->event && only_store(region, signal) == pair->second->event)
            return true;
    }
    return false;
}
