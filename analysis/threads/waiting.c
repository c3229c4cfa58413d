#include "analysis/threads/waiting.h"

#include "analysis/control/jump.h"
#include "analysis/execute/expression.h"
#include "analysis/execute/statement.h"
#include "analysis/threads/construct.h"
#include "analysis/threads/task.h"
#include "analysis/threads/team.h"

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

/* The loop's reads of what it shares, if they are all under protection and of one integer at a fixed place.
 */
static const Event *flag_read(const State *state, const Iteration *iteration)
{
    const GPtrArray *events = state->target->events;
    const Event *read = NULL;
    unsigned depth = state->team->iteration->depth;
    for (unsigned i = iteration->first_event; i < events->len; i++) {
        const Event *event = events->pdata[i];
        const Object *object = base_object(event->at.base);
        if (event->kind == EVENT_USE || event->kind == EVENT_CONSTRUCT ||
            (object && object->is_automatic && object->address->depth >= depth))
            continue;
        if (event->kind != EVENT_READ || !event->sync.held || !event->at.type ||
            !type_is_integer(event->at.type) || !event->at.address || event->at.address->depth >= depth ||
            read)
            return NULL;
        read = event;
    }
    return read;
}

/* A program begins with what its variables' definitions say (C11 6.7.9p10). */
static Term *value_before_team(State *state, const Location *flag)
{
    Term *value = memory_before(state, flag, state->team->iteration);
    const Object *object =
        value->kind == TERM_LOAD && !value->data && !value->iteration ? base_object(flag->address) : NULL;
    const Variable *variable = object && !object->is_automatic ? object->variable : NULL;
    const Frame *root = state->frame;
    while (root->caller)
        root = root->caller;
    if (!variable || !variable->is_defined || !type_is_integer(variable->type) || variable->is_weak ||
        !g_str_equal(root->function->name, "main") ||
        state->usage->functions[root->function->index].call_count > 0 ||
        program_has_hidden_uses(state->program))
        return value;
    const Node *first = variable->initializer ? node_bare(variable->initializer) : NULL;
    return !first                                             ? state->terms->no
           : first->kind == NODE_INTEGER && first->value <= 1 ? term_constant(state->terms, first->value)
                                                              : value;
}

/* One trip, from the test to the step. False unless it surely comes back for another. */
static bool goes_round(State *state, const Node *loop)
{
    const Node *test = loop->children[LOOP_TEST];
    Control before = control_now(state);
    if (loop->kind != NODE_DO && test && evaluate_condition(state, test) != state->terms->yes)
        return false;
    execute(state, loop->children[LOOP_BODY]);
    land_at(state, loop->children[LOOP_BODY]);
    execute(state, loop->children[LOOP_STEP]);
    return (loop->kind != NODE_DO || evaluate_condition(state, test) == state->terms->yes) &&
           control_rejoin(state, before);
}

/* Forgets what the stores from this one on have changed since the last call, which `known` keeps. True if
 * there is nothing. */
static bool is_settled(State *state, unsigned first_store, GHashTable *known)
{
    bool is_settled = true;
    for (unsigned i = first_store, end = state->trail->len; i < end; i++) {
        const Location *at = &((const Store *)state->trail->pdata[i])->at;
        Term *value = memory_peek(state, at);
        void *before = NULL;
        bool is_new = !g_hash_table_lookup_extended(known, at->address, NULL, &before);
        is_settled &= !is_new && (!before || before == value);
        value = value && (is_new || before == value) && value->kind == TERM_CONSTANT ? value : NULL;
        g_hash_table_insert(known, at->address, value);
        if (!value)
            memory_put(state, at, NULL);
    }
    return is_settled;
}

/* Whether the loop goes on for ever while the flag keeps the value. */
static bool waits_for_change(State *state, const Node *loop, const Location *flag, Term *value)
{
    enum { MAX_TRIPS = 4 };
    State saved = *state;
    unsigned trail = state->trail->len, jumps = state->jumps->len, trips = 0;
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    state->target = NULL;
    state->team = NULL;
    state->visitor = NULL;
    memory_put(state, flag, value);
    bool waits = false;
    while (!waits && trips++ < MAX_TRIPS && goes_round(state, loop))
        waits = is_settled(state, trail, known);
    memory_undo(state, trail);
    g_array_set_size(state->jumps, jumps);
    state->target = saved.target;
    state->team = saved.team;
    state->visitor = saved.visitor;
    state->guard = saved.guard;
    state->held = saved.held;
    state->stops = saved.stops;
    return waits;
}

static bool record_signal(State *state, const Iteration *iteration)
{
    const Target *target = state->target;
    if (!target || target->team != state->team || target->pairs_tasks || is_in_shared_loop(state) ||
        deferred_task(state->scope))
        return false;
    const Event *read = flag_read(state, iteration);
    Term *value = read ? value_before_team(state, &read->at) : NULL;
    Event *signal = value && waits_for_change(state, iteration->node, &read->at, value)
                        ? record_event(state, EVENT_SIGNAL, iteration->node)
                        : NULL;
    if (signal)
        signal->awaited = read;
    return signal != NULL;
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
    bool is_signal = team && record_signal(state, iteration);
    if (team && (is_signal || !state->target))
        forget_locations(state, team->writes, state_depth(state));
    if (is_signal)
        return;
    record_wait(state);
    /* Waiting only takes races away. An iteration that waits for a later one would not end without a team. */
    if (team && !is_in_shared_loop(state))
        record_obstacle(state, iteration->node, REASON_WAITING_LOOP,
                        "a loop may wait for another thread, and what that orders is not modelled");
}
