#include "frontend/link/topics.h"

#include "frontend/ast/operand.h"
#include "frontend/ast/overlay.h"

#include <string.h>

/* Such a topic's code can only refute an assumption, so it is no harm to leave some out. */
#define OPTIONAL "?"
#define OVERLAPPING OPTIONAL "overlapping arguments of "
#define CALLS OPTIONAL "calls of "
#define OVERLAYS "overlays of "

enum { MAX_COPIES = 4, MAX_ARGUMENTS = 64 };

typedef struct {
    Arena *arena;
    GPtrArray *topics;
    bool wants_offers;
} Search;

bool is_about_function_pointers(const char *topic)
{
    return !g_str_has_prefix(topic, OPTIONAL);
}

const char *variable_of_topic(const char *topic)
{
    return g_str_has_prefix(topic, OPTIONAL) && !strchr(topic, ' ') ? topic + strlen(OPTIONAL) : NULL;
}

static void add_topic(const Search *search, const char *head, const char *name)
{
    g_autofree char *topic = g_strconcat(head, name, NULL);
    if (!g_ptr_array_find_with_equal_func(search->topics, topic, g_str_equal, NULL))
        g_ptr_array_add(search->topics, (void *)arena_printf(search->arena, "%s", topic));
}

static void add_member(const Search *search, const Field *field)
{
    g_autofree char *key = field_key(field);
    add_topic(search, "", key);
}

/* Static names of different files are told apart by the file that holds their definition. */
static void add_name(const Search *search, const char *head, const char *name, const Node *own)
{
    g_autofree char *full =
        own && own->place.file ? g_strconcat(name, " in ", own->place.file->path, NULL) : g_strdup(name);
    add_topic(search, head, full);
}

static void add_arguments(const Search *search, const Function *function)
{
    add_name(search, "arguments of ", function_symbol(function), function->is_static ? function->body : NULL);
}

static bool leads_to_function(const Type *type)
{
    while (type && type->element)
        type = type->element;
    return type && type->kind == TYPE_FUNCTION;
}

/* Programs also keep functions in `void *`. */
static bool is_void_pointer(const Type *type)
{
    return type && type->kind == TYPE_POINTER && type->element->kind == TYPE_VOID;
}

static bool is_function(const Node *value)
{
    return leads_to_function(value->type) ||
           ((value->kind == NODE_CAST || value->kind == NODE_PAREN) && is_function(value->children[0]));
}

/* Whether a function is stored in the lvalue, or its value is converted to one. */
static bool is_used_for_function(const Node *lvalue)
{
    const Node *user = lvalue->parent;
    if (user->kind == NODE_PAREN || user->kind == NODE_CAST)
        return leads_to_function(user->type) || is_used_for_function(user);
    return user->kind == NODE_ASSIGN && is_function(user->children[user->children[0] == lvalue]);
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

static bool is_variable(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_VARIABLE;
}

static bool is_integer_in(const Node *node, const void *other)
{
    return node->kind == NODE_VARIABLE && type_is_integer(node->type) && node_mentions(other, node->variable);
}

/* Whether the argument says more than a parameter does: it is a constant, goes with an earlier one as in
 * `f(n, n - 1)`, or is a global or a declared array of integers. */
static bool is_telling(const Node *call, unsigned at)
{
    const Node *argument = call->children[at];
    if (argument->type->element) {
        const Node *base = base_of(argument, MAX_COPIES);
        return base->kind == NODE_VARIABLE &&
               (base->variable->storage == STORAGE_EXTERNAL ||
                (base->type->kind == TYPE_ARRAY && type_is_integer(base->type->element) &&
                 base->type->element->size > 1));
    }
    bool tells = !node_find(argument, is_variable, NULL);
    for (unsigned i = 1; i < at && !tells; i++)
        tells =
            type_is_integer(call->children[i]->type) && node_find(call->children[i], is_integer_in, argument);
    return tells && type_is_integer(argument->type);
}

static void add_call(const Search *search, const Node *call, const Function *callee)
{
    for (unsigned i = 1; i < MIN(call->count, MAX_ARGUMENTS) && call->children[i]->type; i++) {
        if (is_function(call->children[i]))
            add_arguments(search, callee);
        else if (call->children[i]->type->element && !callee->body && passes_twice(call, i))
            add_topic(search, OVERLAPPING, function_symbol(callee));
        else if (!callee->body && is_telling(call, i))
            add_topic(search, CALLS, function_symbol(callee));
    }
}

static bool note_topics(const Node *node, const void *data)
{
    const Search *search = data;
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    if (search->wants_offers && callee && !callee->is_library)
        add_call(search, node, callee);
    if (search->wants_offers && node->initialised &&
        (leads_to_function(node->part) || is_function(item_value(node))))
        add_member(search, node->initialised);
    if (search->wants_offers && overlaid_record(node))
        add_topic(search, OVERLAYS, overlaid_record(node));
    else if (!search->wants_offers && node->kind == NODE_MEMBER && node->field &&
             leads_to_function(node->type))
        add_topic(search, OVERLAYS, node->field->record);
    bool is_named = (node->kind == NODE_MEMBER && node->field) ||
                    (node->kind == NODE_VARIABLE && !variable_is_local(node->variable));
    if (!is_named || (search->wants_offers && !may_be_set(node)))
        return false;
    bool has_function =
        leads_to_function(node->type) || (is_void_pointer(node->type) && is_used_for_function(node));
    const Variable *variable = node->field ? NULL : node->variable;
    bool is_static = variable && variable->storage == STORAGE_STATIC;
    if (has_function && variable)
        add_name(search, "", variable_symbol(variable), is_static ? variable->declaration : NULL);
    else if (has_function)
        add_member(search, node->field);
    else if (variable && !is_static && node->type->element &&
             (node->type->kind == TYPE_POINTER || type_is_integer(node->type->element)))
        add_topic(search, OPTIONAL, variable_symbol(variable));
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
    for (unsigned i = 0; function && i < function->parameters->len; i++) {
        const Variable *parameter = function->parameters->pdata[i];
        if (leads_to_function(parameter->type) || is_void_pointer(parameter->type))
            add_arguments(&search, function);
    }
}

void add_ask_for_callers(Arena *arena, const Function *function, GPtrArray *topics)
{
    g_ptr_array_add(topics, (void *)arena_printf(arena, OVERLAPPING "%s", function_symbol(function)));
    g_ptr_array_add(topics, (void *)arena_printf(arena, CALLS "%s", function_symbol(function)));
}
