/* `new` and `delete`, which are `malloc` and `free` with the constructors and destructors. */
#include "frontend/cxx/library/library.h"

bool has_own_allocator(Lowering *lowering, const Type *type)
{
    return lowering->has_own_allocator || (lowering->has_class_allocator && class_of(lowering, type));
}

Node *allocated(Site *site, Type *type, Node *count, bool is_zeroed)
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

Node *new_array(Site *site, Type *type, Node *count, bool is_zeroed)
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
void delete_object(Site *site, Node *pointer, bool is_array)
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
