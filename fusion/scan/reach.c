#include "fusion/scan/reach.h"

#include "frontend/ast/operand.h"

typedef struct {
    Arena *arena;
    const Directive *directive;
    GPtrArray *origins;
    GHashTable *listed; /* each origin, as text */
    GHashTable *seen;   /* Function and Variable */
    GPtrArray *roots;   /* Node: the code that it reaches */
    bool *calls_pointer;
} Reach;

static void add_origin(const Reach *reach, const Origin *origin)
{
    const char *name = origin->macro ? origin->macro : origin->path;
    if (!g_hash_table_add(reach->listed, g_strdup_printf("%u %u %s", origin->first, origin->last, name)))
        return;
    Origin copy = *origin;
    *(origin->macro ? &copy.macro : &copy.path) = arena_printf(reach->arena, "%s", name);
    g_ptr_array_add(reach->origins, arena_copy(reach->arena, &copy, sizeof copy));
}

static void add_origins(const Reach *reach, const GPtrArray *origins, unsigned from)
{
    for (unsigned i = from; origins && i < origins->len; i++)
        add_origin(reach, origins->pdata[i]);
}

/* Where the directive's function declares a variable and sets it. Other loops have their own use for it. */
static void add_settings(const Reach *reach, const Variable *variable)
{
    const Node *statement = reach->directive->statement;
    for (unsigned i = 0; variable->changes && i < variable->changes->len; i++) {
        const Node *change = variable->changes->pdata[i], *around = change;
        while (around->parent && !node_is_loop(around) && !node_contains(around, statement))
            around = around->parent;
        if (node_contains(around, statement) && change->place.file)
            add_origin(reach, &(Origin){change->place.file->path, change->place.line,
                                        place_at(change->place, change->end).line, NULL});
    }
}

static bool follow(const Node *node, const void *data)
{
    const Reach *reach = data;
    *reach->calls_pointer |= node->kind == NODE_CALL && !callee_of(node);
    if (node->kind == NODE_FUNCTION && g_hash_table_add(reach->seen, node->function)) {
        add_origins(reach, node->function->origins, 0);
        if (node->function->body)
            g_ptr_array_add(reach->roots, node->function->body);
    } else if (node->kind == NODE_VARIABLE && g_hash_table_add(reach->seen, node->variable)) {
        add_origins(reach, node->variable->origins, 0);
        add_settings(reach, node->variable);
        if (node->variable->initializer)
            g_ptr_array_add(reach->roots, node->variable->initializer);
    }
    return false;
}

static bool follow_address(const Node *node, const void *reach)
{
    const Node *user = node->parent;
    while (user && (user->kind == NODE_CAST || user->kind == NODE_PAREN))
        user = user->parent;
    bool is_called = user && user->kind == NODE_CALL && node_contains(user->children[0], node);
    return node->kind == NODE_FUNCTION && !is_called && follow(node, reach);
}

static unsigned follow_roots(const Reach *reach, unsigned from)
{
    for (; from < reach->roots->len; from++)
        node_find_with_clauses(reach->roots->pdata[from], follow, reach);
    return from;
}

GPtrArray *directive_reach(Arena *arena, const Program *program, const Directive *directive)
{
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    Reach reach = {arena, directive, arena_list(arena), listed, seen, roots, &(bool){false}};
    if (!directive->function || !directive->statement)
        return reach.origins;
    add_origins(&reach, directive->function->origins, 1);
    g_ptr_array_add(roots, directive->statement);
    unsigned done = follow_roots(&reach, 0);
    for (unsigned i = 0; *reach.calls_pointer && i < program->top_level->len; i++)
        node_find(program->top_level->pdata[i], follow_address, &reach);
    follow_roots(&reach, done);
    return reach.origins;
}
