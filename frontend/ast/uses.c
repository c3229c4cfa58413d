#include "frontend/ast/uses.h"

static const Node *outside_parentheses(const Node *node)
{
    while (node->parent && node->parent->kind == NODE_PAREN)
        node = node->parent;
    return node;
}

static bool is_dereference(const Node *node)
{
    return node->kind == NODE_UNARY && node->op == OP_DEREFERENCE;
}

bool is_access(const Node *node)
{
    return node->kind == NODE_VARIABLE || node->kind == NODE_INDEX || node->kind == NODE_MEMBER ||
           is_dereference(node);
}

const Node *change_of(const Node *lvalue)
{
    const Node *whole = outside_parentheses(lvalue), *parent = whole->parent;
    return parent && (parent->kind == NODE_ASSIGN || node_is_step(parent)) && parent->children[0] == whole
               ? parent
               : NULL;
}

Use use_of(const Node *mention)
{
    const Node *node = outside_parentheses(mention);
    while (node->parent && is_access(node->parent) && node->type && !type_is_scalar(node->type))
        node = outside_parentheses(node->parent);
    const Node *parent = node->parent, *change = change_of(node);
    if (change)
        return change->kind == NODE_ASSIGN && change->op == OP_NONE ? USE_SETS : USE_MODIFIES;
    bool is_taken =
        parent && (parent->kind == NODE_OPAQUE || (parent->kind == NODE_UNARY && parent->op == OP_ADDRESS));
    return is_taken || (node->type && node->type->kind == TYPE_ARRAY) ? USE_ESCAPES : USE_READS;
}

static bool are_alike(const Node *left, const Node *right)
{
    if (!left || !right)
        return left == right;
    left = node_bare(left);
    right = node_bare(right);
    bool is_same = left->kind == right->kind && left->op == right->op && left->count == right->count &&
                   left->variable == right->variable && left->function == right->function &&
                   left->field == right->field && left->value == right->value && left->kind != NODE_ASSIGN &&
                   !node_is_step(left) &&
                   (left->kind != NODE_FLOAT || g_strcmp0(left->text, right->text) == 0);
    for (unsigned i = 0; is_same && i < left->count; i++)
        is_same = are_alike(left->children[i], right->children[i]);
    return is_same;
}

static UpdateKind kind_of(Operator op)
{
    static const UpdateKind kinds[OP_POST_DECREMENT + 1] = {[OP_ADD] = UPDATE_SUM,
                                                            [OP_SUBTRACT] = UPDATE_SUM,
                                                            [OP_MULTIPLY] = UPDATE_PRODUCT,
                                                            [OP_BIT_AND] = UPDATE_AND,
                                                            [OP_BIT_OR] = UPDATE_OR,
                                                            [OP_BIT_XOR] = UPDATE_XOR,
                                                            [OP_AND] = UPDATE_ALL,
                                                            [OP_OR] = UPDATE_ANY,
                                                            [OP_PRE_INCREMENT] = UPDATE_SUM,
                                                            [OP_PRE_DECREMENT] = UPDATE_SUM,
                                                            [OP_POST_INCREMENT] = UPDATE_SUM,
                                                            [OP_POST_DECREMENT] = UPDATE_SUM};
    return kinds[op];
}

/* The target again, as an operand of operators of this kind; or NULL. */
static const Node *operand_like(const Node *target, const Node *value, UpdateKind kind)
{
    value = node_bare(value);
    if (are_alike(target, value))
        return value;
    if (value->kind != NODE_BINARY || kind_of(value->op) != kind)
        return NULL;
    const Node *found = operand_like(target, value->children[0], kind);
    return found || value->op == OP_SUBTRACT ? found : operand_like(target, value->children[1], kind);
}

/* The target again, where the test orders it and the rival; or NULL. */
static const Node *compared_like(const Node *target, const Node *test, const Node *rival)
{
    test = node_bare(test);
    for (unsigned i = 0;
         i < 2 && test->kind == NODE_BINARY && test->op >= OP_LESS && test->op <= OP_GREATER_EQUAL; i++)
        if (are_alike(target, test->children[i]) && are_alike(rival, test->children[1 - i]))
            return node_bare(test->children[i]);
    return NULL;
}

/* The `if` without an `else` that holds nothing but this statement; or NULL. */
static const Node *guard_of(const Node *statement)
{
    while (statement->parent->kind == NODE_BLOCK && statement->parent->count == 1 &&
           statement->parent->parent)
        statement = statement->parent;
    const Node *guard = statement->parent;
    return guard->kind == NODE_IF && guard->children[1] == statement && !guard->children[2] ? guard : NULL;
}

static bool is_extreme(const Node *call)
{
    const Function *callee = call->kind == NODE_CALL && call->count == 3 ? callee_of(call) : NULL;
    return callee && callee->is_library &&
           (g_str_has_prefix(callee->name, "fmax") || g_str_has_prefix(callee->name, "fmin"));
}

/* `again` gets where a plain assignment reads its target. */
static UpdateKind read_assignment(const Node *assignment, const Node *again[2])
{
    const Node *target = assignment->children[0], *value = node_bare(assignment->children[1]),
               *guard = guard_of(assignment);
    if (value->kind == NODE_BINARY && kind_of(value->op)) {
        again[0] = operand_like(target, value, kind_of(value->op));
        if (again[0])
            return kind_of(value->op);
    }
    for (unsigned i = 1; i <= 2 && !again[0] && (value->kind == NODE_CONDITIONAL || is_extreme(value)); i++) {
        if (!are_alike(target, value->children[i]))
            continue;
        again[1] = node_bare(value->children[i]);
        again[0] = value->kind == NODE_CALL
                       ? again[1]
                       : compared_like(target, value->children[0], value->children[3 - i]);
    }
    if (!again[0] && guard)
        again[0] = compared_like(target, guard->children[0], value);
    return again[0] ? UPDATE_EXTREME : UPDATE_NONE;
}

static bool is_unused(const Node *node)
{
    const Node *whole = outside_parentheses(node), *parent = whole->parent;
    if (parent->kind == NODE_BINARY && parent->op == OP_COMMA)
        return parent->children[0] == whole || is_unused(parent);
    if (parent->kind == NODE_BLOCK)
        return !parent->parent || parent->parent->kind != NODE_BLOCK_VALUE ||
               parent->children[parent->count - 1] != whole;
    return node_is_loop(parent) ? parent->children[LOOP_TEST] != whole
           : parent->kind == NODE_IF || parent->kind == NODE_SWITCH
               ? parent->children[0] != whole
               : parent->kind == NODE_LABEL || parent->kind == NODE_CASE;
}

/* A clause names a variable, or a section of one array: no member, and nothing behind a second pointer. */
static const Node *named_base(const Node *lvalue)
{
    bool is_indirect = false;
    for (const Node *node = node_unwrapped(lvalue); node->kind != NODE_VARIABLE;) {
        bool is_offset = node->kind == NODE_BINARY && (node->op == OP_ADD || node->op == OP_SUBTRACT);
        if (!is_offset && (is_indirect || (node->kind != NODE_INDEX && !is_dereference(node))))
            return NULL;
        node = node_bare(node->children[!node->children[0]->type->element]);
        is_indirect |= node->type->kind == TYPE_POINTER;
        lvalue = node;
    }
    return node_unwrapped(lvalue);
}

static bool note_update(const Node *node, const void *updates)
{
    if ((node->kind != NODE_ASSIGN && !node_is_step(node)) || !is_unused(node))
        return false;
    const Node *places[3] = {node_unwrapped(node->children[0])};
    UpdateKind kind = node->op == OP_NONE ? read_assignment(node, places + 1) : kind_of(node->op);
    bool truncates = node->kind == NODE_ASSIGN && kind != UPDATE_EXTREME &&
                     type_is_integer(places[0]->type) &&
                     node_bare(node->children[1])->type->kind == TYPE_FLOAT;
    if (kind == UPDATE_NONE || truncates || places[0]->type->kind == TYPE_POINTER || !named_base(places[0]))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(places) && places[i]; i++) {
        g_hash_table_insert((GHashTable *)updates, (void *)places[i], GINT_TO_POINTER(kind));
        g_hash_table_insert((GHashTable *)updates, (void *)named_base(places[i]), GINT_TO_POINTER(kind));
    }
    return false;
}

GHashTable *find_updates(Arena *arena, const Node *body)
{
    GHashTable *updates = arena_set(arena);
    node_find(body, note_update, updates);
    return updates;
}

UpdateKind update_at(GHashTable *updates, const Node *node)
{
    return (UpdateKind)GPOINTER_TO_INT(g_hash_table_lookup(updates, node));
}

const Node *step_of(const Node *change)
{
    if (node_is_step(change))
        return change;
    const Node *value = node_bare(change->children[1]);
    if (change->op != OP_NONE)
        return kind_of(change->op) == UPDATE_SUM ? value : NULL;
    for (unsigned i = 0;
         value->kind == NODE_BINARY && kind_of(value->op) == UPDATE_SUM && i <= (value->op == OP_ADD); i++)
        if (are_alike(change->children[0], value->children[i]))
            return value->children[1 - i];
    return NULL;
}
