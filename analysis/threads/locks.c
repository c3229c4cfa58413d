#include "analysis/threads/locks.h"

#include "analysis/threads/construct.h"
#include "analysis/threads/team.h"

void acquire(State *state, LockKind kind, Term *lock, const DirectiveClause *reduction)
{
    Term *guard = state->guard;
    if (state->team && kind != LOCK_REDUCTION) {
        Term *is_late = term_truth(state->terms, state_fresh(state, TERM_DISTURBED, &type_truth));
        state->guard = term_and(state->terms, guard, is_late);
        for (Team *team = state->team; team; team = team->outer) {
            forget_locations(state, team->locked_writes, state_depth(state));
            team->has_synchronised = true;
        }
        state->guard = guard;
        state->exchanges++;
    }
    HeldLock held = {.older = state->held,
                     .kind = kind,
                     .lock = lock,
                     .guard = guard,
                     .iteration = state->iteration,
                     .reduction = reduction,
                     .time = ++state->clock,
                     .trail_length = state->trail->len};
    if (kind == LOCK_ROUTINE && state->team && state->team->hands_over && state->target &&
        state->target->team == state->team && guard != state->terms->no)
        record_event(state, EVENT_SIGNAL, state->team->iteration->node)->value = lock;
    state->held = arena_copy(state->arena, &held, sizeof held);
}

static void note_tangle(State *state, const Node *node)
{
    record_obstacle(state, node, REASON_TANGLED_LOCKS,
                    "a lock is not set and unset as a pair, so it may order the threads in ways that are not "
                    "modelled");
}

/* Events keep the list as it was, so those above the released one are made anew. */
static const HeldLock *without(State *state, const HeldLock *held, const HeldLock *released)
{
    HeldLock *copy = arena_copy(state->arena, held, sizeof *held);
    if (held != released)
        copy->older = without(state, held->older, released);
    else
        copy->guard = term_and(state->terms, held->guard,
                               term_not(state->terms, term_given(state->terms, state->guard, held->guard)));
    return copy->guard == state->terms->no || (held == released && held->kind != LOCK_ROUTINE) ? copy->older
                                                                                               : copy;
}

void release(State *state, LockKind kind, Term *lock, const Node *node)
{
    const HeldLock *held = state->held;
    while (held && (held->kind != kind || held->lock != lock ||
                    (kind == LOCK_ROUTINE && state->guard != state->terms->no &&
                     term_given(state->terms, held->guard, state->guard) == state->terms->no)))
        held = held->older;
    if (!held || held->iteration != state->iteration) {
        note_tangle(state, node);
        return;
    }
    if (kind == LOCK_ROUTINE && term_given(state->terms, held->guard, state->guard) != state->terms->yes)
        note_tangle(state, node);
    for (Team *team = state->team; team && kind != LOCK_REDUCTION; team = team->outer)
        note_shared_writes(state, team->locked_writes, team,
                           (Store **)&state->trail->pdata[held->trail_length],
                           state->trail->len - held->trail_length);
    state->held = without(state, state->held, held);
}

void expect_locks(State *state, const HeldLock *before, const Node *node)
{
    for (; state->held && (!before || state->held->time > before->time); state->held = state->held->older) {
        Term *guard = state->guard;
        state->guard = state->held->guard;
        note_tangle(state, node);
        state->guard = guard;
    }
}

static const HeldLock *past_barrier(State *state, const HeldLock *held, const HeldLock *before)
{
    if (held == before)
        return held;
    HeldLock *copy = arena_copy(state->arena, held, sizeof *held);
    copy->has_passed_barrier = term_given(state->terms, state->guard, held->guard) == state->terms->yes;
    copy->older = past_barrier(state, held->older, before);
    return copy;
}

void keep_locks(State *state, const HeldLock *before, const Node *barrier)
{
    bool is_plain = state->iteration == state->team->iteration;
    for (const HeldLock *held = state->held; held != before; held = held->older)
        is_plain &=
            held->kind == LOCK_ROUTINE && held->lock->depth < state->iteration->depth &&
            term_mentions(state->terms, term_given(state->terms, held->guard, state->iteration->guard),
                          state->iteration->counter);
    if (!is_plain || state->held == before) {
        expect_locks(state, before, barrier);
        return;
    }
    record_wait(state);
    state->team->hands_over = true;
    state->held = past_barrier(state, state->held, before);
}

bool lock_covers(State *state, const HeldLock *held, const Event *event)
{
    return term_given(state->terms, held->guard, event->guard) != state->terms->no;
}
