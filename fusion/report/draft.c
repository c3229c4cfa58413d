#include "fusion/report/draft.h"

#include "frontend/ast/directive.h"
#include "frontend/contract/contract.h"

#include <string.h>

static char *variable_subject(const Node *use)
{
    const Node *body = use;
    while (body->parent)
        body = body->parent;
    g_autofree char *function = body->function ? function_short_name(body->function) : NULL;
    return variable_is_local(use->variable) && function
               ? g_strdup_printf("%s:%s", function, use->variable->name)
               : g_strdup(use->variable->name);
}

/* `name`, `function:name` or `owner->name` */
static char *subject_of(const Node *node)
{
    node = node_spelled(node);
    if (node->kind == NODE_VARIABLE)
        return variable_subject(node);
    if (node->kind != NODE_MEMBER || !node->field->name)
        return NULL;
    const Node *owner = node_spelled(node->children[0]);
    while (owner->op == OP_DEREFERENCE || owner->kind == NODE_INDEX)
        owner = node_spelled(owner->children[0]);
    const char *name = owner->kind == NODE_MEMBER     ? owner->field->name
                       : owner->kind == NODE_VARIABLE ? owner->variable->name
                                                      : NULL;
    return g_strdup_printf("%s->%s", name && name[0] ? name : "*", node->field->name);
}

/* An argument that is a variable or a member lends the parameter its name. */
static char *parameter_name(const Node *argument, GPtrArray *taken)
{
    argument = node_bare(argument);
    const char *name = argument->kind == NODE_VARIABLE ? argument->variable->name
                       : argument->kind == NODE_MEMBER ? argument->field->name
                                                       : NULL;
    return name && !g_ptr_array_find_with_equal_func(taken, name, g_str_equal, NULL)
               ? g_strdup(name)
               : g_strdup_printf("arg%u", taken->len + 1);
}

static const Node *uncast(const Node *node)
{
    return node->kind == NODE_CAST || node->kind == NODE_PAREN ? uncast(node->children[0]) : node;
}

static bool is_counter(const Node *node, const void *call)
{
    for (const Node *outer = call; outer && node->kind == NODE_VARIABLE; outer = outer->parent)
        if (outer->kind == NODE_FOR && loop_counter(outer) == node->variable)
            return true;
    return false;
}

/* A factor of a stride in the contract's terms: a number, or the parameter that gets the same variable. */
static char *factor_text(const Node *call, const Node *factor, const GPtrArray *names)
{
    factor = uncast(factor);
    if (factor->kind == NODE_INTEGER && factor->value > 0 && factor->value <= G_MAXINT32)
        return g_strdup_printf("%d", (int)factor->value);
    for (unsigned i = 0; i < names->len && factor->kind == NODE_VARIABLE; i++)
        if (uncast(call->children[i + 1])->variable == factor->variable)
            return g_strdup(names->pdata[i]);
    return NULL;
}

/* How far an offset such as `i * n` moves with its counter; NULL if the contract cannot say that. */
static char *stride_text(const Node *call, const Node *offset, const GPtrArray *names)
{
    offset = uncast(offset);
    if (offset->kind != NODE_BINARY)
        return g_strdup("1");
    unsigned moving = node_find(offset->children[1], is_counter, call) ? 1 : 0;
    g_autofree char *inner = stride_text(call, offset->children[moving], names);
    if (offset->op != OP_MULTIPLY || !inner)
        return g_steal_pointer(&inner);
    g_autofree char *factor = factor_text(call, offset->children[1 - moving], names);
    return factor && !g_str_equal(inner, "1") ? g_strconcat(inner, " * ", factor, NULL)
                                              : g_steal_pointer(&factor);
}

/* The extent that the call suggests: as much as lies between the arguments of two iterations. Or NULL. */
static char *extent_text(const Node *call, const Node *argument, const GPtrArray *names)
{
    const Type *element = argument->type->element;
    const Node *bare = uncast(argument), *place = bare->op == OP_ADDRESS ? uncast(bare->children[0]) : NULL;
    if (element->kind == TYPE_VOID || element->size <= 0 || !bare->type->element ||
        bare->type->element->size != element->size)
        return NULL;
    if (place)
        return place->kind == NODE_INDEX ? stride_text(call, place->children[1], names) : g_strdup("1");
    if (bare->kind == NODE_BINARY && bare->op == OP_ADD)
        return stride_text(call, bare->children[bare->children[0]->type->element ? 1 : 0], names);
    if (bare->kind == NODE_INDEX && bare->type->kind == TYPE_ARRAY && bare->type->size > 0)
        return g_strdup_printf("%lld", (long long)(bare->type->size / element->size));
    for (unsigned i = 0; i < names->len && !element->is_const && element->kind != TYPE_RECORD; i++)
        if (is_counter(uncast(call->children[i + 1]), call))
            return g_strdup_printf("1 from %s", (const char *)names->pdata[i]);
    return NULL;
}

char *draft_for_call(const Node *call, const Function *callee)
{
    /* No contract names a method, an operator, or a function in a namespace. */
    if (call->kind != NODE_CALL || call->count == 0 ||
        (callee && (strpbrk(callee->name, ":<") || g_str_has_prefix(callee->name, "operator"))))
        return NULL;
    /* In a summary's blocker, the call is that of another function, which leads to the callee. */
    if (callee && callee_of(call) && callee_of(call) != callee && callee->calls && callee->calls->len > 0)
        call = callee->calls->pdata[0];
    g_autofree char *subject = callee ? g_strdup(callee->name) : subject_of(called_pointer(call));
    unsigned count = call->count - 1;
    bool has_more = false;
    for (unsigned i = 0; callee && callee->calls && i < callee->calls->len; i++) {
        const Node *other = callee->calls->pdata[i];
        has_more |= other->count != call->count;
        count = MIN(count, other->count - 1);
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    for (unsigned i = 1; i <= count; i++)
        g_ptr_array_add(names, parameter_name(call->children[i], names));
    g_autoptr(GString) clauses = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        const Node *argument = call->children[i + 1];
        const Type *pointee = argument->type->element;
        if (argument->type->kind == TYPE_FUNCTION || (pointee && pointee->kind == TYPE_FUNCTION))
            return NULL; /* no contract says what that does */
        if (!pointee)
            continue;
        g_autofree char *extent = extent_text(call, argument, names);
        bool is_read = pointee->is_const || uncast(argument)->kind == NODE_STRING;
        g_string_append_printf(clauses, "%s%s %s", clauses->len > 0 ? "; " : "",
                               is_read ? "reads" : "updates", (const char *)names->pdata[i]);
        if (extent)
            g_string_append_printf(clauses, "[%s]", extent);
    }
    if (clauses->len == 0)
        g_string_append(clauses, call->type->kind == TYPE_VOID      ? "thread-safe"
                                 : call->type->kind == TYPE_POINTER ? "allocates"
                                                                    : "pure");
    if (has_more)
        g_ptr_array_add(names, g_strdup("..."));
    g_autofree char *list = names->len > 0 ? g_strjoinv(", ", (char **)names->pdata) : g_strdup("");
    return subject ? g_strdup_printf("%s(%s) = %s", subject, list, clauses->str) : NULL;
}

char *draft_for_array(const Node *array)
{
    g_autofree char *subject = subject_of(array);
    return subject ? g_strconcat(subject, " = distinct", NULL) : NULL;
}
