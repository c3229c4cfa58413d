#include "analysis/facts/pointer_stores.h"

#include "analysis/facts/libc_effects.h"

/* A slot is an address within the Variable or the Field, one byte further for each level of entries. */
enum { MAX_LEVELS = 7 };

Slot entries_of(Slot slot)
{
    return slot && (uintptr_t)slot % (MAX_LEVELS + 1) < MAX_LEVELS ? slot + 1 : NULL;
}

Slot slot_of_variable(const Variable *variable)
{
    return (Slot)(variable->alias_of ? variable->alias_of : variable);
}

Slot slot_of_object(const Variable *variable)
{
    return slot_of_variable(variable) + MAX_LEVELS + 1;
}

Slot slot_behind(const Node *pointer)
{
    if (pointer->op == OP_ADDRESS)
        return slot_of(pointer->children[0]);
    if (pointer->kind == NODE_PAREN || pointer->kind == NODE_CAST || node_is_step(pointer))
        return slot_behind(pointer->children[0]);
    if (pointer->kind == NODE_BINARY)
        return slot_behind(pointer->children[!pointer->children[0]->type->element]);
    return entries_of(slot_of(pointer));
}

Slot slot_of(const Node *lvalue)
{
    lvalue = node_unwrapped(lvalue);
    if (lvalue->kind == NODE_VARIABLE)
        return slot_of_variable(lvalue->variable);
    if (lvalue->kind == NODE_MEMBER)
        return (Slot)lvalue->field;
    if (lvalue->kind == NODE_INDEX || lvalue->op == OP_DEREFERENCE)
        return slot_behind(lvalue->children[lvalue->count > 1 && !lvalue->children[0]->type->element]);
    return NULL;
}

bool may_hold_address(const Type *type)
{
    return type->kind == TYPE_POINTER ||
           (type->kind == TYPE_INTEGER && type->size >= (int64_t)sizeof(void *));
}

static void add_store(Usage *usage, Slot slot, PointerStore store)
{
    if (!slot || !(store.value || store.source))
        return;
    GPtrArray *stores = g_hash_table_lookup(usage->pointer_stores, slot);
    if (!stores) {
        stores = arena_list(usage->arena);
        g_hash_table_insert(usage->pointer_stores, (void *)slot, stores);
    }
    g_ptr_array_add(stores, arena_copy(usage->arena, &store, sizeof store));
}

static void add_initial(Usage *usage, Slot slot, const Node *declaration, const Node *value)
{
    slot = value->initialised ? (Slot)value->initialised : slot;
    if (value->kind != NODE_LIST) {
        if (value->type && value->type->element)
            add_store(usage, slot, (PointerStore){.node = declaration, .value = value});
        return;
    }
    TypeKind kind = value->type->kind;
    for (unsigned i = 0; i < value->count; i++)
        add_initial(usage,
                    kind == TYPE_ARRAY    ? entries_of(slot)
                    : kind == TYPE_RECORD ? NULL
                                          : slot,
                    declaration, value->children[i]);
}

/* What a callee stores through a parameter is stored in the variable whose address it was given. */
static void add_arguments(Usage *usage, const Node *call, const Function *callee)
{
    for (unsigned i = 0; i < callee->parameters->len && i + 1 < call->count; i++) {
        const Variable *parameter = callee->parameters->pdata[i];
        const Node *argument = call->children[i + 1];
        if (may_hold_address(parameter->type))
            add_store(usage, slot_of_variable(parameter),
                      (PointerStore){.node = call, .value = argument, .is_argument = true});
        if (parameter->type->element && parameter->type->element->kind == TYPE_POINTER)
            add_store(usage, slot_behind(argument),
                      (PointerStore){.node = call, .source = entries_of(slot_of_variable(parameter))});
    }
}

/* Code that is not in sight may set a pointer whose address it gets into an array that it gets. */
static void add_unseen_stores(Usage *usage, const Node *call)
{
    for (unsigned i = 1; i < call->count; i++) {
        const Node *out = node_bare(call->children[i]);
        const Type *element = out->op == OP_ADDRESS && out->children[0]->type->kind == TYPE_POINTER
                                  ? out->children[0]->type->element
                                  : NULL;
        for (unsigned j = 1; element && type_is_scalar(element) && j < call->count; j++) {
            const Node *array = call->children[j];
            if (j != i && array->type->element && types_are_alike(array->type->element, element) &&
                node_bare(array)->op != OP_ADDRESS)
                add_store(usage, slot_of(out->children[0]),
                          (PointerStore){.node = call, .target = out->children[0], .value = array});
        }
    }
}

static void add_call(Usage *usage, const Node *call)
{
    const Function *callee = callee_of(call);
    const LibraryFunction *known = library_of_call(call);
    if (known && call->count > 2 && library_use(known, 0) == USE_WRITE_COUNTED &&
        library_use(known, 1) == USE_READ_COUNTED)
        add_store(usage, slot_behind(call->children[1]),
                  (PointerStore){.node = call, .source = slot_behind(call->children[2])});
    if (callee)
        add_arguments(usage, call, callee);
    if (callee && !callee->body && !known)
        add_unseen_stores(usage, call);
    const GPtrArray *functions = usage->program->functions;
    for (unsigned i = 0; !callee && i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        if (usage->functions[i].is_pointed_to && function->body &&
            function->parameters->len + 1 == call->count)
            add_arguments(usage, call, function);
    }
}

static void add_stores(Usage *usage, const Node *node)
{
    if (node->kind == NODE_ASSIGN && may_hold_address(node->children[0]->type) &&
        (node->op == OP_NONE || node->children[0]->type->kind != TYPE_POINTER)) {
        const Node *target = node_unwrapped(node->children[0]);
        add_store(usage, slot_of(target),
                  (PointerStore){.node = node, .target = target, .value = node->children[1]});
    } else if (node->kind == NODE_DECLARE && node->children[0] && node->children[0]->kind == NODE_LIST) {
        add_initial(usage, slot_of_variable(node->variable), node, node->children[0]);
    } else if (node->kind == NODE_DECLARE && may_hold_address(node->variable->type)) {
        add_store(usage, slot_of_variable(node->variable),
                  (PointerStore){.node = node, .value = node->children[0]});
    } else if (node->kind == NODE_CALL) {
        add_call(usage, node);
    }
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            add_stores(usage, node->children[i]);
}

const GPtrArray *pointer_stores(Usage *usage, Slot slot)
{
    if (!usage->pointer_stores) {
        usage->pointer_stores = arena_set(usage->arena);
        for (unsigned i = 0; i < usage->program->top_level->len; i++)
            add_stores(usage, usage->program->top_level->pdata[i]);
    }
    return g_hash_table_lookup(usage->pointer_stores, slot);
}
