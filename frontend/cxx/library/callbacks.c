/* The program's code that a library's template may run though no argument is a function. */
#include "frontend/cxx/library/library.h"

static bool involves_enum(CXType type)
{
    type = clang_getCanonicalType(type);
    CXType inner = type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
    if (inner.kind != CXType_Invalid)
        return involves_enum(inner);
    for (int i = 0; i < MIN(clang_Type_getNumTemplateArguments(type), 2); i++)
        if (involves_enum(clang_Type_getTemplateArgumentAsType(type, (unsigned)i)))
            return true;
    return type.kind == CXType_Enum;
}

/* An operator on enumerations may be the program's ([over.match.oper]). */
static bool may_use_own_operator(const Call *call)
{
    bool is_compared = !call->owner || call->owner->library == STD_NODES;
    if (!call->site->lowering->has_enum_operator || !is_compared)
        return false;
    for (unsigned i = 0; i < call->spelled; i++)
        if (involves_enum(canonical_type(g_array_index(call->arguments, CXCursor, i))))
            return true;
    return call->owner && involves_enum(canonical_type(call->owner->declaration));
}

static bool holds_own_class(Lowering *lowering, const Type *type)
{
    const Class *class = class_of(lowering, type);
    for (unsigned i = 0; class && class->library == STD_PAIR && i < class->subobjects->len; i++)
        if (holds_own_class(lowering, g_array_index(class->subobjects, Subobject, i).type))
            return true;
    return class && (!class->library || (class->element && holds_own_class(lowering, class->element)));
}

/* A container's member template takes any type, and makes its elements from that itself, which may be by the
 * program's constructor or conversion. A vector's `emplace_back` is modelled with those. */
static bool may_convert(const Call *call)
{
    Lowering *lowering = call->site->lowering;
    const Class *owner = call->owner;
    if (!owner || owner->library <= STD_UNKNOWN || owner->library > STD_NODES || !owner->element ||
        clang_getSpecializedCursorTemplate(call->callee).kind != CXCursor_FunctionTemplate ||
        (owner->library == STD_VECTOR && is_named(call, "emplace_back")))
        return false;
    for (unsigned i = 0; i < call->spelled; i++) {
        const Type *type = argument_type(call, i);
        type = type->element && !owner->element->element ? type->element : type;
        if (class_of(lowering, type) != class_of(lowering, owner->element) &&
            (holds_own_class(lowering, type) || holds_own_class(lowering, owner->element)))
            return true;
    }
    return false;
}

bool may_call_back(const Call *call)
{
    return may_use_own_operator(call) || may_convert(call);
}
