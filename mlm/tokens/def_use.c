/* What the rest of a loop's function, and its callers, do with the loop's names. */
#include "mlm/tokens/slice.h"

enum { MAX_CALLERS = 2 };

/* How many of the nodes, which are in source order, begin before this number. */
static unsigned count_before(const GPtrArray *nodes, unsigned number)
{
    unsigned low = 0, high = nodes ? nodes->len : 0;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (((const Node *)nodes->pdata[middle])->first < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The last of the first `*count` nodes, if it is in the loop's function. The count goes down. */
static const Node *step_back(const Roles *roles, const GPtrArray *nodes, unsigned *count)
{
    const Node *node = *count > 0 ? nodes->pdata[--*count] : NULL;
    return node && node_contains(roles->loop->function->body, node) ? node : NULL;
}

static const Node *value_of(const Node *change)
{
    return change->op == OP_NONE ? change->children[change->count - 1] : NULL;
}

const Node *only_value_of(const Roles *roles, const Variable *variable)
{
    unsigned count = count_before(variable->changes, roles->loop->function->body->last + 1);
    const Node *last = step_back(roles, variable->changes, &count);
    while (last && node_contains(roles->loop->node, last))
        last = step_back(roles, variable->changes, &count);
    const Node *value =
        last && last->kind == NODE_DECLARE && type_is_integer(variable->type) ? value_of(last) : NULL;
    return value && node_bare(value)->kind == NODE_INTEGER ? node_bare(value) : NULL;
}

const Node *last_fill_of(const Roles *roles, const Node *use)
{
    const Variable *variable = node_origin(use);
    unsigned count = variable ? count_before(variable->fills, roles->loop->node->first) : 0;
    for (const Node *fill = count > 0 ? step_back(roles, variable->fills, &count) : NULL; fill;
         fill = step_back(roles, variable->fills, &count)) {
        const Node *root = root_of(roles, node_bare(fill->children[0]));
        if (root && name_of(roles, root) == name_of(roles, use))
            return fill;
    }
    return NULL;
}

const Node *first_use_after(const Roles *roles, const Variable *variable)
{
    unsigned count = count_before(variable->uses, roles->loop->node->last + 1);
    const Node *use = variable->uses && count < variable->uses->len ? variable->uses->pdata[count] : NULL;
    return use && node_contains(roles->loop->function->body, use) ? use : NULL;
}

static int compare_places(const void *left, const void *right)
{
    return (int)(*(Node *const *)left)->first - (int)(*(Node *const *)right)->first;
}

static void define_by_callers(Roles *roles)
{
    const Function *function = roles->loop->function;
    for (unsigned k = 0; function->is_static && function->calls && k < MIN(function->calls->len, MAX_CALLERS);
         k++) {
        const Node *call = function->calls->pdata[k];
        for (unsigned i = 0; i < function->parameters->len && i + 1 < call->count; i++) {
            const Variable *parameter = function->parameters->pdata[i];
            if (parameter->type->kind == TYPE_POINTER && role_of(roles, parameter))
                add_definition(roles, NULL, parameter, call->children[i + 1], true);
        }
    }
}

void find_origins(Roles *roles)
{
    g_autoptr(GPtrArray) assignments = g_ptr_array_new();
    g_autoptr(GList) names = g_hash_table_get_keys(roles->pointers);
    for (const GList *name = names; name; name = name->next) {
        const Variable *variable = name->data;
        unsigned count = count_before(variable->changes, roles->loop->node->first);
        const Node *last = step_back(roles, variable->changes, &count);
        while (last && !value_of(last))
            last = step_back(roles, variable->changes, &count);
        if (last)
            g_ptr_array_add(assignments, (void *)last);
    }
    g_ptr_array_sort(assignments, compare_places);
    for (unsigned i = 0; i < assignments->len; i++) {
        const Node *node = assignments->pdata[i],
                   *target = node->kind == NODE_DECLARE ? node : node_bare(node->children[0]);
        add_definition(roles, target, target->variable, value_of(node), true);
    }
    define_by_callers(roles);
}
