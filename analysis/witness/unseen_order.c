#include "analysis/witness/unseen_order.h"

#include "analysis/dependence/access_groups.h"

enum { MAX_LOCK_ARGUMENTS = 4 };

bool may_synchronise(const Event *event)
{
    if (event->kind != EVENT_OBSTACLE)
        return false;
    const Type *type = event->node->type;
    bool is_unseen = event->code == REASON_UNKNOWN_CALL || event->code == REASON_INDIRECT_CALL ||
                     event->code == REASON_COMPLEX_CALL || event->code == REASON_UNSUPPORTED;
    return is_unseen && (!type || type->kind == TYPE_VOID || type_is_integer(type));
}

static bool is_floating(const Type *type)
{
    while (type->element)
        type = type->element;
    return type->kind == TYPE_FLOAT;
}

static bool is_result_slot(const Node *argument)
{
    argument = node_bare(argument);
    const Variable *variable = argument->kind == NODE_UNARY && argument->op == OP_ADDRESS
                                   ? node_bare(argument->children[0])->variable
                                   : NULL;
    return variable && variable_is_local(variable) && type_is_integer(variable->type);
}

/* It is given only numbers, and the code stores what it computes from the answer. */
static bool computes_number(const LoopQuery *query, const Event *call)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = 1; i < call->node->count; i++)
        if (call->node->children[i]->type->element)
            return false;
    for (unsigned i = call->order; call->answer && call->node->count > 1 && i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_WRITE && event->value && event->value != call->answer &&
            !is_iteration_local(query, event->at.base) &&
            term_mentions(query->terms, event->value, call->answer))
            return true;
    }
    return false;
}

/* A function that takes a format, many arguments, floats or several places for results is there for another
 * purpose. A single address may name a lock, whatever it points to. */
static bool may_be_lock_routine(const LoopQuery *query, const Event *event)
{
    const Node *call = event->node;
    if (!may_synchronise(event) || call->kind != NODE_CALL)
        return may_synchronise(event);
    const Function *callee = callee_of(call);
    bool fits = call->count <= MAX_LOCK_ARGUMENTS + 1 &&
                !(callee && callee->is_variadic && !callee->is_library && callee->parameters->len > 0);
    unsigned slots = 0;
    for (unsigned i = 1; fits && i < call->count; i++) {
        fits =
            !is_floating(call->children[i]->type) || (call->count == 2 && call->children[i]->type->element);
        slots += is_result_slot(call->children[i]);
    }
    return (fits && slots < 2 && !computes_number(query, event)) || (callee && callee->is_library);
}

/* One routine may do both, if a constant tells it which. */
static bool may_be_opposites(const Node *lock, const Node *unlock)
{
    if (lock->kind != NODE_CALL || unlock->kind != NODE_CALL || !callee_of(lock) ||
        callee_of(lock) != callee_of(unlock) || callee_of(lock)->is_library)
        return true;
    for (unsigned i = 1; i < MIN(lock->count, unlock->count); i++) {
        const Node *one = node_bare(lock->children[i]), *other = node_bare(unlock->children[i]);
        if ((one->kind == NODE_INTEGER || other->kind == NODE_INTEGER) &&
            (one->kind != other->kind || one->value != other->value))
            return true;
    }
    return lock == unlock;
}

static bool share_inner_loop(const LoopQuery *query, const Event *a, const Event *b)
{
    const Iteration *own = a->iteration, *other = b->iteration;
    while (own->depth > query->target.depth + 1)
        own = own->outer;
    while (other->depth > query->target.depth + 1)
        other = other->outer;
    return own == other && own != query->iteration;
}

/* The outermost loop around the call that the access is not in, or NULL. */
static const Iteration *loop_beside(const Event *call, const Event *access)
{
    const Iteration *beside = NULL, *other = access->iteration;
    for (const Iteration *own = call->iteration; own != other;) {
        if (own->depth < other->depth) {
            other = other->outer;
            continue;
        }
        beside = own;
        own = own->outer;
    }
    return beside;
}

/* A loop may take several locks, or try until it has one. */
static Term *is_called(const LoopQuery *query, const Event *call, const Event *access)
{
    const Iteration *loop = loop_beside(call, access);
    return term_given(query->terms, loop ? loop->entry : call->guard, access->guard);
}

/* Something locks on each way to the access, or under the very condition under which something unlocks. */
static bool may_be_locked(const LoopQuery *query, const Event *access, const GPtrArray *routines)
{
    Terms *terms = query->terms;
    Term *is_locked = terms->no;
    for (unsigned i = 0; i < routines->len; i++) {
        const Event *lock = routines->pdata[i];
        for (unsigned j = i + 1; j < routines->len && lock->order < access->order; j++) {
            const Event *unlock = routines->pdata[j];
            if (unlock->order < access->order || !may_be_opposites(lock->node, unlock->node) ||
                (loop_beside(unlock, access) && !loop_beside(lock, access)))
                continue;
            Term *when = is_called(query, lock, access);
            if (when != terms->no &&
                (when == is_called(query, unlock, access) || when->depth < query->target.depth))
                return true;

            is_locked = term_or(terms, is_locked, when);
        }
    }
    return is_locked != terms->no && is_impossible(query, term_not(terms, is_locked), access->guard);
}

/* Threads that make one access have passed the same barriers, unless they go round a loop to take turns. */
static bool may_pass_barrier(const LoopQuery *query, const Event *first, const Event *other)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (!may_synchronise(event))
            continue;
        bool is_between = MIN(first->order, other->order) < i && i < MAX(first->order, other->order);
        bool is_in_loop = event->iteration != query->iteration && may_be_lock_routine(query, event);
        if (is_between ||
            (is_in_loop &&
             (share_inner_loop(query, event, first) || share_inner_loop(query, event, other))) ||
            (is_in_loop && i < first->order && event->node->count == 1))
            return true;
    }
    return false;
}

bool may_be_ordered_unseen(const LoopQuery *query, const Event *first, const Event *other)
{
    const GPtrArray *events = query->target.events;
    g_autoptr(GPtrArray) routines = g_ptr_array_new();
    for (unsigned i = 0; i < events->len; i++)
        if (may_be_lock_routine(query, events->pdata[i]))
            g_ptr_array_add(routines, events->pdata[i]);
    return (query->target.team && may_pass_barrier(query, first, other)) ||
           (may_be_locked(query, first, routines) &&
            (first == other || may_be_locked(query, other, routines)));
}
