/* What constructs, copies and destroys an object where the source names no function for it
 * ([class.base.init], [class.copy.ctor], [class.copy.assign], [class.dtor]). */
#include "frontend/cxx/library/library.h"

enum { MAX_OBJECT_DEPTH = 8 };

static void leave_special(Site *site, Special special, Node *object, Node *from)
{
    static const char *const names[SPECIAL_COUNT] = {"constructor", "copy constructor", "move constructor",
                                                     "assignment",  "assignment",       "destructor"};
    const Class *class = class_of(site->lowering, object->type);
    const char *what =
        arena_printf(site->lowering->arena, "the %s of `%s`", names[special], class->type->name);
    Node *parts[] = {address_of(site, again(site, object)),
                     from ? address_of(site, again(site, from)) : NULL};
    run(site, opaque(site, what, parts, from ? 2 : 1));
}

static void call_special(Site *site, const Class *class, Special special, Node *object, Node *from)
{
    CXCursor member = special_member(class, special);
    bool takes_copy =
        from && !clang_Cursor_isNull(member) && !is_reference(clang_getArgType(canonical_type(member), 0));
    if (clang_Cursor_isNull(member) || takes_copy) {
        leave_special(site, special, object, from);
        return;
    }
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    if (from)
        g_ptr_array_add(arguments, address_of(site, again(site, from)));
    run(site, call_function(site, member, again(site, object), NULL, arguments));
}

static void perform(Site *site, Special special, Node *object, Node *from);

static void perform_on_elements(Site *site, Special special, Node *array, Node *from)
{
    Site body;
    Node *index = begin_repeat(site, &body);
    perform(&body, special, subscripted(site, again(site, array), again(site, index)),
            from ? subscripted(site, again(site, from), again(site, index)) : NULL);
    end_repeat(site, &body, index, number(site, array->type->count, site->lowering->types.offset));
}

void zero_object(Site *site, Node *object)
{
    Lowering *lowering = site->lowering;
    Type *type = object->type;
    if (type_is_scalar(type) || type->kind == TYPE_OTHER)
        run(site, assigned(site, again(site, object), number(site, 0, type)));
    else if (type->size > 0)
        run(site, intrinsic(site, "memset", NULL, lowering->types.address,
                            NODES(address_of(site, again(site, object)), number(site, 0, NULL),
                                  number(site, type->size, lowering->types.size))));
}

static void copy_bytes(Site *site, Node *to, Node *from)
{
    const BasicTypes *types = &site->lowering->types;
    if (to->type->kind != TYPE_ARRAY)
        run(site, assigned(site, again(site, to), again(site, from)));
    else
        run(site,
            intrinsic(site, "memcpy", NULL, types->address,
                      NODES(again(site, to), again(site, from), number(site, to->type->size, types->size))));
}

static bool names_this(CXCursor cursor)
{
    g_autoptr(GArray) code = cursor_code(cursor);
    bool is_found = cursor.kind == CXCursor_CXXThisExpr || cursor.kind == CXCursor_MemberRefExpr;
    for (unsigned i = 0; i < code->len && !is_found; i++)
        is_found = names_this(g_array_index(code, CXCursor, i));
    return is_found;
}

void construct_subobject(Site *site, Node *object, const Subobject *part)
{
    Body *body = &site->lowering->body;
    CXCursor value = clang_Cursor_isNull(part->member) ? part->member : default_member_value(part->member);
    if (clang_Cursor_isNull(value)) {
        if (!object->type->is_union && class_of(site->lowering, part->type))
            construct_default(site, stable_object(site, subobject(site, again(site, object), part)));
        return;
    }
    Variable *self = body->self;
    if (names_this(value))
        body->self = held(site, address_of(site, again(site, object)))->variable;
    initialize(site, stable_object(site, subobject(site, again(site, object), part)), value);
    body->self = self;
}

static bool is_assignment(Special special)
{
    return special == SPECIAL_COPY_ASSIGNMENT || special == SPECIAL_MOVE_ASSIGNMENT;
}

static void perform_on_subobjects(Site *site, const Class *class, Special special, Node *object, Node *from)
{
    const GArray *parts = class->subobjects;
    if (class->has_unseen_base)
        leave_special(site, special, object, from);
    for (unsigned i = 0; i < parts->len; i++) {
        const Subobject *part =
            &g_array_index(parts, Subobject, special == SPECIAL_DESTRUCTOR ? parts->len - 1 - i : i);
        bool is_empty_base = clang_Cursor_isNull(part->member) && is_plain(site->lowering, part->type) &&
                             class_of(site->lowering, part->type)->subobjects->len == 0 &&
                             part->type->size == 1;
        if (special == SPECIAL_DEFAULT)
            construct_subobject(site, object, part);
        else if (from ? !is_empty_base : !is_plain(site->lowering, part->type) && !class->type->is_union)
            perform(site, special, stable_object(site, subobject(site, again(site, object), part)),
                    from ? stable_object(site, subobject(site, again(site, from), part)) : NULL);
    }
    if (special != SPECIAL_DESTRUCTOR && !is_assignment(special))
        set_dynamic_type(site, object, class);
}

static void perform_on_library_object(Site *site, const Class *class, Special special, Node *object,
                                      Node *from)
{
    LibraryClass library = class->library;
    bool is_container = library >= STD_VECTOR && library <= STD_NODES,
         is_pointer = library == STD_UNIQUE_POINTER || library == STD_SHARED_POINTER;
    if (library == STD_ARRAY)
        perform(site, special, contents_of(site, again(site, object)),
                from ? contents_of(site, again(site, from)) : NULL);
    else if (is_container && special == SPECIAL_DEFAULT)
        construct_container(site, object, number(site, 0, site->lowering->types.size));
    else if (is_container)
        from ? copy_container(site, object, from, special) : destroy_container(site, object);
    else if (is_pointer && special == SPECIAL_DEFAULT)
        construct_smart_pointer(site, object);
    else if (is_pointer)
        from ? copy_smart_pointer(site, object, from, special) : release_smart_pointer(site, object);
    else if (library == STD_GUARD && special == SPECIAL_DESTRUCTOR)
        unlock_guard(site, object);
    else if (library == STD_UNKNOWN || library == STD_GUARD || from)
        leave_special(site, special, object, from);
    else if (library == STD_STREAM || (library >= STD_ENGINE && special == SPECIAL_DEFAULT))
        run(site, assigned(site, state_of(site, again(site, object)), number(site, 0, NULL)));
    else if (special == SPECIAL_DEFAULT)
        zero_object(site, object);
}

/* Where a class declares no move, it is copied. */
static Special provided_for(const Class *class, Special special)
{
    bool moves = special == SPECIAL_MOVE || special == SPECIAL_MOVE_ASSIGNMENT;
    if (!moves || class->is_provided[special] || !clang_Cursor_isNull(special_member(class, special)))
        return special;
    bool hides_move = class->is_provided[SPECIAL_COPY] || class->is_provided[SPECIAL_COPY_ASSIGNMENT] ||
                      class->is_provided[SPECIAL_DESTRUCTOR];
    return hides_move ? special - 1 : special;
}

static void perform(Site *site, Special special, Node *object, Node *from)
{
    Lowering *lowering = site->lowering;
    const Class *class = class_of(lowering, object->type);
    if (!class || (special == SPECIAL_DEFAULT ? class->starts_blank : class->is_plain)) {
        if (from)
            copy_bytes(site, object, from);
        return;
    }
    special = provided_for(class, special);
    if (lowering->body.depth++ > MAX_OBJECT_DEPTH ||
        (object->type->kind == TYPE_ARRAY && object->type->count < 0))
        leave_special(site, special, object, from);
    else if (object->type->kind == TYPE_ARRAY)
        perform_on_elements(site, special, object, from);
    else if (class->library && class->library != STD_PAIR)
        perform_on_library_object(site, class, special, object, from);
    else if (class->is_provided[special])
        call_special(site, class, special, object, from);
    else
        perform_on_subobjects(site, class, special, object, from);
    lowering->body.depth--;
}

void construct_default(Site *site, Node *object)
{
    if (library_of(site->lowering, object->type) == STD_PAIR)
        zero_object(site, object);
    perform(site, SPECIAL_DEFAULT, object, NULL);
}

void copy_object(Site *site, Node *to, Node *from, Special how)
{
    perform(site, how, to, from);
}

void destroy_object(Site *site, Node *object)
{
    perform(site, SPECIAL_DESTRUCTOR, object, NULL);
}

void destroy_subobjects(Site *site, Node *object)
{
    perform_on_subobjects(site, class_of(site->lowering, object->type), SPECIAL_DESTRUCTOR, object, NULL);
}
