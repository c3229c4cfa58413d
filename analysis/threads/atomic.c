#include "analysis/threads/atomic.h"

typedef struct {
    const Directive *directive;
    const Frame *frame;
    Event **events;
    unsigned count;
} Atomic;

/* Whether the access is an operand of the statement's own form, and not within a subscript, a callee, or the
 * expression that an update brings in. */
static bool is_operand(const Atomic *atomic, const Event *event)
{
    const Node *statement = atomic->directive->statement;
    if (event->kind > EVENT_WRITE || event->frame != atomic->frame || !node_contains(statement, event->node))
        return false;
    bool is_store =
        directive_clause(atomic->directive, OMPC_WRITE) && !directive_clause(atomic->directive, OMPC_CAPTURE);
    for (const Node *node = event->node; node != statement && node->parent; node = node->parent) {
        const Node *user = node->parent;
        if (user->kind == NODE_INDEX || user->kind == NODE_MEMBER || user->kind == NODE_CALL ||
            user->op == OP_DEREFERENCE ||
            (user->kind == NODE_ASSIGN && user->children[1] == node && (user->op != OP_NONE || is_store)))
            return false;
    }
    return true;
}

static bool is_accessed_like(const Atomic *atomic, const Event *event, EventKind kind)
{
    for (unsigned i = 0; i < atomic->count; i++) {
        const Event *other = atomic->events[i];
        if (other->kind == kind && other->at.address == event->at.address && is_operand(atomic, other))
            return true;
    }
    return false;
}

/* Where the statement names its `x`: what it reads, what it writes, or with a captured value what it does
 * both to. */
static const Node *find_target(const Atomic *atomic)
{
    const Directive *directive = atomic->directive;
    EventKind kind = directive_clause(directive, OMPC_READ) ? EVENT_READ : EVENT_WRITE;
    for (unsigned i = 0; i < atomic->count; i++) {
        const Event *event = atomic->events[i];
        if (event->kind == kind && is_operand(atomic, event) &&
            (!directive_clause(directive, OMPC_CAPTURE) || is_accessed_like(atomic, event, EVENT_READ)))
            return event->node;
    }
    return NULL;
}

/* Through a choice of pointers, the target has several addresses. */
static bool is_atomic(const Atomic *atomic, const Node *target, const Event *event)
{
    for (unsigned i = 0; i < atomic->count; i++)
        if (atomic->events[i]->node == target && atomic->events[i]->at.address == event->at.address)
            return is_operand(atomic, event);
    return false;
}

void narrow_atomic(State *state, const Directive *directive, unsigned first)
{
    const GPtrArray *events = state->target->events;
    if (first == events->len)
        return;
    Atomic atomic = {directive, state->frame, (Event **)events->pdata + first, events->len - first};
    const Node *target = find_target(&atomic);
    for (unsigned i = 0; i < atomic.count; i++)
        if (!is_atomic(&atomic, target, atomic.events[i]))
            atomic.events[i]->sync.held = state->held->older;
}
