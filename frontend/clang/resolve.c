/* The links in a finished tree: parents, source order, jump targets, loops, and where names are used. */
#include "frontend/clang/reader.h"

static Node *enclosing(Node *node, bool loop, bool choice)
{
    for (Node *outer = node->parent; outer; node = outer, outer = outer->parent)
        if ((loop && node_is_loop(outer) && node == outer->children[LOOP_BODY]) ||
            (choice && outer->kind == NODE_SWITCH))
            return outer;
    return NULL;
}

static void add_counters(GPtrArray *counters, const Node *node)
{
    if (!node)
        return;
    if (node->kind == NODE_DECLARE && node->children[0] && !node->variable->is_hidden)
        g_ptr_array_add(counters, node->variable);
    if (node->kind == NODE_ASSIGN && node_bare(node->children[0])->kind == NODE_VARIABLE)
        g_ptr_array_add(counters, node_bare(node->children[0])->variable);
    for (unsigned i = 0; i < node->count; i++)
        add_counters(counters, node->children[i]);
}

static void add_loop(Reader *reader, Node *node, unsigned depth)
{
    Loop *loop = ARENA_NEW(reader->arena, Loop, 1);
    *loop = (Loop){.place = node->place, .depth = depth, .function = reader->function, .node = node};
    loop->counters = arena_list(reader->arena);
    if (node->kind == NODE_FOR)
        add_counters(loop->counters, node->children[LOOP_START]);
    node->loop = loop;
    g_ptr_array_add(reader->program->loops, loop);
}

typedef struct {
    Reader *reader;
    GHashTable *labels; /* name -> Node, or NULL for a name that `__label__` gave to several */
    GPtrArray *gotos;
} Linker;

static void link_node(Linker *linker, Node *node, unsigned depth)
{
    Reader *reader = linker->reader;
    node->first = ++reader->node_count;
    node_list_uses(reader->arena, node);
    bool is_for = node->kind == NODE_FOR || (node->kind == NODE_OPAQUE && node->is_implicit);
    if (is_for && node->place.line > 0 && reader->function)
        add_loop(reader, node, ++depth);
    if (node->kind == NODE_BREAK || node->kind == NODE_CONTINUE || node->kind == NODE_CASE)
        node->target = enclosing(node, node->kind != NODE_CASE, node->kind != NODE_CONTINUE);
    if (node->kind == NODE_LABEL)
        g_hash_table_insert(linker->labels, (void *)node->text,
                            g_hash_table_contains(linker->labels, node->text) ? NULL : node);
    if (node->kind == NODE_GOTO && node->text)
        g_ptr_array_add(linker->gotos, node);
    for (unsigned i = 0; i < node->count; i++) {
        if (!node->children[i])
            continue;
        node->children[i]->parent = node;
        link_node(linker, node->children[i], depth);
    }
    node->last = reader->node_count;
}

void link_tree(Reader *reader, Node *root)
{
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) gotos = g_ptr_array_new();
    link_node(&(Linker){reader, labels, gotos}, root, 0);
    for (unsigned i = 0; i < gotos->len; i++) {
        Node *jump = gotos->pdata[i];
        jump->target = g_hash_table_lookup(labels, jump->text);
    }
    g_ptr_array_add(reader->program->top_level, root);
}
