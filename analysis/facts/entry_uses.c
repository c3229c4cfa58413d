#include "analysis/facts/entry_uses.h"

#include "analysis/facts/libc_effects.h"
#include "analysis/facts/pointer_stores.h"

/* What is known of the entries that one slot stands for. A function is the slot of those that it returns. */
typedef struct {
    GPtrArray *uses; /* Node */
    GPtrArray *origins,
        *copies;    /* ArrayUse: those that its pointer is set from, and those that are set from it */
    GPtrArray *all; /* the answer, once it is asked for */
} ArrayUse;

static ArrayUse *use_of(Usage *usage, Slot slot)
{
    ArrayUse *use = g_hash_table_lookup(usage->array_uses, slot);
    if (!use) {
        use = ARENA_NEW(usage->arena, ArrayUse, 1);
        *use = (ArrayUse){arena_list(usage->arena), arena_list(usage->arena), arena_list(usage->arena), NULL};
        g_hash_table_insert(usage->array_uses, (void *)slot, use);
    }
    return use;
}

static bool leads_to_integers(const Type *type)
{
    return type && type->element && type_is_integer(type->element);
}

static void add_use(Usage *usage, Slot slot, const Node *node)
{
    if (slot)
        g_ptr_array_add(use_of(usage, slot)->uses, (void *)node);
}

/* An allocator hands out another array each time, so those who call one function share nothing. */
static void add_edge(Usage *usage, Slot from, Slot to, bool is_shared)
{
    if (!from || !to || from == to)
        return;
    g_ptr_array_add(use_of(usage, to)->origins, use_of(usage, from));
    if (is_shared)
        g_ptr_array_add(use_of(usage, from)->copies, use_of(usage, to));
}

static void add_flow(Usage *usage, const Node *value, Slot to)
{
    while (value->kind == NODE_PAREN || value->kind == NODE_CAST || value->kind == NODE_ASSIGN)
        value = value->children[value->kind == NODE_ASSIGN];
    const Function *callee = value->kind == NODE_CALL ? callee_of(value) : NULL;
    if (value->kind == NODE_CONDITIONAL) {
        for (unsigned i = 1; i < value->count; i++)
            add_flow(usage, value->children[i], to);
    } else if (callee && g_str_equal(callee->name, "calloc")) {
        add_use(usage, to, value);
    } else if (leads_to_integers(value->type)) {
        add_edge(usage, callee ? (Slot)callee : slot_behind(value), to, !callee);
    }
}

static const Node *uncast(const Node *node)
{
    return node->kind == NODE_PAREN || node->kind == NODE_CAST ? uncast(node->children[0]) : node;
}

static void add_arguments(Usage *usage, const Node *call)
{
    const Function *callee = callee_of(call);
    const LibraryFunction *known = library_of_call(call);
    if (known && call->count > 2 && library_use(known, 0) == USE_WRITE_COUNTED &&
        library_use(known, 1) == USE_READ_COUNTED)
        add_edge(usage, slot_behind(call->children[2]), slot_behind(call->children[1]), false);
    for (unsigned i = 1; i < call->count; i++) {
        const Node *argument = uncast(call->children[i]);
        const Variable *parameter =
            callee && callee->body && i <= callee->parameters->len ? callee->parameters->pdata[i - 1] : NULL;
        Slot inner = parameter ? entries_of(slot_of_variable(parameter)) : NULL;
        if (parameter && leads_to_integers(argument->type))
            add_flow(usage, argument, inner);
        else if (leads_to_integers(argument->type))
            add_use(usage, slot_behind(argument), call->children[i]);
        if (!parameter || !argument->type || !leads_to_integers(argument->type->element))
            continue;
        add_edge(usage, entries_of(slot_behind(argument)), entries_of(inner), true);
        if (argument->op == OP_ADDRESS)
            add_edge(usage, entries_of(inner), entries_of(slot_behind(argument)), false);
    }
}

static void add_uses(Usage *usage, const Node *node, const Function *function)
{
    const Node *first = node->count > 0 ? node->children[0] : NULL;
    if (node->type && type_is_integer(node->type) &&
        (node->kind == NODE_INDEX || node->kind == NODE_MEMBER || node->op == OP_DEREFERENCE))
        add_use(usage, slot_of(node), node);
    else if (node->kind == NODE_ASSIGN && first && leads_to_integers(first->type))
        add_flow(usage, node->children[1], entries_of(slot_of(first)));
    else if (node->kind == NODE_DECLARE && first && leads_to_integers(node->variable->type) &&
             first->kind == NODE_LIST)
        add_use(usage, entries_of(slot_of_variable(node->variable)), first);
    else if (node->kind == NODE_DECLARE && first && leads_to_integers(node->variable->type))
        add_flow(usage, first, entries_of(slot_of_variable(node->variable)));
    else if (node->kind == NODE_RETURN && first && leads_to_integers(first->type))
        add_flow(usage, first, (Slot)function);
    else if (node->kind == NODE_CALL)
        add_arguments(usage, node);
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            add_uses(usage, node->children[i], function);
}

static void add_reached(GPtrArray *reached, GHashTable *seen, bool is_forward)
{
    for (unsigned i = 0; i < reached->len; i++) {
        const ArrayUse *use = reached->pdata[i];
        const GPtrArray *next = is_forward ? use->copies : use->origins;
        for (unsigned j = 0; j < next->len; j++)
            if (g_hash_table_add(seen, next->pdata[j]))
                g_ptr_array_add(reached, next->pdata[j]);
    }
}

const GPtrArray *entry_uses(Usage *usage, const Node *element)
{
    if (!usage->array_uses) {
        usage->array_uses = arena_set(usage->arena);
        for (unsigned i = 0; i < usage->program->top_level->len; i++) {
            const Node *root = usage->program->top_level->pdata[i];
            add_uses(usage, root, root->function);
        }
    }
    ArrayUse *own = use_of(usage, slot_of(element));
    if (own->all)
        return own->all;
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(reached, own);
    g_hash_table_add(seen, own);
    add_reached(reached, seen, false);
    add_reached(reached, seen, true);
    own->all = arena_list(usage->arena);
    for (unsigned i = 0; i < reached->len; i++)
        g_ptr_array_extend(own->all, ((const ArrayUse *)reached->pdata[i])->uses, NULL, NULL);
    return own->all;
}

const Node *top_node_of(const Node *node)
{
    return node->parent ? top_node_of(node->parent) : node;
}

/* The top of the function that has the node, and of all that lead there by calls. */
static GPtrArray *with_callers(const Node *node)
{
    GPtrArray *roots = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(roots, (void *)top_node_of(node));
    for (unsigned i = 0; i < roots->len; i++) {
        const Function *function = ((const Node *)roots->pdata[i])->function;
        for (unsigned j = 0; function && function->calls && j < function->calls->len; j++)
            if (g_hash_table_add(seen, (void *)top_node_of(function->calls->pdata[j])))
                g_ptr_array_add(roots, (void *)top_node_of(function->calls->pdata[j]));
    }
    return roots;
}

static bool is_related(const Node *use, GPtrArray *callers)
{
    g_autoptr(GPtrArray) own = with_callers(use);
    for (unsigned i = 0; i < own->len; i++)
        if (g_ptr_array_find(callers, own->pdata[i], NULL))
            return true;
    return !top_node_of(use)->function;
}

static const Variable *local_pointer(const Node *element)
{
    const Node *array = element->kind == NODE_INDEX ? uncast(element->children[0]) : NULL;
    return array && array->kind == NODE_VARIABLE && variable_is_local(array->variable) ? array->variable
                                                                                       : NULL;
}

/* Whether the use only comes after the loop, once their pointer has been set anew. */
static bool is_of_later_array(const Node *use, const Node *element, const Node *loop)
{
    const Variable *pointer = local_pointer(element);
    for (const Node *outer = loop->parent; outer; outer = outer->parent)
        if (node_is_loop(outer) && node_contains(outer, use))
            return false;
    for (unsigned i = 0;
         pointer && pointer == local_pointer(use) && pointer->changes && i < pointer->changes->len; i++) {
        const Node *change = pointer->changes->pdata[i];
        if (change->kind == NODE_ASSIGN && change->op == OP_NONE && loop->last < change->first &&
            change->last < use->first && node_contains(change->parent, use) &&
            !node_mentions(change->children[1], pointer))
            return true;
    }
    return false;
}

GPtrArray *related_uses(Usage *usage, const Node *element, const Node *loop)
{
    const GPtrArray *uses = entry_uses(usage, element);
    GPtrArray *related = g_ptr_array_new();
    g_autoptr(GPtrArray) callers = NULL;
    for (unsigned i = 0; i < uses->len && !callers; i++)
        if (node_contains(loop, uses->pdata[i]) && node_is_target(uses->pdata[i]))
            callers = with_callers(loop);
    for (unsigned i = 0; i < uses->len; i++)
        if ((!callers || is_related(uses->pdata[i], callers)) &&
            !is_of_later_array(uses->pdata[i], element, loop))
            g_ptr_array_add(related, uses->pdata[i]);
    return related;
}
