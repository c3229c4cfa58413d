#include "frontend/link/topics.h"

#include "frontend/ast/operand.h"

#define OVERLAPPING "overlapping arguments of "

enum { MAX_COPIES = 4, MAX_ARGUMENTS = 64 };

typedef struct {
    Arena *arena;
    GPtrArray *topics;
    bool wants_offers;
} Search;

bool is_about_function_pointers(const char *topic)
{
    return !g_str_has_prefix(topic, OVERLAPPING);
}

static void add_topic(const Search *search, const char *head, const char *name)
{
    g_autofree char *topic = g_strconcat(head, name, NULL);
    if (!g_ptr_array_find_with_equal_func(search->topics, topic, g_str_equal, NULL))
        g_ptr_array_add(search->topics, (void *)arena_printf(search->arena, "%s", topic));
}

static void add_member(const Search *search, const Field *field)
{
    g_autofree char *head = g_strconcat(field->record, ".", NULL);
    add_topic(search, head, field->name);
}

static bool leads_to_function(const Type *type)
{
    while (type && type->element)
        type = type->element;
    return type && type->kind == TYPE_FUNCTION;
}

static bool may_be_set(const Node *lvalue)
{
    const Node *user = lvalue->parent;
    if (user->kind == NODE_PAREN || (user->kind == NODE_INDEX && user->children[0] == lvalue))
        return may_be_set(user);
    return (user->kind == NODE_ASSIGN && user->children[0] == lvalue) || user->op == OP_ADDRESS ||
           lvalue->type->kind == TYPE_ARRAY;
}

/* The pointer or the object that an address is reckoned from, through copies that are set once. */
static const Node *base_of(const Node *node, unsigned copies)
{
    if (node->kind == NODE_PAREN || node->kind == NODE_CAST)
        return base_of(node->children[0], copies);
    if (node->op == OP_ADDRESS) {
        const Node *object = node_unwrapped(node->children[0]);
        return base_of(object->kind == NODE_INDEX ? object->children[0] : object, copies);
    }
    if (node->kind == NODE_BINARY && (node->op == OP_ADD || node->op == OP_SUBTRACT))
        return base_of(node->children[!node->children[0]->type->element], copies);
    const Variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
    if (!variable || variable->storage != STORAGE_AUTOMATIC || variable->type->kind != TYPE_POINTER ||
        !variable->changes || copies == 0)
        return node;
    const Node *last = variable->changes->pdata[variable->changes->len - 1];
    const Node *value = last->op == OP_NONE ? last->children[last->count - 1] : NULL;
    return value && value->type && value->type->element ? base_of(value, copies - 1) : node;
}

static bool are_one_place(const Node *a, const Node *b)
{
    a = node_bare(a);
    b = node_bare(b);
    if (a->kind != b->kind || a->variable != b->variable || a->field != b->field)
        return false;
    return a == b || a->kind == NODE_VARIABLE ||
           ((a->kind == NODE_MEMBER || a->kind == NODE_INDEX || a->op == OP_DEREFERENCE) &&
            are_one_place(a->children[0], b->children[0]));
}

static bool passes_twice(const Node *call, unsigned at)
{
    const Node *base = base_of(call->children[at], MAX_COPIES);
    for (unsigned i = 1; i < at; i++)
        if (call->children[i]->type->element && are_one_place(base_of(call->children[i], MAX_COPIES), base))
            return true;
    return false;
}

static void add_call(const Search *search, const Node *call, const Function *callee)
{
    for (unsigned i = 1; i < MIN(call->count, MAX_ARGUMENTS) && call->children[i]->type; i++) {
        if (leads_to_function(call->children[i]->type))
            add_topic(search, "arguments of ", callee->name);
        else if (call->children[i]->type->element && !callee->body && passes_twice(call, i))
            add_topic(search, OVERLAPPING, callee->name);
    }
}

static bool note_topics(const Node *node, const void *data)
{
    const Search *search = data;
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    if (search->wants_offers && callee && !callee->is_static && !callee->is_library)
        add_call(search, node, callee);
    if (search->wants_offers && node->initialised && leads_to_function(node->part))
        add_member(search, node->initialised);
    bool is_named = (node->kind == NODE_MEMBER && node->field) ||
                    (node->kind == NODE_VARIABLE && node->variable->storage == STORAGE_EXTERNAL);
    if (!is_named || !leads_to_function(node->type) || (search->wants_offers && !may_be_set(node)))
        return false;
    if (node->field)
        add_member(search, node->field);
    else
        add_topic(search, "", node->variable->name);
    return false;
}

void add_offers(Arena *arena, const Node *root, GPtrArray *topics)
{
    node_find_with_clauses(root, note_topics, &(Search){arena, topics, true});
}

void add_asks(Arena *arena, const Node *root, GPtrArray *topics)
{
    Search search = {arena, topics, false};
    const Function *function = root->function;
    node_find_with_clauses(root, note_topics, &search);
    for (unsigned i = 0; function && !function->is_static && i < function->parameters->len; i++)
        if (leads_to_function(((const Variable *)function->parameters->pdata[i])->type))
            add_topic(&search, "arguments of ", function->name);
}

void add_ask_for_callers(Arena *arena, const Function *function, GPtrArray *topics)
{
    g_ptr_array_add(topics, (void *)arena_printf(arena, OVERLAPPING "%s", function->name));
}
