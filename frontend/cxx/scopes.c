/* The ends of scopes, where destructors run ([stmt.jump]); and expressions whose value is discarded, which
 * are not read ([expr.context]). Directives are attached by now, and the tree is not yet linked. */
#include "frontend/cxx/lowering.h"

typedef struct {
    Lowering *lowering;
    GPtrArray *live; /* Variable: those that have a destructor, the oldest first */
    Node *destroyed;
    unsigned loop, choice; /* how many were live where the innermost loop's body, or loop or switch, began */
} Scopes;

static void destroy_from(const Scopes *scopes, Site *site, unsigned first)
{
    for (unsigned i = scopes->live->len; i-- > first;) {
        Variable *variable = scopes->live->pdata[i];
        Site own = {scopes->lowering, variable->declaration, NULL};
        destroy_object(&own, use(&own, variable));
        if (own.steps)
            run(site, site_block(&own));
    }
}

static void destroy_members(const Scopes *scopes, Site *site)
{
    if (scopes->destroyed)
        destroy_subobjects(site, scopes->destroyed);
}

static Node *discarded(Lowering *lowering, Node *node)
{
    const Node *inner = node_unwrapped(node);
    Site site = {lowering, node, NULL};
    if (!node->type)
        return node;
    if (node->op == OP_COMMA)
        node->children[1] = discarded(lowering, node->children[1]);
    bool is_object = inner->kind == NODE_VARIABLE || inner->kind == NODE_MEMBER ||
                     inner->kind == NODE_INDEX || inner->op == OP_DEREFERENCE;
    if (!is_object || node->type->is_volatile || !is_lvalue(node))
        return node;
    Node *rest = inner->kind == NODE_VARIABLE ? site_value(&site, NULL) : address_of(&site, node);
    rest->directive = node->directive;
    for (Directive *directive = rest->directive; directive; directive = directive->inner)
        directive->statement = rest;
    return rest;
}

static bool add_live(const Scopes *scopes, const Node *declarations)
{
    Lowering *lowering = scopes->lowering;
    unsigned before = scopes->live->len;
    for (unsigned i = 0; i < declarations->count; i++) {
        Variable *variable = declarations->children[i]->variable;
        if (variable_is_local(variable) && !is_plain(lowering, variable->type) &&
            (!variable->is_hidden || g_hash_table_contains(lowering->scoped, variable)))
            g_ptr_array_add(scopes->live, variable);
    }
    return scopes->live->len > before;
}

static Node *leave_scopes(const Scopes *scopes, Node *jump)
{
    Site site = {scopes->lowering, jump, NULL}, ending = site_beside(&site);
    destroy_from(scopes, &ending,
                 jump->kind == NODE_BREAK      ? scopes->choice
                 : jump->kind == NODE_CONTINUE ? scopes->loop
                                               : 0);
    if (jump->kind == NODE_RETURN)
        destroy_members(scopes, &ending);
    if (!ending.steps)
        return jump;
    Node *value = jump->kind == NODE_RETURN ? jump->children[0] : NULL;
    if (value && value->type->kind == TYPE_VOID)
        run(&site, g_steal_pointer(&jump->children[0]));
    else if (value)
        jump->children[0] = held(&site, value);
    run(&site, jump->kind == NODE_GOTO
                   ? opaque(&site, "a `goto` in the scope of an object that has a destructor", NULL, 0)
                   : site_block(&ending));
    run(&site, jump);
    return site_block(&site);
}

static Node *close_node(Scopes *scopes, Node *node);

static void close_block(Scopes *scopes, Node *block, bool has_value)
{
    unsigned first = scopes->live->len;
    Site site = {scopes->lowering, block, NULL};
    for (unsigned i = 0; i < block->count; i++) {
        Node *statement = close_node(scopes, block->children[i]);
        const Node *inner = statement;
        while (inner->kind == NODE_LABEL || inner->kind == NODE_CASE)
            inner = inner->children[0];
        if (inner->kind == NODE_DECLARATIONS)
            add_live(scopes, inner);
        bool is_value = has_value && i + 1 == block->count && statement->type;
        if (is_value && scopes->live->len > first && statement->type->kind != TYPE_VOID) {
            statement = held(&site, statement);
            destroy_from(scopes, &site, first);
            g_ptr_array_set_size(scopes->live, (int)first);
        }
        run(&site, is_value ? statement : discarded(scopes->lowering, statement));
    }
    destroy_from(scopes, &site, first);
    g_ptr_array_set_size(scopes->live, (int)first);
    block->count = site.steps ? site.steps->len : 0;
    block->children = site_block(&site)->children;
}

static bool holds_statement(const Node *node, unsigned at)
{
    if (node->kind == NODE_IF || node->kind == NODE_SWITCH)
        return at > 0;
    if (node->kind == NODE_BINARY || node->kind == NODE_CAST)
        return at == 0 &&
               (node->op == OP_COMMA || (node->kind == NODE_CAST && node->type->kind == TYPE_VOID));
    return node_is_loop(node) ? at != LOOP_TEST
                              : at == 0 && (node->kind == NODE_CASE || node->kind == NODE_LABEL);
}

/* A declaration that is all of an arm or a body ends at once. */
static Node *close_child(Scopes *scopes, const Node *parent, unsigned at)
{
    Node *child = parent->children[at];
    bool is_alone = child->kind == NODE_DECLARATIONS &&
                    (parent->kind == NODE_IF || (node_is_loop(parent) && at == LOOP_BODY));
    if (is_alone) {
        Site site = {scopes->lowering, child, NULL};
        run(&site, child);
        child = site_block(&site);
    }
    child = close_node(scopes, child);
    return holds_statement(parent, at) ? discarded(scopes->lowering, child) : child;
}

/* Those of a loop's first clause end behind it. */
static Node *close_loop(Scopes *scopes, Node *loop)
{
    Scopes inner = *scopes;
    unsigned first = scopes->live->len;
    const Node *start = loop->children[LOOP_START];
    bool has_objects = start && start->kind == NODE_DECLARATIONS && add_live(scopes, start);
    inner.loop = inner.choice = scopes->live->len;
    for (unsigned i = 0; i < loop->count; i++)
        if (loop->children[i])
            loop->children[i] = close_child(&inner, loop, i);
    if (!has_objects)
        return loop;
    Site site = {scopes->lowering, loop, NULL};
    run(&site, loop);
    destroy_from(scopes, &site, first);
    g_ptr_array_set_size(scopes->live, (int)first);
    return site_block(&site);
}

static Node *close_node(Scopes *scopes, Node *node)
{
    if (node_is_loop(node))
        return close_loop(scopes, node);
    if (node->kind == NODE_BLOCK || (node->kind == NODE_BLOCK_VALUE && node->count == 1)) {
        close_block(scopes, node->kind == NODE_BLOCK ? node : node->children[0],
                    node->kind == NODE_BLOCK_VALUE);
        return node;
    }
    Scopes inner = *scopes;
    inner.choice = node->kind == NODE_SWITCH ? scopes->live->len : scopes->choice;
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            node->children[i] = close_child(&inner, node, i);
    return node->kind >= NODE_GOTO && node->kind <= NODE_RETURN ? leave_scopes(scopes, node) : node;
}

void close_scopes(Lowering *lowering, Node **body, Node *destroyed)
{
    g_autoptr(GPtrArray) live = g_ptr_array_new();
    Scopes scopes = {lowering, live, destroyed, 0, 0};
    *body = close_node(&scopes, *body);
    Site site = {lowering, *body, NULL}, ending = site_beside(&site);
    destroy_members(&scopes, &ending);
    if (!ending.steps)
        return;
    run(&site, *body);
    run(&site, site_block(&ending));
    *body = site_block(&site);
}
