#include "analysis/facts/control_flow.h"

#include <string.h>

/* Whether going from `from` to `to` enters a loop or an expression past its beginning. */
static bool enters_construct(const Node *from, const Node *to)
{
    for (const Node *outer = to->parent; outer && !node_contains(outer, from); outer = outer->parent)
        if (node_is_loop(outer) || outer->kind == NODE_OPAQUE || outer->kind == NODE_BLOCK_VALUE)
            return true;
    return false;
}

static bool is_jump(const Node *node, const void *data)
{
    (void)data;
    return node->kind >= NODE_CASE && node->kind <= NODE_RETURN;
}

static bool jumps_to(const Node *node, const void *label)
{
    return node->kind == NODE_GOTO && node->target == label;
}

static bool is_label(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_LABEL || node->kind == NODE_CASE;
}

/* The statements form a loop if nothing else leads into them, and nothing that they declare outlives them. */
const Node *retry_end(const Node *label)
{
    const Node *block = label->parent, *end = NULL;
    bool is_plain = true, stays_plain = block->kind == NODE_BLOCK &&
                                        block->parent->kind != NODE_BLOCK_VALUE &&
                                        !node_find(label->children[0], is_label, NULL);
    for (unsigned i = 0; i < block->count; i++) {
        const Node *statement = block->children[i];
        if (!statement || statement->first < label->first)
            continue;
        stays_plain &= statement == label ||
                       (statement->kind != NODE_DECLARATIONS && !node_find(statement, is_label, NULL));
        if (node_find(statement, jumps_to, label)) {
            end = statement;
            is_plain = stays_plain;
        }
    }
    return is_plain ? end : NULL;
}

static bool is_retry(const Node *jump)
{
    const Node *end = retry_end(jump->target);
    return end && jump->first <= end->last;
}

static bool is_irregular(const Node *node, const void *data)
{
    const Node *root = data;
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    switch (node->kind) {
    case NODE_GOTO:
        if (!node->target)
            return true;
        return node_contains(root, node->target) &&
               (node->target->first < node->first ? !is_retry(node) : enters_construct(node, node->target));
    case NODE_CASE:
        return node_contains(root, node) && (!node->target || enters_construct(node->target, node));
    case NODE_BREAK:
    case NODE_CONTINUE: /* compilers differ on one that stands in a loop's header */
        if (!node_contains(root, node))
            return false;
        for (const Node *outer = node->parent; outer && outer != node->target; outer = outer->parent)
            if (node_is_loop(outer))
                return true;
        return !node->target;
    case NODE_OPAQUE:
        return node_contains(root, node) && node_find(node, is_jump, NULL);
    default:
        return callee && strstr(callee->name, "setjmp") && node_contains(root, node);
    }
}

const Node *irregular_jump(const Node *root, const Node *body)
{
    return node_find(body, is_irregular, root);
}

static bool leaves(const Node *node, const void *loop)
{
    if (node->kind == NODE_BREAK)
        return node->target == loop;
    return node->kind == NODE_RETURN ||
           (node->kind == NODE_GOTO && node->target && !node_contains(loop, node->target));
}

const Node *leaving_jump(const Node *loop)
{
    return node_find(loop, leaves, loop);
}
