#include "analysis/facts/variadic.h"

#include <string.h>

static const struct {
    const char *name;
    ListUse use;
    unsigned list; /* which child of the call that is */
} routines[] = {
    {"__builtin_va_start", LIST_START, 1},
    {"__builtin_va_copy", LIST_COPY, 2},
    {"__builtin_va_end", LIST_END, 1},
    /* C11 7.21.6.8 to 7.21.6.14, and POSIX */
    {"vprintf", LIST_FORMAT, 2},
    {"vfprintf", LIST_FORMAT, 3},
    {"vdprintf", LIST_FORMAT, 3},
    {"vsprintf", LIST_FORMAT, 3},
    {"vsnprintf", LIST_FORMAT, 4},
    {"vscanf", LIST_FORMAT, 2},
    {"vfscanf", LIST_FORMAT, 3},
    {"vsscanf", LIST_FORMAT, 3},
};

/* Only the va_list of x86-64 is modelled, which is an array of one such record. */
static bool is_list(const Node *node)
{
    const Type *element = node && node->type ? node->type->element : NULL;
    return element && element->kind == TYPE_RECORD && element->name && strstr(element->name, "__va_list_tag");
}

ListUse list_use(const Node *call)
{
    const Function *callee = callee_of(call);
    if (!callee || callee->body || callee->unmodelled || (callee->name[0] != 'v' && callee->name[0] != '_'))
        return LIST_NONE;
    for (size_t i = 0; i < G_N_ELEMENTS(routines); i++)
        if (g_str_equal(callee->name, routines[i].name) && call->count > routines[i].list &&
            is_list(call->children[routines[i].list]) &&
            (routines[i].use == LIST_START || call->count == routines[i].list + 1))
            return routines[i].use;
    return LIST_NONE;
}

Function plain_twin(const Node *call)
{
    Function twin = *callee_of(call);
    twin.name++;
    return twin;
}

/* libclang has no kind for it, and no other builtin that it hides has a va_list as its one operand. */
bool is_next_argument(const Node *node)
{
    return node->kind == NODE_OPAQUE && node->count == 1 && node->type && type_is_scalar(node->type) &&
           is_list(node->children[0]) && g_strcmp0(node->text, "this builtin or extension") == 0;
}
