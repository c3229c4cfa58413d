#include "frontend/ast/overlay.h"

#include <string.h>

enum { MAX_COPIES = 4 };

static const char *record_name(const Type *type)
{
    while (type && type->kind == TYPE_ARRAY)
        type = type->element;
    return type && type->kind == TYPE_RECORD ? type->name : NULL;
}

/* The record that a pointer led to before it was converted, moved, or copied to a local variable. */
static const char *record_behind(const Node *pointer, unsigned copies)
{
    const Variable *variable = pointer->kind == NODE_VARIABLE ? pointer->variable : NULL;
    const Node *source = NULL;
    if (!pointer->type || !pointer->type->element)
        return NULL;
    if (pointer->kind == NODE_PAREN || pointer->kind == NODE_CAST) {
        source = pointer->children[0];
    } else if (pointer->kind == NODE_BINARY && (pointer->op == OP_ADD || pointer->op == OP_SUBTRACT)) {
        source = pointer->children[!pointer->children[0]->type->element];
    } else if (variable && variable->storage == STORAGE_AUTOMATIC && variable->changes && copies-- > 0) {
        const Node *last = variable->changes->pdata[variable->changes->len - 1];
        source = last->op == OP_NONE && last->count > 0 ? last->children[last->count - 1] : NULL;
    }
    const char *earlier = source ? record_behind(source, copies) : NULL;
    return earlier ? earlier : record_name(pointer->type->element);
}

static bool points_to(const Type *type, TypeKind kind)
{
    return type && type->kind == TYPE_POINTER && type->element->kind == kind;
}

static const char *overlaid_by_member(const Node *target)
{
    if (target->kind != NODE_MEMBER || !points_to(target->type, TYPE_FUNCTION))
        return NULL;
    const Node *pointer = target->children[0];
    const char *record = record_behind(pointer, MAX_COPIES);
    return g_strcmp0(record, record_name(pointer->type->element)) != 0 ? record : NULL;
}

static const char *overlaid_by_copy(const Node *call)
{
    const Function *callee = callee_of(call);
    if (!callee || call->count < 3 || !(strstr(callee->name, "memcpy") || strstr(callee->name, "memmove")))
        return NULL;
    const char *record = record_behind(call->children[1], MAX_COPIES);
    return g_strcmp0(record, record_behind(call->children[2], MAX_COPIES)) != 0 ? record : NULL;
}

const char *overlaid_record(const Node *node)
{
    if (node->kind == NODE_ASSIGN)
        return overlaid_by_member(node_unwrapped(node->children[0]));
    if (node->kind == NODE_CALL)
        return overlaid_by_copy(node);
    const Type *slot =
        node->kind == NODE_CAST && points_to(node->type, TYPE_POINTER) ? node->type->element : NULL;
    return slot && !slot->is_const && (points_to(slot, TYPE_FUNCTION) || points_to(slot, TYPE_VOID))
               ? record_behind(node, MAX_COPIES)
               : NULL;
}
