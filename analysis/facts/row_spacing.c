#include "analysis/facts/row_spacing.h"

#include "analysis/facts/pointer_stores.h"

enum { MAX_LISTED = 64 };

static bool varies(const Node *node, const void *loop)
{
    return node->kind == NODE_VARIABLE && node->type->kind != TYPE_ARRAY &&
           node_changes(loop, node->variable);
}

/* A value that the syntax does not tell. */
static bool is_fetched(const Node *node, const void *data)
{
    (void)data;
    bool is_access = node->kind == NODE_INDEX || node->kind == NODE_MEMBER || node->op == OP_DEREFERENCE;
    return node->kind == NODE_CALL || node->kind == NODE_OPAQUE ||
           (is_access && node->type->kind != TYPE_ARRAY && node->parent->op != OP_ADDRESS);
}

static Wide scaled(Wide step, Wide factor)
{
    return step < 0 || factor < 0 || step > G_MAXINT32 || factor > G_MAXINT32 ? -1 : step * factor;
}

/* By how much a value grows, at least, when the loop's variable grows by 1; or -1. Pointers count bytes. */
static Wide step_of(const Node *node, const Node *loop)
{
    if (!node_find(node, varies, loop))
        return 0;
    if (node->kind == NODE_PAREN || node->kind == NODE_CAST || node->op == OP_ADDRESS)
        return step_of(node->children[0], loop);
    if (node->kind != NODE_BINARY && node->kind != NODE_INDEX)
        return node->kind == NODE_VARIABLE && type_is_integer(node->type) && loop->loop &&
                       g_ptr_array_find(loop->loop->counters, node->variable, NULL)
                   ? 1
                   : -1;
    bool is_left = node_find(node->children[0], varies, loop);
    const Node *moving = node->children[!is_left], *other = node_bare(node->children[is_left]);
    Wide step = node_find(other, varies, loop) ? -1 : step_of(moving, loop);
    if (node->kind == NODE_INDEX || node->op == OP_ADD || node->op == OP_SUBTRACT)
        return other->type->element && !moving->type->element ? scaled(step, other->type->element->size)
                                                              : step;
    if (step == 0 || (node->op == OP_REMAINDER && is_left && step == 1 && other->kind == NODE_INTEGER))
        return 0;
    if (other->kind != NODE_INTEGER || step < 0)
        return -1;
    if (node->op == OP_DIVIDE && is_left && other->value > 0)
        return step / other->value;
    return node->op == OP_MULTIPLY ? scaled(step, other->value) : -1;
}

/* The subscript by which the target is an entry of a table, or a member of one; or NULL. */
static const Node *subscript_of(const Node *target)
{
    while (target && (target->kind == NODE_MEMBER || target->kind == NODE_PAREN))
        target = target->children[0];
    return target && target->kind == NODE_INDEX ? target->children[1] : NULL;
}

static const Node *loop_around(const Node *node)
{
    while (node && !node_is_loop(node))
        node = node->parent;
    return node;
}

static bool sets_slot(const Node *node, const void *slot)
{
    return node->kind == NODE_CALL || (node_is_target(node) && slot_of(node) == slot);
}

/* Whether the loop fetches the value anew, or else may change it. */
static bool may_differ(const Node *node, const void *loop)
{
    return is_fetched(node, NULL) &&
           (node->kind == NODE_CALL || node_find(node, varies, loop) ||
            node_find(((const Node *)loop)->children[LOOP_BODY], sets_slot, slot_of(node)));
}

/* Only a table that is filled entry by entry, as `table[i] = ...` or `table[i].row = ...`. */
static Wide spacing_in_loop(const PointerStore *store)
{
    const Node *subscript = subscript_of(store->target), *loop = subscript ? loop_around(store->node) : NULL;
    if (!loop || !node_origin(store->value) || node_find(store->value, may_differ, loop) ||
        step_of(subscript, loop) != 1)
        return -1;
    const Node *advance = loop->children[LOOP_STEP];
    Wide step = step_of(store->value, loop);
    return step == 0 || (advance && node_is_step(advance)) ? step : -1;
}

/* Whether one list, or two assignments to constant places in one block, give one array to two entries. */
static bool store_alike(const PointerStore *a, const PointerStore *b)
{
    const Node *value = node_bare(a->value);
    if (!b->value || value->kind != NODE_VARIABLE || value->variable != node_bare(b->value)->variable ||
        a->node->parent != b->node->parent || (value->variable->changes && value->variable->changes->len > 1))
        return false;
    if (!a->target || !b->target)
        return a->node == b->node;
    const Node *left = node_bare(a->target->children[a->target->count - 1]),
               *right = node_bare(b->target->children[b->target->count - 1]);
    return left->kind == NODE_INTEGER && right->kind == NODE_INTEGER && left->value != right->value;
}

static const Node *root_of(const Node *node)
{
    return node->parent ? root_of(node->parent) : node;
}

/* The constant subscript of an entry, or -1. */
static Wide fixed_entry(const Node *entry)
{
    const Node *subscript = subscript_of(entry);
    return subscript && node_bare(subscript)->kind == NODE_INTEGER ? node_bare(subscript)->value : -1;
}

/* Whether one entry is given another of its table, which then stays: `table[t] = table[0]`. */
static bool copies_entry(const PointerStore *store, const GPtrArray *stores)
{
    const Node *value = node_bare(store->value);
    if (!subscript_of(store->target) || fixed_entry(value) < 0 || slot_of(value) != slot_of(store->target) ||
        node_origin(value) != node_origin(store->target))
        return false;
    for (unsigned i = 0; i < stores->len; i++) {
        const PointerStore *other = stores->pdata[i];
        if (other->node->first > store->node->first && root_of(other->node) == root_of(store->node))
            return false;
    }
    return true;
}

typedef struct {
    const Field *member;
    const GPtrArray *stores;
} Member;

/* Whether a loop copies one record into each entry of a table, and its function then leaves the member. */
static bool copies_record(const Node *node, const void *data)
{
    const Member *member = data;
    const Node *loop =
        node->kind == NODE_ASSIGN && node->type->kind == TYPE_RECORD ? loop_around(node) : NULL;
    const Node *subscript = loop ? subscript_of(node->children[0]) : NULL;
    if (!subscript || !g_str_has_suffix(node->type->name, member->member->record) ||
        step_of(subscript, loop) != 1 || node_find(node->children[1], varies, loop) ||
        node_find(loop->children[LOOP_BODY], sets_slot, member->member) || !node_origin(node->children[1]))
        return false;
    for (unsigned i = 0; member->stores && i < member->stores->len; i++) {
        const Node *other = ((const PointerStore *)member->stores->pdata[i])->node;
        if (other->first > node->first && root_of(other) == root_of(node))
            return false;
    }
    return true;
}

Wide row_spacing(Usage *usage, const Node *entry)
{
    Slot slot = entry->kind == NODE_VARIABLE ? NULL : slot_of(entry);
    const GPtrArray *stores = slot ? pointer_stores(usage, slot) : NULL;
    Wide least = -1;
    for (unsigned i = 0; stores && i < stores->len; i++) {
        const PointerStore *store = stores->pdata[i];
        Wide spacing = store->value ? spacing_in_loop(store) : -1;
        spacing = store->value && copies_entry(store, stores) ? 0 : spacing;
        for (unsigned j = 0; store->value && j < MIN(i, MAX_LISTED); j++)
            spacing = store_alike(store, stores->pdata[j]) ? 0 : spacing;
        least = least < 0 || (spacing >= 0 && spacing < least) ? spacing : least;
    }
    const GPtrArray *roots = usage->program->top_level;
    for (unsigned i = 0; entry->kind == NODE_MEMBER && usage->obeys_directives && i < roots->len; i++)
        if (node_find(roots->pdata[i], copies_record, &(Member){entry->field, stores}))
            return 0;
    return least;
}
