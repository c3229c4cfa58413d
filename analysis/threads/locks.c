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
    while (held && (held->kind != kind || held->lock != lock))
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

static bool is_in_shared_loop(const State *state)
{
    const Scope *scope = state->scope;
    while (scope && !(scope->directive->constructs & (OMP_FOR | OMP_PARALLEL | OMP_TASK | OMP_SIMD)))
        scope = scope->outer;
    return scope && (scope->directive->constructs & OMP_FOR) && !(scope->directive->constructs & OMP_SIMD);
}

static bool may_be_sign(const Term *term, const void *loop)
{
    unsigned depth = ((const Iteration *)loop)->depth;
    return term->depth >= depth &&
           (term->kind == TERM_OPAQUE || term->kind == TERM_DISTURBED ||
            (term->kind == TERM_LOAD && (term->data || term->operands[0]->depth < depth)));
}

/* Its counter runs towards a bound, and no other way out of it hangs on what it sees of other threads. */
static bool is_counted(State *state, const Iteration *iteration)
{
    const Node *test = iteration->node->children[LOOP_TEST];
    const Node *comparison = test && iteration->primary ? node_bare(test) : NULL;
    return comparison && comparison->kind == NODE_BINARY && comparison->op >= OP_LESS &&
           comparison->op <= OP_GREATER_EQUAL && iteration->node->kind == NODE_FOR &&
           !term_find(state->terms, term_given(state->terms, iteration->end_guard, iteration->guard),
                      may_be_sign, iteration);
}

/* Threads that go round a loop in step, from barrier to barrier, do not wait for each other's signs. */
void note_wait(State *state, const Iteration *iteration)
{
    const Team *team = state->team;
    if (scope_of_loop(state, iteration->node) || is_counted(state, iteration))
        return;
    for (unsigned i = 0; team && i < iteration->stores->len; i++)
        if (((const Store *)iteration->stores->pdata[i])->at.base == team->barriers->address)
            return;
    record_wait(state);
    /* Waiting only takes races away. An iteration that waits for a later one would not end without a team. */
    if (team && !is_in_shared_loop(state))
        record_obstacle(state, iteration->node, REASON_WAITING_LOOP,
                        "a loop may wait for another thread, and what that orders is not modelled");
}

bool lock_covers(State *state, const HeldLock *held, const Event *event)
{
    return term_given(state->terms, held->guard, event->guard) != state->terms->no;
}
