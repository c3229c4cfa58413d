#include "analysis/execute/bound_call.h"

#include "analysis/execute/expression.h"
#include "analysis/memory/operators.h"

static bool is_call(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_CALL;
}

static bool reaches_runtime(const Usage *usage, const Function *function, GHashTable *seen)
{
    const GPtrArray *callees = usage->functions[function->index].callees;
    bool reaches = g_str_has_prefix(function->name, "omp_");
    bool is_new = g_hash_table_add(seen, (void *)function);
    for (unsigned i = 0; is_new && !reaches && i < callees->len; i++)
        reaches = reaches_runtime(usage, callees->pdata[i], seen);
    return reaches;
}

static bool may_ask_runtime(const Node *node, const void *state)
{
    if (node->kind != NODE_CALL)
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return !callee_of(node) || reaches_runtime(((const State *)state)->usage, callee_of(node), seen);
}

/* Whether the location is made anew by the evaluation that began at this time. */
static bool is_callees_own(const Location *at, unsigned time)
{
    const Object *object = base_object(at->base);
    return object && object->is_automatic && (object->birth > time || !object->variable);
}

/* The crossing has the loop's invariant checked for it. */
static bool stays_unchanged(State *state, Iteration *iteration, const Location *at)
{
    Location whole = at->address && at->address->depth < iteration->depth ? *at : location_spread(*at);
    if (loop_may_change(state, iteration, &whole))
        return false;
    if (!iteration->settled)
        g_ptr_array_add(iteration->crossings, arena_copy(state->arena, &whole, sizeof whole));
    return true;
}

/* Runs the expression once more, only to see what it touches. Whatever gives another value each time, such as
 * `rand`, leaves a write or an obstacle, unless it is one of OpenMP's routines. */
static bool is_repeatable(State *state, Iteration *iteration, const Node *bound)
{
    Target *judged = state->target;
    Target probe = judged ? *judged
                          : (Target){.node = iteration->node,
                                     .frame = state->frame,
                                     .depth = G_MAXUINT,
                                     .time = G_MAXUINT,
                                     .escaped = arena_set(state->arena)};
    probe.events = arena_list(state->arena);
    const Visitor *visitor = g_steal_pointer(&state->visitor);
    unsigned time = state->clock, trail = state->trail->len;
    Term *guard = state->guard;
    state->target = &probe;
    evaluate(state, bound);
    memory_undo(state, trail);
    state->target = judged;
    state->visitor = visitor;
    state->guard = guard;
    bool repeats = state->fuel >= 0 && !node_find(bound, may_ask_runtime, state);
    for (unsigned i = 0; i < probe.events->len && repeats; i++) {
        const Event *event = probe.events->pdata[i];
        if (event->kind == EVENT_READ && !is_callees_own(&event->at, time))
            repeats = stays_unchanged(state, iteration, &event->at);
        else if (event->kind == EVENT_WRITE)
            repeats = is_callees_own(&event->at, time);
        else
            repeats = event->kind != EVENT_OBSTACLE && event->kind != EVENT_CONSTRUCT;
    }
    return repeats;
}

Term *evaluate_test(State *state, Iteration *iteration, const Node *test)
{
    const Node *comparison = node_unwrapped(test);
    if (iteration->node->kind != NODE_FOR || comparison->kind != NODE_BINARY || comparison->op < OP_LESS ||
        comparison->op > OP_NOT_EQUAL || !node_find(comparison, is_call, NULL) ||
        node_has_side_effect(comparison))
        return evaluate_condition(state, test);
    Term *sides[2];
    for (unsigned i = 0; i < 2; i++) {
        const Node *side = comparison->children[i];
        Term *value = sides[i] = evaluate(state, side);
        if (value->depth >= iteration->depth && type_is_integer(side->type) &&
            node_find(side, is_call, NULL) && is_repeatable(state, iteration, side))
            sides[i] = term_intern(state->terms, (Term){.kind = TERM_OPAQUE,
                                                        .type = side->type,
                                                        .value = ++state->clock,
                                                        .depth = iteration->depth - 1,
                                                        .low = MAX(value->low, type_lowest(side->type)),
                                                        .high = MIN(value->high, type_highest(side->type))});
    }
    return operate(state, comparison->op, comparison->type, sides[0], comparison->children[0]->type, sides[1],
                   comparison->children[1]->type);
}
