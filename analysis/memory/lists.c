#include "analysis/memory/lists.h"

#include "analysis/facts/list_items.h"
#include "analysis/memory/operators.h"

static const Node *list_of(const Term *value)
{
    return value && value->kind == TERM_APPLY && value->value == APPLY_LIST ? value->data : NULL;
}

static Term *part_of(State *state, const Term *whole, Wide offset, const Type *type)
{
    const Node *list = list_of(whole);
    if (!whole || !list)
        return NULL;
    int at = item_setting(list, offset, type);
    if (at < 0)
        return at == ITEM_NONE ? convert(state, state->terms->no, &type_int, type) : NULL;
    const Node *item = list->children[at];
    Term *value = whole->operands[at];
    if (item_value(item) != item)
        value = list_of(value) ? value->operands[value->count - 1] : NULL;
    if (!value || is_inner_list(item))
        return part_of(state, value, offset - item->offset, type);
    return convert(state, value, item_value(item)->type, type);
}

Term *look_in_list(State *state, const Location *at, const Store *store)
{
    if (!list_of(store->value) || store->at.base != at->base || !at->type || at->is_bit_field ||
        at->is_punned || at->size < 0)
        return NULL;
    const Term *offset = term_subtract(state->terms, at->address, store->at.address);
    return offset->kind == TERM_CONSTANT ? part_of(state, store->value, offset->value, at->type) : NULL;
}
