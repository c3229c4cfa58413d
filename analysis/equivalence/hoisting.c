#include "analysis/equivalence/hoisting.h"

#include "analysis/facts/control_flow.h"

/* Whether the node may trap, or depends on more than locals that only their names lead to. */
static bool is_unmovable(const Node *node, const void *usage)
{
    if (node->kind == NODE_VARIABLE)
        return !variable_is_local(node->variable) || !type_is_scalar(node->type) || node->type->is_volatile ||
               ((const Usage *)usage)->variables[node->variable->index].is_exposed;
    return !(node->kind <= NODE_FLOAT || node->kind == NODE_PAREN || node->kind == NODE_CAST ||
             (node->kind == NODE_BINARY && node->op <= OP_MULTIPLY) ||
             (node->kind == NODE_UNARY && node->op == OP_NEGATE));
}

static bool is_set_in(const Node *node, const void *statement)
{
    const Variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
    return variable && (node_changes(statement, variable) ||
                        (variable->declaration && node_contains(statement, variable->declaration)));
}

static bool jumps_within_function(const Node *node, const void *root)
{
    return node->kind != NODE_RETURN && is_jump_or_label(node, root);
}

static bool is_movable(const NormalForm *form, const Node *node)
{
    return node->kind == NODE_DECLARE && !node_find(node->children[0], is_unmovable, form->usage);
}

/* A statement that stands for two nodes, as a `return` may, is not passed. */
static bool may_pass(const NormalForm *form, const Node *declaration, const Node *before)
{
    return before->kind != NODE_RETURN && !is_movable(form, before) &&
           !node_mentions(before, declaration->variable) &&
           !node_find(declaration->children[0], is_set_in, before) &&
           !node_find(before, jumps_within_function, before);
}

GPtrArray *with_hoisted_declarations(const NormalForm *form, const GPtrArray *statements)
{
    GPtrArray *moved = arena_list(form->arena);
    for (unsigned i = 0; i < statements->len; i++) {
        const Node *node = ((const Statement *)statements->pdata[i])->node;
        unsigned at = i;
        while (at > 0 && is_movable(form, node) &&
               may_pass(form, node, ((const Statement *)moved->pdata[at - 1])->node))
            at--;
        g_ptr_array_insert(moved, (int)at, statements->pdata[i]);
    }
    return moved;
}
