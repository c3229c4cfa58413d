/* What `emplace_back` and `make_unique` construct from their arguments. */
#include "frontend/cxx/library/library.h"

static bool is_passed_as(Lowering *lowering, const Type *argument, CXType parameter)
{
    const Type *type = read_type(lowering->reader, parameter);
    const Type *value = type->is_reference ? type->element : type;
    if (type_is_scalar(value))
        return type_is_scalar(argument) && (value->element != NULL) == (argument->element != NULL) &&
               (!value->element ||
                class_of(lowering, value->element) == class_of(lowering, argument->element));
    return class_of(lowering, value) && class_of(lowering, value) == class_of(lowering, argument) &&
           (type->is_reference || is_plain(lowering, value));
}

/* Without overload resolution: the only constructor that takes so many arguments. */
static CXCursor only_constructor(const Call *call, const Class *class)
{
    CXCursor found = clang_getNullCursor();
    for (unsigned i = 0; i < class->methods->len &&
                         clang_Cursor_isNull(clang_getSpecializedCursorTemplate(class->declaration));
         i++) {
        CXCursor method = g_array_index(class->methods, CXCursor, i);
        Special special = special_kind(method);
        if (method.kind != CXCursor_Constructor || special == SPECIAL_COPY || special == SPECIAL_MOVE ||
            clang_Cursor_getNumArguments(method) < (int)call->spelled)
            continue;
        if (!clang_Cursor_isNull(found))
            return clang_getNullCursor();
        found = method;
    }
    for (unsigned i = 0; i < call->spelled && !clang_Cursor_isNull(found); i++)
        if (!is_passed_as(call->site->lowering, argument_type(call, i),
                          clang_getArgType(canonical_type(found), i)))
            return clang_getNullCursor();
    return found;
}

static bool takes_whole(const Call *call, const Class *class)
{
    const Type *type = call->spelled == 1 ? argument_type(call, 0) : NULL;
    return type && (class == class_of(call->site->lowering, type) ||
                    (class && class->library == STD_STRING && type->element));
}

bool can_construct_from_arguments(const Call *call, const Type *type)
{
    const Class *class = class_of(call->site->lowering, type);
    return call->spelled == 0 || takes_whole(call, class) ||
           (class && !class->library && !clang_Cursor_isNull(only_constructor(call, class))) ||
           (class && (class->library == STD_PAIR || class->library == STD_COMPLEX) && call->spelled == 2 &&
            has_readable_arguments(call));
}

void construct_from_arguments(const Call *call, Node *object)
{
    Site *site = call->site;
    const Class *class = class_of(site->lowering, object->type);
    if (call->spelled == 0) {
        fill_elements(site, address_of(site, again(site, object)), number(site, 1, NULL), NULL);
    } else if (takes_whole(call, class)) {
        initialize_from(site, object, argument_at(call, 0), is_moved(call, 0));
    } else if (class->library == STD_PAIR) {
        for (unsigned i = 0; i < 2; i++)
            initialize_from(
                site, subobject(site, again(site, object), &g_array_index(class->subobjects, Subobject, i)),
                argument_at(call, i), is_moved(call, i));
    } else if (class->library == STD_COMPLEX) {
        run(site, assigned(site, again(site, object),
                           library_step(call, "__cxx_value", object->type,
                                        NODES(argument_at(call, 0), argument_at(call, 1)))));
    } else {
        CXCursor constructor = only_constructor(call, class);
        g_autoptr(GPtrArray) arguments = g_ptr_array_new();
        for (unsigned i = 0; i < call->spelled; i++) {
            Type *type = read_type(site->lowering->reader, clang_getArgType(canonical_type(constructor), i));
            Node *value = cast_to(site, argument_at(call, i), type->is_reference ? type->element : type);
            g_ptr_array_add(arguments, type->is_reference ? address_of(site, value) : value);
        }
        run(site, call_function(site, constructor, again(site, object), NULL, arguments));
    }
}
