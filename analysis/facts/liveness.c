#include "analysis/facts/liveness.h"

#include "frontend/ast/operand.h"

typedef struct {
    const Variable *variable;
    const Node *start;
    GHashTable *ended;  /* Node: the walk has gone on from its end */
    GHashTable *labels; /* Node: the walk has gone on from this label */
    const Node *reader;
    bool obeys_directives;
    bool is_strict;    /* it follows only paths that are sure to be taken, and to keep the value */
    GPtrArray *passed; /* if it is set, gets loops from whose end the walk has gone on */
} Walk;

static void walk_after(Walk *walk, const Node *node);
static bool passes(Walk *walk, const Node *node);

static void enter_label(Walk *walk, const Node *label)
{
    if (g_hash_table_add(walk->labels, (void *)label) && passes(walk, label->children[0]))
        walk_after(walk, label);
}

static void enter_cases(Walk *walk, const Node *node, const Node *choice)
{
    if (node && node->kind == NODE_CASE && node->target == choice)
        enter_label(walk, node);
    for (unsigned i = 0; node && i < node->count; i++)
        enter_cases(walk, node->children[i], choice);
}

static bool passes_jump(Walk *walk, const Node *jump)
{
    const Node *target = jump->target;
    if (!target)
        walk->reader = walk->is_strict ? NULL : jump;
    else if (jump->kind != NODE_GOTO)
        walk_after(walk, jump->kind == NODE_BREAK ? target : target->children[LOOP_BODY]);
    else
        enter_label(walk, target);
    return false;
}

static bool passes_all(Walk *walk, const Node *node, unsigned from)
{
    for (unsigned i = from; i < node->count; i++)
        if (!passes(walk, node->children[i]))
            return false;
    return true;
}

static bool passes_name(Walk *walk, const Node *node)
{
    if (node->variable != walk->variable)
        return true;
    bool is_address = lvalue_extent(node)->parent->op == OP_ADDRESS;
    walk->reader = walk->is_strict && is_address ? NULL : node;
    return !walk->is_strict;
}

static bool passes_by_kind(Walk *walk, const Node *node)
{
    Node *const *parts = node->children;
    switch (node->kind) {
    case NODE_VARIABLE:
        return passes_name(walk, node);
    case NODE_ASSIGN:
        if (node->op == OP_NONE && node_unwrapped(parts[0])->kind == NODE_VARIABLE)
            return passes(walk, parts[1]) && node_unwrapped(parts[0])->variable != walk->variable;
        break;
    case NODE_DECLARE:
        return passes(walk, parts[0]) && (node->variable != walk->variable || !parts[0]);
    case NODE_BLOCK:
    case NODE_DECLARATIONS:
    case NODE_LABEL:
    case NODE_CASE:
    case NODE_PAREN:
        return passes_all(walk, node, 0);
    case NODE_BINARY:
        if (node->op == OP_COMMA)
            return passes_all(walk, node, 0);
        break;
    case NODE_IF:
        if (passes(walk, parts[0])) {
            bool then = passes(walk, parts[1]);
            return passes(walk, parts[2]) || then;
        }
        return false;
    case NODE_FOR:
    case NODE_WHILE:
        if (!passes(walk, parts[LOOP_START]) || !passes(walk, parts[LOOP_TEST]))
            return false;
        if (passes(walk, parts[LOOP_BODY]))
            passes(walk, parts[LOOP_STEP]);
        return true;
    case NODE_SWITCH:
        passes(walk, parts[0]);
        enter_cases(walk, parts[1], node);
        return true;
    case NODE_RETURN:
        passes(walk, parts[0]);
        return false;
    case NODE_GOTO:
    case NODE_BREAK:
    case NODE_CONTINUE:
        return passes_jump(walk, node);
    default:
        break;
    }
    for (unsigned i = 0; i < node->count; i++)
        passes(walk, parts[i]);
    return true;
}

static bool makes_private(const Directive *directive, const Variable *variable)
{
    bool is_counter = false;
    for (unsigned level = 0; associated_loop(directive, level); level++)
        is_counter |= loop_counter(associated_loop(directive, level)) == variable;
    return directive_item(directive, variable, SHARING_PRIVATE) ||
           (is_counter && !(directive->constructs & OMP_SIMD) &&
            !directive_item(directive, variable, SHARING_LASTPRIVATE));
}

static bool has_private(const Node *node, const Variable *variable)
{
    for (const Directive *directive = node->directive; directive; directive = directive->inner)
        if (makes_private(directive, variable))
            return true;
    return false;
}

bool is_privatized(const Node *node, const Variable *variable)
{
    while (node && !has_private(node, variable))
        node = node->parent;
    return node != NULL;
}

/* Of the data-sharing clauses, these three alone take no value from the original (2.19.4). */
static bool may_read(const Item *item)
{
    Sharing sharing = item->clause->sharing;
    return sharing != SHARING_SHARED && sharing != SHARING_PRIVATE && sharing != SHARING_LASTPRIVATE;
}

/* A copy of the value need not be used, so an item is no sure reader. Nor do those of the directive count
 * that a suggestion would replace. */
static void read_names(Walk *walk, const Directive *directive)
{
    if (walk->is_strict || (directive->statement == walk->start && !walk->obeys_directives))
        return;
    for (unsigned i = 0; i < directive->items->len && !walk->reader; i++)
        if (may_read(directive->items->pdata[i]))
            passes_name(walk, ((const Item *)directive->items->pdata[i])->node);
    for (unsigned i = 0; i < directive->mentions->len && !walk->reader; i++)
        passes_name(walk, directive->mentions->pdata[i]);
}

/* The clauses of a directive see the original, and those of the next see its copy. */
static void read_clauses_on(Walk *walk, const Node *statement)
{
    for (const Directive *directive = statement->directive; directive; directive = directive->inner) {
        for (unsigned i = 0; i < directive->operands->len; i++)
            passes(walk, ((const Operand *)directive->operands->pdata[i])->code);
        read_names(walk, directive);
        if (walk->obeys_directives && makes_private(directive, walk->variable))
            return;
    }
}

/* Whether the value may survive from the node's beginning to its end. */
static bool passes(Walk *walk, const Node *node)
{
    if (!node || walk->reader)
        return !node;
    read_clauses_on(walk, node);
    if (walk->reader)
        return false;
    if (walk->obeys_directives && has_private(node, walk->variable))
        return !walk->is_strict || !node_changes(node, walk->variable);
    if (!walk->is_strict)
        return passes_by_kind(walk, node);
    bool branches = node->kind == NODE_IF || node->kind == NODE_SWITCH || node->kind == NODE_CONDITIONAL ||
                    (node->kind == NODE_BINARY && (node->op == OP_AND || node->op == OP_OR));
    return (branches ? passes(walk, node->children[0]) : passes_by_kind(walk, node)) &&
           !node_changes(node, walk->variable);
}

static void walk_after(Walk *walk, const Node *node)
{
    const Node *parent = node->parent;
    if (!parent || walk->reader || !g_hash_table_add(walk->ended, (void *)node))
        return;
    bool goes_on = true;
    if (parent->kind == NODE_BLOCK) {
        unsigned at = 0;
        while (parent->children[at] != node)
            at++;
        while (goes_on && ++at < parent->count) {
            goes_on = passes(walk, parent->children[at]);
            if (goes_on && walk->passed && parent->children[at] && parent->children[at]->loop)
                g_ptr_array_add(walk->passed, parent->children[at]);
        }
    } else if (node_is_loop(parent) && node == parent->children[LOOP_BODY]) {
        goes_on = passes(walk, parent->children[LOOP_STEP]) && passes(walk, parent->children[LOOP_TEST]);
        if (goes_on)
            passes(walk, node);
    } else if (parent->kind == NODE_BLOCK_VALUE || parent->kind == NODE_OPAQUE) {
        walk->reader = walk->is_strict ? NULL : parent;
    }
    if (goes_on)
        walk_after(walk, parent);
}

const Node *sure_reader_after(const Node *statement, const Variable *variable)
{
    g_autoptr(GHashTable) ended = g_hash_table_new(NULL, NULL), labels = g_hash_table_new(NULL, NULL);
    Walk walk = {variable, statement, ended, labels, NULL, true, true, NULL};
    if (!variable->declaration || !node_contains(statement, variable->declaration))
        walk_after(&walk, statement);
    return walk.reader;
}

const Node *reader_after(const Usage *usage, const Node *statement, const Variable *variable)
{
    GHashTable **dead_ends = &usage->variables[variable->index].dead_ends;
    if ((variable->declaration && node_contains(statement, variable->declaration)) ||
        (*dead_ends && g_hash_table_contains(*dead_ends, statement)))
        return NULL;
    g_autoptr(GHashTable) ended = g_hash_table_new(NULL, NULL), labels = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) passed = g_ptr_array_new();
    Walk walk = {variable, statement, ended, labels, NULL, usage->obeys_directives, false, passed};
    walk_after(&walk, statement);
    for (unsigned i = 0; !walk.reader && i < passed->len; i++) {
        *dead_ends = *dead_ends ? *dead_ends : arena_set(usage->arena);
        g_hash_table_add(*dead_ends, passed->pdata[i]);
    }
    return walk.reader;
}

typedef struct {
    const Node *loop;
    const Variable *variable;
} Exposure;

static bool exposes_outside(const Node *node, const void *data)
{
    const Exposure *exposure = data;
    return node->kind == NODE_VARIABLE && node->variable == exposure->variable &&
           !node_contains(exposure->loop, node) && node_exposes(node);
}

bool is_live_after(const Usage *usage, const Node *loop, const Variable *variable)
{
    const Node *root = loop;
    while (root->parent)
        root = root->parent;
    if (!variable_is_local(variable) || variable->is_unusual ||
        (usage->variables[variable->index].is_exposed &&
         node_find_with_clauses(root, exposes_outside, &(Exposure){loop, variable})))
        return true;
    return reader_after(usage, loop, variable) != NULL;
}
