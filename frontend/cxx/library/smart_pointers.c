/* unique_ptr and shared_ptr. */
#include "frontend/cxx/library/library.h"

static Node *pointer_in(Site *site, const Node *stable)
{
    return contents_of(site, again(site, stable));
}

static bool holds_array(const Class *class)
{
    return clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(canonical_type(class->declaration), 0))
               .kind == CXType_IncompleteArray;
}

void construct_smart_pointer(Site *site, Node *object)
{
    run(site, assigned(site, pointer_in(site, object), number(site, 0, NULL)));
}

/* Only the last owner of a shared object destroys it, and the count of owners is atomic
 * ([util.smartptr.shared]). */
void release_smart_pointer(Site *site, Node *object)
{
    const Class *class = class_of(site->lowering, object->type),
                *held_class = class_of(site->lowering, class->element);
    if (class->library == STD_UNIQUE_POINTER)
        delete_object(site, pointer_in(site, object), holds_array(class));
    else if (held_class && (!held_class->is_inert || held_class->is_polymorphic))
        run(site,
            opaque(site,
                   arena_printf(site->lowering->arena, "the destructor of `%s`", held_class->type->name),
                   NULL, 0));
}

static void point_to(Site *site, Node *object, Node *pointer, bool had_one)
{
    pointer = had_one ? held(site, pointer) : pointer;
    if (had_one)
        release_smart_pointer(site, object);
    run(site, assigned(site, pointer_in(site, object), pointer));
}

void copy_smart_pointer(Site *site, Node *to, Node *from, Special how)
{
    Node *pointer = held(site, pointer_in(site, from));
    if (how == SPECIAL_MOVE || how == SPECIAL_MOVE_ASSIGNMENT)
        construct_smart_pointer(site, from);
    point_to(site, to, pointer, how >= SPECIAL_COPY_ASSIGNMENT);
}

static Node *make_smart_pointer(const Call *call)
{
    Site *site = call->site;
    const Class *class = class_of(site->lowering, call->type);
    if (!class->element || !call->destination || has_own_allocator(site->lowering, class->element) ||
        !(holds_array(class) ? call->spelled == 1 : can_construct_from_arguments(call, class->element)))
        return NULL;
    Node *pointer =
        held(site, holds_array(class) ? new_array(site, class->element, argument_at(call, 0), true)
                                      : allocated(site, class->element, NULL, false));
    if (!holds_array(class))
        construct_from_arguments(call, pointee(site, again(site, pointer)));
    point_to(site, call->destination, pointer, false);
    return nothing(call);
}

/* Whether the argument is a pointer, or a smart one, to the same class or to one that begins with it. */
static bool takes_pointer(const Call *call, const Class *own)
{
    Lowering *lowering = call->site->lowering;
    const Type *type = call->spelled == 1 ? argument_type(call, 0) : NULL;
    const Class *smart = type ? class_of(lowering, type) : NULL;
    const Type *element =
        !type ? NULL
        : smart && (smart->library == STD_UNIQUE_POINTER || smart->library == STD_SHARED_POINTER)
            ? smart->element
            : type->element;
    const Class *from = element ? class_of(lowering, element) : NULL, *to = class_of(lowering, own->element);
    return call->spelled == 0 || (element && (!from || !to || base_offset(lowering, from, to) == 0));
}

/* The last owner frees a shared object, which is not modelled. So it must not have had a life before. */
static bool adopts_object(const Call *call, const Class *own)
{
    Lowering *lowering = call->site->lowering;
    if (own->library != STD_SHARED_POINTER || call->spelled == 0)
        return false;
    const Type *type = argument_type(call, 0);
    CXCursor argument = without_wrappers(g_array_index(call->arguments, CXCursor, 0));
    if (argument.kind == CXCursor_CXXNewExpr)
        return !is_inert(lowering, type->element);
    return argument.kind != CXCursor_CXXNullPtrLiteralExpr &&
           library_of(lowering, type) != STD_SHARED_POINTER;
}

static Node *replace_pointer(const Call *call)
{
    Site *site = call->site;
    bool is_new = call->callee.kind == CXCursor_Constructor;
    const Class *own = class_of(site->lowering, call->object->type);
    if (!takes_pointer(call, own) || adopts_object(call, own))
        return NULL;
    Node *value = call->spelled ? argument_at(call, 0) : number(site, 0, NULL),
         *object = stable_object(site, call->object);
    if (class_of(site->lowering, value->type))
        copy_smart_pointer(site, object, stable_object(site, value),
                           (is_new ? SPECIAL_COPY : SPECIAL_COPY_ASSIGNMENT) + is_moved(call, 0));
    else
        point_to(site, object, value, !is_new);
    return is_named(call, "operator=") ? object : nothing(call);
}

static Node *compare_pointers(const Call *call)
{
    Site *site = call->site;
    Node *sides[2];
    for (unsigned i = 0; i < 2; i++) {
        sides[i] = argument_at(call, i);
        sides[i] = class_of(site->lowering, sides[i]->type) ? contents_of(site, sides[i]) : sides[i];
    }
    return binary(site, is_named(call, "operator==") ? OP_EQUAL : OP_NOT_EQUAL, sides[0], sides[1]);
}

Node *call_smart_pointer(const Call *call)
{
    Site *site = call->site;
    if (!call->object)
        return is_named(call, "make_unique make_shared") ? make_smart_pointer(call)
               : is_named(call, "operator== operator!=") ? compare_pointers(call)
                                                         : NULL;
    if (call->callee.kind == CXCursor_Constructor || is_named(call, "reset operator="))
        return replace_pointer(call);
    if (is_named(call, "get operator->") || call->callee.kind == CXCursor_ConversionFunction)
        return cast_to(site, contents_of(site, call->object), call->type);
    if (is_named(call, "operator* operator[]"))
        return call->spelled ? subscripted(site, contents_of(site, call->object), argument_at(call, 0))
                             : pointee(site, contents_of(site, call->object));
    if (!is_named(call, "release"))
        return NULL;
    Node *object = stable_object(site, call->object), *pointer = held(site, pointer_in(site, object));
    construct_smart_pointer(site, object);
    return pointer;
}
