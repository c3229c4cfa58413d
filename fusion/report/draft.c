#include "fusion/report/draft.h"

static char *variable_subject(const Node *use)
{
    const Node *body = use;
    while (body->parent)
        body = body->parent;
    return variable_is_local(use->variable) && body->function
               ? g_strdup_printf("%s:%s", body->function->name, use->variable->name)
               : g_strdup(use->variable->name);
}

/* `name`, `function:name` or `owner->name` */
static char *subject_of(const Node *node)
{
    node = node_bare(node);
    if (node->kind == NODE_VARIABLE)
        return variable_subject(node);
    if (node->kind != NODE_MEMBER || !node->field->name)
        return NULL;
    const Node *owner = node_bare(node->children[0]);
    while (owner->op == OP_DEREFERENCE || owner->kind == NODE_INDEX)
        owner = node_bare(owner->children[0]);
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

char *draft_for_call(const Node *call, const Function *callee)
{
    g_autofree char *subject = callee ? g_strdup(callee->name) : subject_of(call->children[0]);
    if (!subject)
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    g_autoptr(GString) clauses = g_string_new(NULL);
    for (unsigned i = 1; i < call->count; i++) {
        const Type *pointee = call->children[i]->type ? call->children[i]->type->element : NULL;
        char *name = parameter_name(call->children[i], names);
        g_ptr_array_add(names, name);
        if (pointee && pointee->kind != TYPE_FUNCTION)
            g_string_append_printf(clauses, "%s%s %s[" DRAFT_EXTENT "]", clauses->len > 0 ? "; " : "",
                                   pointee->is_const ? "reads" : "updates", name);
    }
    if (clauses->len == 0)
        g_string_append(clauses, call->type->kind == TYPE_VOID      ? "thread-safe"
                                 : call->type->kind == TYPE_POINTER ? "allocates"
                                                                    : "pure");
    g_autofree char *list = names->len > 0 ? g_strjoinv(", ", (char **)names->pdata) : g_strdup("");
    return g_strdup_printf("%s(%s) = %s", subject, list, clauses->str);
}

char *draft_for_array(const Node *array)
{
    g_autofree char *subject = subject_of(array);
    return subject ? g_strconcat(subject, " = distinct", NULL) : NULL;
}
