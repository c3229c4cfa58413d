#include "frontend/link/needs.h"

#include "frontend/ast/operand.h"
#include "frontend/link/topics.h"

typedef struct {
    Arena *arena;
    SymbolTable *table;
    GHashTable *seen;   /* Function and Variable */
    GPtrArray *reached; /* Node: the roots that are yet to be searched, and those that were */
    bool is_in_loop;
} Search;

bool is_implementations(const Function *function)
{
    return function->is_library &&
           (g_str_has_prefix(function->name, "omp_") || g_str_has_prefix(function_symbol(function), "__"));
}

static const Node *root_of(const Node *node)
{
    while (node->parent)
        node = node->parent;
    return node;
}

static bool note_name(const Node *node, const void *data)
{
    const Search *search = data;
    const Function *function = node->kind == NODE_FUNCTION ? node->function : NULL;
    const Variable *variable =
        node->kind == NODE_VARIABLE && is_at_file_scope(node->variable) ? node->variable : NULL;
    if (!(function || variable) ||
        !g_hash_table_add(search->seen, function ? (void *)function : (void *)variable))
        return false;
    const Node *own = function ? function->body : variable->initializer;
    if (own)
        g_ptr_array_add(search->reached, (void *)root_of(own));
    if (function ? !function->is_static && !is_implementations(function)
                 : variable->storage == STORAGE_EXTERNAL) {
        Reference need = {function ? function_symbol(function) : variable_symbol(variable), NULL,
                          function != NULL, search->is_in_loop};
        g_ptr_array_add(search->table->needs, arena_copy(search->arena, &need, sizeof need));
    }
    return false;
}

static void search_reached(Search *search, unsigned from)
{
    for (unsigned i = from; i < search->reached->len; i++)
        node_find_with_clauses(search->reached->pdata[i], note_name, search);
}

/* Searches the outermost loops and constructs. Returns whether there is one. */
static bool search_loops(Search *search, const Node *node)
{
    if (node->loop || node->directive) {
        node_find_with_clauses(node, note_name, search);
        return true;
    }
    bool has_one = false;
    for (unsigned i = 0; i < node->count; i++)
        has_one |= node->children[i] && search_loops(search, node->children[i]);
    return has_one;
}

/* Adds the callers in this file too, as they may pass their own arguments on. */
static void ask_for_callers(Search *search, GPtrArray *functions)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        if (!function || !g_hash_table_add(listed, (void *)function))
            continue;
        if (!function->is_static)
            add_ask_for_callers(search->arena, function, search->table->late_asks);
        for (unsigned j = 0; function->calls && j < function->calls->len; j++)
            g_ptr_array_add(functions, root_of(function->calls->pdata[j])->function);
    }
}

void find_needs(Arena *arena, const Program *program, SymbolTable *table)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) reached = g_ptr_array_new(), judged = g_ptr_array_new();
    Search search = {arena, table, seen, reached, true};
    table->needs = arena_list(arena);
    table->asks = arena_list(arena);
    table->late_asks = arena_list(arena);
    for (unsigned i = 0; i < program->top_level->len; i++) {
        const Node *root = program->top_level->pdata[i];
        if (root->function && search_loops(&search, root)) {
            g_ptr_array_add(judged, root->function);
            add_asks(arena, root, table->asks);
        }
    }
    search_reached(&search, 0);
    unsigned within = reached->len;
    for (unsigned i = 0; i < within; i++)
        add_asks(arena, reached->pdata[i], table->asks);
    ask_for_callers(&search, judged);
    /* What runs before a loop, in its function or in a caller, sets what the loop works on. */
    search.is_in_loop = false;
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < judged->len; i++)
        if (judged->pdata[i] && g_hash_table_add(listed, judged->pdata[i]))
            g_ptr_array_add(reached, ((const Function *)judged->pdata[i])->body->parent);
    search_reached(&search, within);
}
