#include "analysis/facts/list_items.h"

static bool gives_scalar(const Node *value, const Type *part)
{
    return type_is_scalar(value->type) || (part->kind == TYPE_POINTER && value->kind != NODE_LIST);
}

/* A later item overrides an earlier one (C11 6.7.9p19). */
int item_setting(const Node *list, Wide offset, const Type *scalar)
{
    const Type *whole = list->type;
    if ((whole->kind != TYPE_ARRAY && whole->kind != TYPE_RECORD) || whole->is_union ||
        !type_is_scalar(scalar) || offset < 0 || offset + scalar->size > whole->size)
        return ITEM_UNKNOWN;
    for (unsigned i = list->count; i-- > 0;) {
        const Node *item = list->children[i], *value = item_value(item);
        const Field *member = item->initialised;
        if (!item->part || item->part->size < 0 || (member && member->in_union) ||
            (value->kind == NODE_STRING && item->part->kind == TYPE_INTEGER))
            return ITEM_UNKNOWN;
        bool is_bit_field = member && member->is_bit_field; /* it may begin late in its first byte */
        if (offset + scalar->size <= item->offset || item->offset + item->part->size + is_bit_field <= offset)
            continue;
        bool is_same = item->offset == offset && types_are_alike(item->part, scalar) && !is_bit_field &&
                       gives_scalar(value, item->part);
        return is_same || is_inner_list(item) ? (int)i : ITEM_UNKNOWN;
    }
    return ITEM_NONE;
}
