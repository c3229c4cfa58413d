/* `new` and `delete`, which are `malloc` and `free` with the constructors and destructors; and the smart
 * pointers that stand for them. */
#include "frontend/cxx/library.h"

static bool has_own_allocator(Lowering *lowering, const Type *type)
{
    return lowering->has_own_allocator || (lowering->has_class_allocator && class_of(lowering, type));
}

static Node *allocated(Site *site, Type *type, Node *count, bool is_zeroed)
{
    Lowering *lowering = site->lowering;
    Type *pointer = pointer_type(lowering, type), *size = lowering->types.size;
    Node *bytes = count && !is_zeroed ? bytes_of(site, count, type) : number(site, type->size, size);
    Node *call = is_zeroed
                     ? intrinsic(site, "calloc", NULL, lowering->types.address,
                                 NODES(cast_to(site, count ? count : number(site, 1, NULL), size), bytes))
                     : intrinsic(site, "malloc", NULL, lowering->types.address, NODES(bytes));
    return made(site, NODE_CAST, pointer, NODES(call));
}

static Node *new_array(Site *site, Type *type, Node *count, bool is_zeroed)
{
    const Class *class = class_of(site->lowering, type);
    if (!class || class->starts_blank)
        return allocated(site, type, count, is_zeroed);
    count = held(site, count);
    Node *pointer = held(site, allocated(site, type, again(site, count), is_zeroed));
    if (class->library == STD_COMPLEX) {
        fill_elements(site, again(site, pointer), count, NULL);
        return pointer;
    }
    Site body;
    Node *index = begin_repeat(site, &body);
    construct_default(&body, subscripted(site, again(site, pointer), again(site, index)));
    end_repeat(site, &body, index, count);
    return pointer;
}

static bool has_placement(Lowering *lowering, CXCursor cursor)
{
    unsigned at = g_str_equal(word_at(lowering, cursor, 0), "::") ? 2 : 1;
    return g_str_equal(word_at(lowering, cursor, at), "(") &&
           !g_str_equal(word_at(lowering, cursor, at + 1), "nothrow") &&
           !g_str_equal(word_at(lowering, cursor, at + 3), "nothrow");
}

/* libclang lists the length and the initialiser alike, behind any expressions within the type. */
static bool is_length(Lowering *lowering, CXCursor last, const Type *type)
{
    const Type *own = type_of(lowering, last);
    if (own->kind != TYPE_INTEGER || last.kind == CXCursor_InitListExpr || is_default_argument(last))
        return false;
    return !types_are_alike(own, type) || g_str_equal(word_behind(lowering, last), "]") ||
           site_at(lowering, last).at->from_macro;
}

Node *lower_new(Lowering *lowering, CXCursor cursor)
{
    Site site = site_at(lowering, cursor);
    Type *type = type_of(lowering, cursor)->element;
    if (has_own_allocator(lowering, type) || has_placement(lowering, cursor) || type->size < 0)
        return lower_unknown(lowering, cursor, "this form of `new`");
    CXCursor last = child_at(cursor, -1);
    if (clang_Cursor_isNull(last) ||
        (last.kind != CXCursor_CallExpr && canonical_type(last).kind == CXType_Record &&
         class_of(lowering, type) != class_of(lowering, type_of(lowering, last))))
        return allocated(&site, type, NULL, false);
    if (is_length(lowering, last, type))
        return site_value(&site, new_array(&site, type, lower(lowering, last), false));
    CXCursor inner = without_wrappers(last);
    bool is_array = kind_is_array(canonical_type(last).kind),
         has_items = inner.kind == CXCursor_InitListExpr && !clang_Cursor_isNull(child_at(inner, 0));
    if (is_array && (has_items || clang_Cursor_isNull(child_at(cursor, -2))))
        return lower_unknown(lowering, cursor, "a list for a new array");
    if (is_array) {
        bool is_zeroed = inner.kind != CXCursor_CallExpr ||
                         (!site.at->from_macro && site.at->place.file->text[site.at->end - 1] != ']');
        return site_value(&site, new_array(&site, type, lower(lowering, child_at(cursor, -2)), is_zeroed));
    }
    Node *pointer = held(&site, allocated(&site, type, NULL, false));
    if (!is_blank(lowering, type, last))
        initialize(&site, pointee(&site, again(&site, pointer)), last);
    return site_value(&site, pointer);
}

/* The class of a polymorphic object, and the length of an array, are not known here. */
static void delete_object(Site *site, Node *pointer, bool is_array)
{
    Lowering *lowering = site->lowering;
    const Class *class = class_of(lowering, pointer->type->element);
    if (has_own_allocator(lowering, pointer->type->element) ||
        (class && ((class->is_polymorphic && !class->is_final) || (is_array && !class->is_inert)))) {
        const char *what = class ? arena_printf(lowering->arena, "the destructor of `%s`", class->type->name)
                                 : "this form of `delete`";
        run(site, opaque(site, what, NODES(held(site, pointer))));
        return;
    }
    if (class && !class->is_plain && !is_array) {
        Site body = site_beside(site);
        pointer = held(site, pointer);
        destroy_object(&body, pointee(site, again(site, pointer)));
        run_if(site, again(site, pointer), &body);
    }
    run(site, intrinsic(site, "free", NULL, lowering->types.nothing, NODES(pointer)));
}

Node *lower_delete(Lowering *lowering, CXCursor cursor)
{
    Site site = site_at(lowering, cursor);
    unsigned at = g_str_equal(word_at(lowering, cursor, 0), "::") ? 2 : 1;
    delete_object(&site, lower(lowering, child_at(cursor, 0)),
                  g_str_equal(word_at(lowering, cursor, at), "["));
    return site_value(&site, NULL);
}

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

static Node *replace_pointer(const Call *call)
{
    Site *site = call->site;
    bool is_new = call->callee.kind == CXCursor_Constructor;
    if (!takes_pointer(call, class_of(site->lowering, call->object->type)))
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
