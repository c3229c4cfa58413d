#include "analysis/suspects/by_hand.h"

#include "analysis/execute/call_contexts.h"
#include "frontend/ast/print.h"

/* A call for its effect alone, with at most a pointer for an argument. */
static const Node *as_lock_call(const Node *statement)
{
    while (statement->kind == NODE_CAST || statement->kind == NODE_PAREN)
        statement = statement->children[0];
    const Function *callee = statement->kind == NODE_CALL ? callee_of(statement) : NULL;
    return callee && (!callee->body || callee->is_replaceable) &&
                   (statement->count == 1 ||
                    (statement->count == 2 && statement->children[1]->type->kind == TYPE_POINTER))
               ? statement
               : NULL;
}

static bool are_a_pair(const Node *a, const Node *b)
{
    g_autoptr(Arena) arena = arena_new();
    return callee_of(a) != callee_of(b) && a->count == b->count &&
           (a->count == 1 ||
            g_str_equal(spell_code(arena, a->children[1]), spell_code(arena, b->children[1])));
}

bool is_between_lock_calls(const Node *node, const Node *root)
{
    for (; node != root && node->parent; node = node->parent) {
        const Node *block = node->parent;
        for (unsigned i = 0; block->kind == NODE_BLOCK && block->children[i] != node && i + 1 < block->count;
             i++) {
            const Node *before = as_lock_call(block->children[i]);
            for (unsigned j = block->count - 1; before && j > i && block->children[j] != node; j--)
                if (as_lock_call(block->children[j]) && are_a_pair(before, as_lock_call(block->children[j])))
                    return true;
        }
    }
    return false;
}

bool may_protect(const Directive *directive, const Variable *variable)
{
    if (!unmodelled_part(directive))
        return directive->ordered > 0;
    const char *text = directive->expanded ? directive->expanded : directive->text;
    return directive->is_unread || has_name(text, "ordered") ||
           (variable && has_name(text, variable->name) &&
            !directive_item(directive, variable, SHARING_SHARED));
}

/* A lock that is not set and unset as a pair, or a loop that spins on an atomic or volatile variable. */
static bool follows_waiting(const LoopQuery *query, const Event *event)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *other = events->pdata[i];
        if (other->kind == EVENT_OBSTACLE && other->code == REASON_TANGLED_LOCKS)
            return true;
        bool is_sign = other->at.is_volatile || (other->sync.held && other->sync.held->kind == LOCK_ATOMIC) ||
                       (other->kind == EVENT_OBSTACLE && other->node->kind == NODE_CALL);
        if (i < event->order && is_sign && event->sync.has_waited && other->iteration &&
            !other->iteration->is_bounded)
            return true;
    }
    return false;
}

static bool is_equation(const Term *term, const void *data)
{
    (void)data;
    return term->kind == TERM_IS_ZERO;
}

/* Whether it only happens in a thread that has tested and set something under protection. */
static bool follows_claim(const LoopQuery *query, const Event *event)
{
    const GPtrArray *events = query->target.events;
    g_autoptr(GPtrArray) parts =
        term_conjuncts(term_given(query->terms, event->guard, query->iteration->guard));
    for (unsigned i = 0; i + 1 < event->order; i++) {
        const Event *read = events->pdata[i];
        if (read->kind != EVENT_READ || !read->sync.held || read->sync.held == event->sync.held ||
            !read->value || read->value->kind == TERM_CONSTANT)
            continue;
        bool is_set = false, is_tested = false;
        for (unsigned j = i + 1; j < event->order; j++) {
            const Event *write = events->pdata[j];
            is_set |= write->kind == EVENT_WRITE && write->sync.held == read->sync.held &&
                      write->at.address == read->at.address;
        }
        for (unsigned j = 0; is_set && j < parts->len; j++) {
            Term *part = parts->pdata[j];
            is_tested |= part->kind != TERM_AT_LEAST_ZERO && term_mentions(query->terms, part, read->value) &&
                         term_find(query->terms, part, is_equation, NULL);
        }
        if (is_tested)
            return true;
    }
    return false;
}

bool seems_protected(const LoopQuery *query, const Event *event)
{
    const Object *object = base_object(event->at.base);
    for (const Scope *scope = event->sync.scope; scope; scope = scope->outer)
        if (may_protect(scope->directive, object ? object->variable : NULL) ||
            (scope->directive->constructs == OMP_TASK && scope != query->state->scope &&
             node_contains(query->loop, scope->directive->statement)))
            return true;
    if (event->at.is_volatile || is_between_lock_calls(event->node, query->loop))
        return true;
    for (const Frame *frame = event->frame; frame && frame != query->target.frame; frame = frame->caller)
        if (frame->call && is_between_lock_calls(frame->call, query->loop))
            return true;
    return follows_waiting(query, event) || follows_claim(query, event);
}
