/* Which item of an initialiser list gives a scalar its value. */
#ifndef ANALYSIS_FACTS_LIST_ITEMS_H
#define ANALYSIS_FACTS_LIST_ITEMS_H

#include "frontend/ast/program.h"

/* Instead of an item's index. What no item sets is zero (C11 6.7.9p21). */
enum { ITEM_UNKNOWN = -2, ITEM_NONE = -1 };

/* The item whose value is the scalar, so many bytes into the list's object, or a further list that holds it.
 */
int item_setting(const Node *list, Wide offset, const Type *scalar);

static inline bool is_inner_list(const Node *item)
{
    return item_value(item)->kind == NODE_LIST && !type_is_scalar(item->part);
}

#endif
