#include "mlm/tokens/slice.h"

#include "frontend/ast/pattern.h"

#include <string.h>

enum { MAX_CALLEES = 6, MAX_ROUNDS = 4 };

static const char *const readers[] = {"abs",     "labs",      "llabs",       "strlen", "strcmp", "strncmp",
                                      "memcmp",  "strchr",    "strstr",      "ato?",   "is*",    "tolower",
                                      "toupper", "__ctype_*", "__builtin_*", NULL};

/* Mathematics, and the library's functions that only look at their arguments. */
bool only_reads(const Function *function, bool is_library, const Node *call)
{
    bool is_mathematics = call->count > 1 && call->type && call->type->kind == TYPE_FLOAT;
    for (unsigned i = 1; i < call->count; i++)
        is_mathematics &= call->children[i]->type && !call->children[i]->type->element;
    if (function->is_const || function->is_pure || (is_library && is_mathematics))
        return true;
    for (const char *const *pattern = readers; is_library && *pattern; pattern++)
        if (matches_pattern(*pattern, function->name))
            return true;
    return false;
}

Name name_of(const Roles *roles, const Node *node)
{
    node = node_bare(node);
    if (node->kind == NODE_VARIABLE || node->kind == NODE_DECLARE)
        return node->variable;
    bool is_own_member = node->kind == NODE_MEMBER && node->children[0]->type->kind == TYPE_RECORD &&
                         node_bare(node->children[0])->kind == NODE_VARIABLE &&
                         node->type->kind != TYPE_POINTER;
    Name whole = node->kind == NODE_MEMBER && !is_own_member ? name_of(roles, node->children[0]) : NULL;
    if (!whole || (role_of(roles, whole) & ROLE_SET))
        return NULL;
    g_autofree char *text = g_strdup_printf("%p.%s", whole, node->field->name);
    if (!g_hash_table_contains(roles->chains, text))
        g_hash_table_add(roles->chains, g_strdup(text));
    return g_hash_table_lookup(roles->chains, text);
}

const Node *root_of(const Roles *roles, const Node *node)
{
    while (!name_of(roles, node)) {
        bool is_sum = node->kind == NODE_BINARY || node->kind == NODE_INDEX;
        if (node->count == 0 || node->kind == NODE_CALL || node->kind >= NODE_LIST)
            return NULL;
        node =
            node->children[node->kind == NODE_CONDITIONAL || (is_sum && !node->children[0]->type->element)];
    }
    return node_bare(node);
}

Role role_of(const Roles *roles, Name name)
{
    return (Role)GPOINTER_TO_UINT(g_hash_table_lookup(roles->roles, name));
}

static void add_role(Roles *roles, Name name, Role role)
{
    if (name)
        g_hash_table_insert(roles->roles, (void *)name, GUINT_TO_POINTER(role_of(roles, name) | role));
}

static void add_root_role(Roles *roles, const Node *node, Role role)
{
    const Node *root = root_of(roles, node);
    add_role(roles, root ? name_of(roles, root) : NULL, role);
}

bool is_temporary(const Roles *roles, const Variable *variable)
{
    const Node *loop = roles->loop->node, *declaration = variable->declaration;
    if (variable->storage == STORAGE_PARAMETER)
        return !g_ptr_array_find(roles->loop->function->parameters, variable, NULL);
    return variable->storage == STORAGE_AUTOMATIC && declaration &&
           (node_contains(loop->children[LOOP_BODY], declaration) ||
            !node_contains(roles->loop->function->body, declaration));
}

const Variable *plain_counter(const Node *loop)
{
    if (loop->kind != NODE_FOR || !loop->children[LOOP_START] || !loop->children[LOOP_TEST] ||
        !loop->children[LOOP_STEP])
        return NULL;
    const Node *start = node_bare(loop->children[LOOP_START]), *test = node_bare(loop->children[LOOP_TEST]);
    const Node *step = node_bare(loop->children[LOOP_STEP]);
    start = start->kind == NODE_DECLARATIONS && start->count == 1 ? start->children[0] : start;
    const Variable *counter = start->kind == NODE_DECLARE && start->children[0] ? start->variable
                              : start->kind == NODE_ASSIGN && start->op == OP_NONE
                                  ? node_bare(start->children[0])->variable
                                  : NULL;
    bool compares = test->kind == NODE_BINARY && test->op >= OP_LESS && test->op <= OP_NOT_EQUAL;
    return counter && type_is_integer(counter->type) && compares &&
                   node_bare(test->children[0])->variable == counter &&
                   (node_is_step(step) || step->kind == NODE_ASSIGN) &&
                   node_bare(step->children[0])->variable == counter
               ? counter
               : NULL;
}

/* A vote does not depend on which other files are in the run. */
static bool is_defined_here(const Function *function)
{
    return function && function->body && !function->is_imported;
}

static bool has_effect(const Roles *roles, const Node *call)
{
    const Function *callee = callee_of(call);
    if (is_defined_here(callee))
        return g_hash_table_contains(roles->effects, callee) ||
               !g_ptr_array_find(roles->callees, callee, NULL);
    return !callee || !only_reads(callee, callee->is_library, call);
}

bool matters(const Roles *roles, const Node *node)
{
    if (!node)
        return false;
    Name name = name_of(roles, node);
    if (name && (role_of(roles, name) & (ROLE_SET | ROLE_THROUGH)))
        return true;
    if (node->kind == NODE_OPAQUE || (node->kind == NODE_CALL && has_effect(roles, node)))
        return true;
    for (unsigned i = 0; i < node->count && (!name || node->kind == NODE_DECLARE); i++)
        if (matters(roles, node->children[i]))
            return true;
    return false;
}

void add_definition(Roles *roles, const Node *target, const Variable *variable, const Node *value,
                    bool is_before)
{
    Definition definition = {target, variable, target ? name_of(roles, target) : variable, value, is_before};
    g_array_append_val(roles->definitions, definition);
}

static void survey(Roles *roles, const Node *node);

/* A temporary counts as set only once something that matters goes into it. */
static void survey_target(Roles *roles, const Node *target, const Node *value)
{
    const Variable *variable =
        target->kind == NODE_VARIABLE || target->kind == NODE_DECLARE ? target->variable : NULL;
    if (!name_of(roles, target))
        add_root_role(roles, target, ROLE_THROUGH);
    else if (!variable || !is_temporary(roles, variable))
        add_role(roles, name_of(roles, target), target->kind == NODE_DECLARE ? ROLE_USED : ROLE_SET);
    if (value && name_of(roles, target))
        add_definition(roles, target, variable, value, false);
}

static void survey_call(Roles *roles, const Node *call)
{
    const Function *callee = callee_of(call);
    bool is_new = is_defined_here(callee) && !g_ptr_array_find(roles->callees, callee, NULL);
    if (is_new && roles->callees->len < MAX_CALLEES) {
        g_ptr_array_add(roles->callees, (void *)callee);
        survey(roles, callee->body);
    }
    bool is_followed = callee && g_ptr_array_find(roles->callees, callee, NULL);
    bool may_write =
        !callee || (!only_reads(callee, callee->is_library, call) &&
                    !g_str_has_prefix(callee->name, "print") && !g_str_equal(callee->name, "fprintf"));
    for (unsigned i = 1; i < call->count; i++) {
        const Type *type = call->children[i]->type;
        if (is_followed && i <= callee->parameters->len)
            add_definition(roles, NULL, callee->parameters->pdata[i - 1], call->children[i], false);
        else if (may_write && type && type->element && !type->element->is_const)
            add_root_role(roles, call->children[i], ROLE_THROUGH);
    }
}

static void survey(Roles *roles, const Node *node)
{
    if (!node)
        return;
    if (plain_counter(node)) {
        const Node *start = node_bare(node->children[LOOP_START]);
        start = start->kind == NODE_DECLARATIONS ? start->children[0] : start;
        survey(roles, start->children[start->count - 1]);
        survey(roles, node->children[LOOP_TEST]);
        survey(roles, node->children[LOOP_BODY]);
        return;
    }
    add_role(roles, name_of(roles, node), ROLE_USED);
    if (node->variable && node->variable->type->kind == TYPE_POINTER)
        g_hash_table_add(roles->pointers, node->variable);
    if (node->kind == NODE_ASSIGN || node_is_step(node))
        survey_target(roles, node_bare(node->children[0]), node->count > 1 ? node->children[1] : NULL);
    else if (node->kind == NODE_DECLARE)
        survey_target(roles, node, node->children[0]);
    else if (node->kind == NODE_CALL)
        survey_call(roles, node);
    for (unsigned i = 0; i < node->count; i++)
        survey(roles, node->children[i]);
}

static void mark_indices(Roles *roles, const Node *node)
{
    Name name = node ? name_of(roles, node) : NULL;
    add_role(roles, name, ROLE_INDEX);
    for (unsigned i = 0; node && !name && i < node->count; i++)
        mark_indices(roles, node->children[i]);
}

static void find_indices(Roles *roles, const Node *node)
{
    if (!node)
        return;
    bool moves = node->kind == NODE_INDEX || (node->kind == NODE_BINARY && node->type && node->type->element);
    const Node *root = moves ? root_of(roles, node) : NULL;
    if (root && (role_of(roles, name_of(roles, root)) & ROLE_THROUGH))
        mark_indices(roles, node->children[node->children[0]->type->element != NULL]);
    if (plain_counter(node) && (role_of(roles, plain_counter(node)) & ROLE_INDEX)) {
        mark_indices(roles, node->children[LOOP_TEST]);
        mark_indices(roles, node->children[LOOP_START]->kind == NODE_DECLARATIONS
                                ? node->children[LOOP_START]->children[0]->children[0]
                                : node->children[LOOP_START]);
    }
    for (unsigned i = 0; i < node->count; i++)
        find_indices(roles, node->children[i]);
}

static void follow_definition(Roles *roles, const Definition *definition)
{
    bool is_pointer = definition->value->type && definition->value->type->element;
    const Node *root = is_pointer ? root_of(roles, definition->value) : NULL;
    if (root && ((role_of(roles, name_of(roles, root)) | role_of(roles, definition->name)) & ROLE_THROUGH)) {
        add_role(roles, definition->name, ROLE_THROUGH);
        add_role(roles, name_of(roles, root), ROLE_THROUGH);
    }
    if (definition->is_before)
        return;
    if (role_of(roles, definition->name) & ROLE_INDEX)
        mark_indices(roles, definition->value);
    if (!is_pointer && (matters(roles, definition->value) || (role_of(roles, definition->name) & ROLE_INDEX)))
        add_role(roles, definition->name, ROLE_SET);
}

void roles_find(Roles *roles, const Program *program, const Loop *loop)
{
    *roles = (Roles){.program = program,
                     .loop = loop,
                     .roles = g_hash_table_new(NULL, NULL),
                     .chains = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .pointers = g_hash_table_new(NULL, NULL),
                     .definitions = g_array_new(FALSE, FALSE, sizeof(Definition)),
                     .callees = g_ptr_array_new(),
                     .effects = g_hash_table_new(NULL, NULL)};
    survey(roles, loop->node);
    find_origins(roles);
    for (unsigned round = 0; round < MAX_ROUNDS; round++) {
        find_indices(roles, loop->node);
        for (unsigned i = roles->callees->len; i-- > 0;) {
            const Function *callee = roles->callees->pdata[i];
            find_indices(roles, callee->body);
            if (matters(roles, callee->body))
                g_hash_table_add(roles->effects, (void *)callee);
        }
        for (unsigned i = 0; i < roles->definitions->len; i++)
            follow_definition(roles, &g_array_index(roles->definitions, Definition, i));
    }
}

void roles_clear(Roles *roles)
{
    g_hash_table_unref(roles->roles);
    g_hash_table_unref(roles->chains);
    g_hash_table_unref(roles->pointers);
    g_array_unref(roles->definitions);
    g_ptr_array_unref(roles->callees);
    g_hash_table_unref(roles->effects);
}
