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
    if (other->kind != NODE_INTEGER || step < 0)
        return -1;
    if (node->op == OP_DIVIDE && is_left && other->value > 0)
        return step / other->value;
    return node->op == OP_MULTIPLY ? scaled(step, other->value) : -1;
}

/* Only a table that is filled entry by entry, as `table[i] = ...`. */
static Wide spacing_in_loop(const PointerStore *store)
{
    const Node *loop = store->target && store->target->kind == NODE_INDEX ? store->node : NULL;
    while (loop && !node_is_loop(loop))
        loop = loop->parent;
    if (!loop || !node_origin(store->value) || node_find(store->value, is_fetched, NULL) ||
        step_of(store->target->children[1], loop) != 1)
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

Wide row_spacing(Usage *usage, const Node *entry)
{
    Slot slot = entry->kind == NODE_VARIABLE ? NULL : slot_of(entry);
    const GPtrArray *stores = slot ? pointer_stores(usage, slot) : NULL;
    Wide least = -1;
    for (unsigned i = 0; stores && i < stores->len; i++) {
        const PointerStore *store = stores->pdata[i];
        Wide spacing = store->value ? spacing_in_loop(store) : -1;
        for (unsigned j = 0; store->value && j < MIN(i, MAX_LISTED); j++)
            spacing = store_alike(store, stores->pdata[j]) ? 0 : spacing;
        least = least < 0 || (spacing >= 0 && spacing < least) ? spacing : least;
    }
    return least;
}
