/* Conversions that C lacks: among classes, and to references. libclang does not say which one a cast is, so
 * the types tell. */
#include "frontend/cxx/library/library.h"

static const Class *pointed_class(Lowering *lowering, CXType type)
{
    return type.kind == CXType_Pointer ? class_declared(lowering, clang_getPointeeType(type)) : NULL;
}

/* A null pointer stays one ([conv.ptr]). */
static Node *moved_pointer(Site *site, Node *pointer, int64_t offset, Type *type)
{
    Lowering *lowering = site->lowering;
    if (offset == 0)
        return cast_to(site, pointer, type);
    Node *from = stable_value(site, pointer);
    Node *bytes = cast_to(site, again(site, from), pointer_type(lowering, lowering->types.character));
    Node *moved =
        cast_to(site, binary(site, OP_ADD, bytes, number(site, offset, lowering->types.offset)), type);
    return site_value(site, chosen(site, from, moved, number(site, 0, type)));
}

static bool has_base(const Class *class)
{
    return class->has_unseen_base ||
           (class->subobjects->len > 0 &&
            clang_Cursor_isNull(g_array_index(class->subobjects, Subobject, 0).member));
}

/* Up or down among bases; or else to an unrelated class, at the same address. */
static Node *converted_class_pointer(Site *site, Node *pointer, const Class *from, const Class *to,
                                     Type *type)
{
    Lowering *lowering = site->lowering;
    int64_t up = base_offset(lowering, from, to), down = base_offset(lowering, to, from);
    if (up >= 0 || down >= 0 || (!has_base(from) && !has_base(to)))
        return moved_pointer(site, pointer, up >= 0 ? up : down >= 0 ? -down : 0, type);
    Node *node = opaque(
        site, arena_printf(lowering->arena, "where `%s` lies in `%s`", to->type->name, from->type->name),
        NODES(held(site, pointer)));
    node->type = type;
    return site_value(site, node);
}

static Node *lower_initializer_list(Site *site, CXCursor array, Type *type)
{
    Lowering *lowering = site->lowering;
    Node *elements = temporary_object(site, type_of(lowering, array));
    initialize(site, elements, array);
    return site_value(
        site, view_of(site, type, elements, number(site, elements->type->count, lowering->types.size)));
}

/* `T()` for a type that is no class, or a trait such as `__is_same`. */
static Node *lower_leaf(Site *site, CXCursor cursor)
{
    Lowering *lowering = site->lowering;
    Node *constant = is_default_argument(cursor) ? NULL : lower_constant(lowering, cursor);
    bool is_null = type_of(lowering, cursor)->kind == TYPE_POINTER && !is_default_argument(cursor) &&
                   !g_str_has_prefix(word_at(lowering, cursor, 0), "__");
    return constant  ? constant
           : is_null ? number(site, 0, type_of(lowering, cursor))
                     : lower_unknown(lowering, cursor, "this expression");
}

/* C++20 reads `a != b` as `!(a == b)` ([over.match.oper]). */
static Node *without_rewriting(Node *node)
{
    Node *inner = node->op == OP_NOT ? (Node *)node_bare(node->children[0]) : NULL;
    if (!inner || inner->op != OP_EQUAL)
        return node;
    inner->op = OP_NOT_EQUAL;
    return inner;
}

Node *lower_implicit(Lowering *lowering, CXCursor cursor)
{
    g_autoptr(GArray) code = cursor_code(cursor);
    Site site = site_at(lowering, cursor);
    if (code->len == 0)
        return lower_leaf(&site, cursor);
    if (code->len > 1)
        return g_str_has_prefix(word_at(lowering, cursor, 0), "__") ||
                       canonical_type(cursor).kind == CXType_Void
                   ? NULL
                   : lower_unknown(lowering, cursor, "this expression");
    CXCursor inner = g_array_index(code, CXCursor, 0);
    CXType from = canonical_type(inner), to = canonical_type(cursor);
    const Class *source = class_declared(lowering, from), *target = class_declared(lowering, to);
    bool is_cast = clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(inner));
    if (target && target->library == STD_VIEW && from.kind == CXType_ConstantArray)
        return lower_initializer_list(&site, inner, target->type);
    if (source && source == target)
        return lower(lowering, inner);
    if (!is_cast)
        return to.kind == CXType_Bool && inner.kind == CXCursor_UnaryOperator
                   ? without_rewriting(lower(lowering, inner))
                   : NULL;
    if (source && target)
        return as_base(&site, lower(lowering, inner), target);
    source = pointed_class(lowering, from);
    target = pointed_class(lowering, to);
    if (source && target && source == target)
        return lower(lowering, inner);
    if (source && target)
        return converted_class_pointer(&site, lower(lowering, inner), source, target,
                                       type_of(lowering, cursor));
    return to.kind == CXType_Bool && inner.kind == CXCursor_UnaryOperator
               ? cast_to(&site, without_rewriting(lower(lowering, inner)), type_of(lowering, cursor))
               : NULL;
}

/* The value of an object would have been taken by an implicit cast, and no such value is const. */
static bool is_to_reference(CXCursor cursor, CXCursor inner, const Node *operand)
{
    return clang_isConstQualifiedType(canonical_type(cursor)) ||
           (inner.kind != CXCursor_UnexposedExpr && is_lvalue(operand));
}

Node *lower_cast(Lowering *lowering, CXCursor cursor)
{
    CXCursor inner = child_at(cursor, -1);
    Type *type = type_of(lowering, cursor);
    Site site = site_at(lowering, cursor);
    if (clang_Cursor_isNull(inner) || type_varies(type))
        return cursor.kind == CXCursor_CStyleCastExpr ? NULL : lower_unknown(lowering, cursor, "this cast");
    Node *operand = lower(lowering, inner);
    CXType from = canonical_type(inner), to = canonical_type(cursor);
    const Class *source = class_declared(lowering, from), *target = class_declared(lowering, to);
    bool reinterprets = cursor.kind == CXCursor_CXXReinterpretCastExpr;
    if (source && source == target)
        return operand;
    if (source && target && !reinterprets)
        return pointee(&site, converted_class_pointer(&site, address_of(&site, operand), source, target,
                                                      pointer_type(lowering, type)));
    if (type->kind != TYPE_VOID && (target || is_to_reference(cursor, inner, operand)))
        return types_are_alike(type, operand->type) && !target && !type->element
                   ? operand
                   : pointee(&site, cast_to(&site, address_of(&site, operand), pointer_type(lowering, type)));
    source = pointed_class(lowering, from);
    target = pointed_class(lowering, to);
    if (source && target && source != target && !reinterprets)
        operand = converted_class_pointer(&site, operand, source, target, type);
    return made(&site, NODE_CAST, type, NODES(operand));
}
