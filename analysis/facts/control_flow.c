#include "analysis/facts/control_flow.h"

#include "frontend/ast/operand.h"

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

static bool takes_address_of(const Node *node, const void *variable)
{
    return node->op == OP_ADDRESS && node->kind == NODE_UNARY && node_mentions(node, variable);
}

typedef struct {
    const Node *first, *last; /* statements of one block */
} Stretch;

static bool is_within(const Stretch *stretch, const Node *node)
{
    return node && stretch->first->first <= node->first && node->first <= stretch->last->last;
}

/* Whether the node leads into the stretch past its beginning, or uses what is declared there. */
static bool reaches_into(const Node *node, const void *data)
{
    const Stretch *stretch = data;
    if (node->kind == NODE_CASE)
        return is_within(stretch, node) && !is_within(stretch, node->target);
    if (is_within(stretch, node))
        return false;
    if (node->kind == NODE_GOTO)
        return node->target != stretch->first && is_within(stretch, node->target);
    return node->kind == NODE_VARIABLE && is_within(stretch, node->variable->declaration);
}

/* A pointer to it could outlive the iteration that the loop makes it for. */
static bool lasts_beyond_pass(const Node *statement)
{
    for (unsigned i = 0; statement->kind == NODE_DECLARATIONS && i < statement->count; i++) {
        const Variable *variable = statement->children[i]->variable;
        if (!variable || !type_is_scalar(variable->type) ||
            node_find(statement->parent, takes_address_of, variable))
            return true;
    }
    return false;
}

/* The statements form a loop if nothing else leads into them, and nothing that they declare outlives them. So
 * it takes in those that follow, as far as they do either. */
const Node *retry_end(const Node *label)
{
    const Node *block = label->parent, *body = block;
    if (block->kind != NODE_BLOCK || block->parent->kind == NODE_BLOCK_VALUE)
        return NULL;
    Stretch stretch = {label, NULL};
    for (unsigned i = 0; i < block->count; i++) {
        const Node *statement = block->children[i];
        if (statement && statement->first >= label->first &&
            (node_find(statement, jumps_to, label) ||
             (stretch.last && node_find_with_clauses(statement, reaches_into, &stretch))))
            stretch.last = statement;
    }
    for (unsigned i = 0; stretch.last && i < block->count; i++)
        if (is_within(&stretch, block->children[i]) && lasts_beyond_pass(block->children[i]))
            return NULL;
    while (body->parent)
        body = body->parent;
    return stretch.last && !node_find(body, reaches_into, &stretch) ? stretch.last : NULL;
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

bool is_jump_or_label(const Node *node, const void *root)
{
    if (node->kind == NODE_BREAK || node->kind == NODE_CONTINUE || node->kind == NODE_CASE)
        return !node->target || !node_contains(root, node->target) || node->target == root;
    return node->kind == NODE_LABEL || node->kind == NODE_GOTO || node->kind == NODE_RETURN;
}
