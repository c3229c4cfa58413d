#include "analysis/facts/mod_ref.h"

#include "analysis/facts/libc_effects.h"
#include "frontend/ast/operand.h"

static void add_once(GPtrArray *list, const void *item)
{
    if (!g_ptr_array_find(list, item, NULL))
        g_ptr_array_add(list, (void *)item);
}

static void add_access(ModRef *mod_ref, const Node *node)
{
    const Variable *variable = lvalue_variable(node);
    bool is_written = node_is_target(node);
    mod_ref->has_effects |=
        node->type->is_volatile || node->type->has_volatile_part || (variable && variable->is_thread_local);
    mod_ref->is_opaque |= (variable && variable->is_unusual) || node->type->unmodelled;
    if (variable && !variable_is_local(variable))
        add_once(is_written ? mod_ref->writes : mod_ref->reads, variable);
    mod_ref->reads_pointees |= !variable;
    mod_ref->writes_pointees |= !variable && is_written;
}

static void add_call(ModRef *mod_ref, const Node *call, GPtrArray *reached)
{
    const Function *callee = callee_of(call);
    const LibraryFunction *known = callee ? library_find(callee) : NULL;
    mod_ref->is_opaque |= callee && callee->variants;
    if (known) {
        bool has_pointer = false;
        for (unsigned i = 1; i < call->count; i++) {
            const Node *argument = node_bare(call->children[i]);
            bool is_pointer = call->children[i]->type->element != NULL;
            const Variable *variable = argument->op == OP_ADDRESS ? lvalue_variable(argument->children[0])
                                       : argument->type->kind == TYPE_ARRAY ? lvalue_variable(argument)
                                                                            : NULL;
            has_pointer |= is_pointer;
            mod_ref->writes_pointees |= is_pointer && library_writes(call, i - 1);
            if (variable && !variable_is_local(variable) && library_writes(call, i - 1))
                add_once(mod_ref->writes, variable);
        }
        mod_ref->reads_pointees |= has_pointer;
        mod_ref->has_effects |=
            known->hidden != STATE_NONE || known->result == RESULT_NEVER || known->result == RESULT_ERRNO;
        mod_ref->sets_errno |= library_sets_errno(callee);
        mod_ref->uses_streams |= library_stream(known, call) >= 0;
    } else if (callee && callee->body && !callee->is_replaceable && !callee->unmodelled) {
        add_once(reached, callee);
    } else {
        mod_ref->is_opaque |= !callee || !callee->is_const || callee->unmodelled;
        mod_ref->calls_elsewhere |= callee && !callee->body;
    }
}

static bool designates_object(const Node *node)
{
    return node->kind == NODE_VARIABLE || node->kind == NODE_INDEX || node->kind == NODE_MEMBER ||
           (node->kind == NODE_UNARY && node->op == OP_DEREFERENCE);
}

static void add_effects(Usage *usage, ModRef *mod_ref, const Node *node, GPtrArray *reached)
{
    mod_ref->has_directives |= node->directive != NULL;
    for (unsigned i = 0; operand_code(node, i); i++)
        add_effects(usage, mod_ref, operand_code(node, i), reached);
    if (designates_object(node))
        add_access(mod_ref, lvalue_extent(node));
    if (node->kind == NODE_CALL)
        add_call(mod_ref, node, reached);
    mod_ref->is_opaque |=
        node->kind == NODE_OPAQUE || (node->kind == NODE_DECLARE && node->variable->is_unusual);
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            add_effects(usage, mod_ref, node->children[i], reached);
}

const ModRef *usage_mod_ref(Usage *usage, const Function *function)
{
    FunctionUse *use = &usage->functions[function->index];
    if (use->mod_ref)
        return use->mod_ref;
    ModRef *mod_ref = use->mod_ref = ARENA_NEW(usage->arena, ModRef, 1);
    mod_ref->reads = arena_list(usage->arena);
    mod_ref->writes = arena_list(usage->arena);
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    add_once(reached, function);
    for (unsigned i = 0; i < reached->len; i++) {
        const Function *next = reached->pdata[i];
        mod_ref->is_opaque |= next->is_damaged;
        add_effects(usage, mod_ref, next->body->parent, reached);
    }
    return mod_ref;
}

static bool is_call_elsewhere(const Node *node, const void *usage)
{
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    return callee &&
           (callee->body ? usage_mod_ref((Usage *)usage, callee)->calls_elsewhere : !library_find(callee));
}

bool calls_elsewhere(Usage *usage, const Node *root)
{
    return node_find_with_clauses(root, is_call_elsewhere, usage) != NULL;
}
