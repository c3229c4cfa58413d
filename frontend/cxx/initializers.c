/* Initialisation ([dcl.init]), and temporary objects ([class.temporary]). */
#include "frontend/cxx/library/library.h"

#include <string.h>

static bool is_same_class(CXCursor a, CXCursor b)
{
    CXType left = clang_getUnqualifiedType(canonical_type(a)),
           right = clang_getUnqualifiedType(canonical_type(b));
    return (left.kind == CXType_Record || kind_is_array(left.kind)) && clang_equalTypes(left, right);
}

CXCursor without_wrappers(CXCursor expression)
{
    for (;;) {
        enum CXCursorKind kind = expression.kind;
        bool is_elided = kind == CXCursor_CallExpr &&
                         clang_Cursor_isNull(clang_getCursorReferenced(expression)) &&
                         clang_Cursor_getNumArguments(expression) > 0 &&
                         child_at(expression, 0).data[1] == clang_Cursor_getArgument(expression, 0).data[1];
        bool is_cast = kind == CXCursor_CXXFunctionalCastExpr || kind == CXCursor_CStyleCastExpr ||
                       kind == CXCursor_CXXStaticCastExpr;
        if (!is_elided && !is_cast && kind != CXCursor_UnexposedExpr && kind != CXCursor_ParenExpr)
            return expression;
        g_autoptr(GArray) code = cursor_code(expression);
        if (code->len == 0 || (kind == CXCursor_UnexposedExpr && code->len > 1))
            return expression;
        CXCursor inner = g_array_index(code, CXCursor, is_elided ? 0 : code->len - 1);
        if (!is_same_class(expression, inner))
            return expression;
        expression = inner;
    }
}

bool is_default_argument(CXCursor expression)
{
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(expression));
    return expression.kind == CXCursor_UnexposedExpr &&
           clang_equalLocations(start, clang_getNullLocation()) &&
           clang_Cursor_isNull(child_at(expression, 0));
}

/* Whether a list for it sets just what it would in C, and leaves the rest zero. */
static bool takes_c_list(Lowering *lowering, const Type *type)
{
    const Class *class = class_of(lowering, type);
    if (!class)
        return !type->is_reference;
    if (class->library)
        return class->library == STD_ARRAY && takes_c_list(lowering, class->element);
    bool is_plain = class->is_plain && class->starts_blank;
    for (unsigned i = 0; i < class->subobjects->len && is_plain; i++) {
        const Subobject *part = &g_array_index(class->subobjects, Subobject, i);
        is_plain = !clang_Cursor_isNull(part->member) && takes_c_list(lowering, part->type);
    }
    for (unsigned i = 0; i < class->methods->len && is_plain; i++)
        is_plain = g_array_index(class->methods, CXCursor, i).kind != CXCursor_Constructor;
    return is_plain;
}

static CXCursor constructor_of(CXCursor expression)
{
    CXCursor callee =
        expression.kind == CXCursor_CallExpr ? clang_getCursorReferenced(expression) : clang_getNullCursor();
    return callee.kind == CXCursor_Constructor ? callee : clang_getNullCursor();
}

bool is_built_in_place(Lowering *lowering, const Type *type, CXCursor initializer)
{
    const Class *class = class_of(lowering, type);
    CXCursor inner = without_wrappers(initializer), constructor = constructor_of(inner);
    if (!class || !class->is_plain)
        return class != NULL;
    if (inner.kind == CXCursor_InitListExpr)
        return !takes_c_list(lowering, type);
    if (clang_Cursor_isNull(constructor))
        return inner.kind == CXCursor_LambdaExpr;
    Special special = special_kind(constructor);
    bool is_value = class->library == STD_COMPLEX || class->library == STD_TIME;
    return special != SPECIAL_COPY && special != SPECIAL_MOVE && (!is_value || type->kind == TYPE_ARRAY);
}

/* `T()` and `T{}` set to zero what `T` alone leaves unset. */
static bool has_brackets(Lowering *lowering, CXCursor expression)
{
    const Node *at = site_at(lowering, expression).at;
    return !at->from_macro && at->end > at->place.offset && strchr(")}", at->place.file->text[at->end - 1]);
}

bool is_blank(Lowering *lowering, const Type *type, CXCursor initializer)
{
    const Class *class = class_of(lowering, type);
    CXCursor inner = without_wrappers(initializer);
    return class && class->starts_blank && special_kind(constructor_of(inner)) == SPECIAL_DEFAULT &&
           !has_brackets(lowering, inner);
}

static void initialize_with_value(Site *site, Node *object)
{
    const Class *class = class_of(site->lowering, object->type);
    if (!class || (!class->is_provided[SPECIAL_DEFAULT] && (!class->library || class->starts_blank)))
        zero_object(site, object);
    construct_default(site, object);
}

bool is_conversion_hidden(Lowering *lowering, const Type *from, const Type *to)
{
    if (from->kind == TYPE_POINTER && to->kind == TYPE_POINTER) {
        const Class *derived = class_of(lowering, from->element), *base = class_of(lowering, to->element);
        return derived && base && base_offset(lowering, derived, base) != 0;
    }
    return (from->kind != TYPE_ARRAY || to->kind != TYPE_POINTER) &&
           class_of(lowering, from) != class_of(lowering, to) &&
           !(to->kind == TYPE_OTHER && type_is_scalar(from));
}

void initialize_from(Site *site, Node *object, Node *value, bool moves)
{
    Lowering *lowering = site->lowering;
    const Class *class = class_of(lowering, object->type);
    bool is_text = class && class->library == STD_STRING && value->type->element &&
                   type_is_integer(value->type->element);
    if (object->type->is_reference) {
        Type *referent = object->type->element;
        const Class *base = class_of(lowering, referent);
        if (!class_of(lowering, value->type) != !base)
            run(site, opaque(site, "this conversion", NULL, 0));
        value = base && referent->kind != TYPE_ARRAY ? as_base(site, value, base) : value;
        run(site,
            assigned(site, again(site, object),
                     address_of(site, type_is_scalar(referent) ? cast_to(site, value, referent) : value)));
    } else if (is_text) {
        construct_container(site, object, reading_of(site, value));
    } else if (is_conversion_hidden(lowering, value->type, object->type)) {
        run(site, opaque(site,
                         arena_printf(lowering->arena, "this conversion to `%s`",
                                      class ? class->type->name : "a number"),
                         NODES(address_of(site, again(site, object)), value)));
    } else if (object->type->kind == TYPE_ARRAY) {
        copy_object(site, object,
                    value->kind == NODE_LIST || value->kind == NODE_STRING
                        ? declared(site, hidden_variable(lowering, "a temporary", object->type), value)
                        : stable_object(site, value),
                    SPECIAL_COPY);
    } else if (is_plain(lowering, object->type)) {
        run(site, assigned(site, again(site, object), value));
    } else {
        copy_object(site, object, stable_object(site, value), moves ? SPECIAL_MOVE : SPECIAL_COPY);
    }
}

/* libclang shows a list as it is written, so braces that are left out, and designators, are not followed. */
static bool is_item_for(Lowering *lowering, CXCursor item, const Type *type)
{
    const Type *own = type_of(lowering, item);
    if (own->kind == TYPE_VOID)
        return false;
    return type->kind != TYPE_ARRAY || own->kind == TYPE_ARRAY;
}

static bool initialize_elements(Site *site, Node *array, const GArray *items)
{
    Lowering *lowering = site->lowering;
    Type *type = array->type;
    for (unsigned i = 0; i < items->len; i++)
        if (i >= type->count || !is_item_for(lowering, g_array_index(items, CXCursor, i), type->element))
            return false;
    for (unsigned i = 0; i < items->len; i++)
        initialize(site, subscripted(site, again(site, array), number(site, i, NULL)),
                   g_array_index(items, CXCursor, i));
    if (items->len < type->count) {
        Site body;
        Node *index = begin_repeat(site, &body);
        initialize_with_value(
            &body, subscripted(site, again(site, array),
                               binary(site, OP_ADD, again(site, index), number(site, items->len, NULL))));
        end_repeat(site, &body, index, number(site, type->count - items->len, lowering->types.offset));
    }
    return true;
}

static bool initialize_members(Site *site, Node *object, const Class *class, const GArray *items)
{
    const GArray *parts = class->subobjects;
    bool is_aggregate =
        !class->library && !class->type->is_union && !class->has_unseen_base && items->len <= parts->len;
    for (unsigned i = 0; i < class->methods->len; i++) {
        CXCursor method = g_array_index(class->methods, CXCursor, i);
        is_aggregate &= method.kind != CXCursor_Constructor || clang_CXXMethod_isDefaulted(method) ||
                        clang_CXXMethod_isDeleted(method);
    }
    for (unsigned i = 0; i < items->len && is_aggregate; i++)
        is_aggregate = is_item_for(site->lowering, g_array_index(items, CXCursor, i),
                                   g_array_index(parts, Subobject, i).type);
    for (unsigned i = 0; i < parts->len && is_aggregate; i++) {
        const Subobject *part = &g_array_index(parts, Subobject, i);
        if (i >= items->len && !clang_Cursor_isNull(part->member) &&
            !clang_Cursor_isNull(default_member_value(part->member))) {
            construct_subobject(site, object, part);
            continue;
        }
        Node *member = stable_object(site, subobject(site, again(site, object), part));
        i < items->len ? initialize(site, member, g_array_index(items, CXCursor, i))
                       : initialize_with_value(site, member);
    }
    return is_aggregate;
}

static void initialize_by_list(Site *site, Node *object, CXCursor list)
{
    Lowering *lowering = site->lowering;
    const Class *class = class_of(lowering, object->type);
    g_autoptr(GArray) items = cursor_code(list);
    CXCursor only = items->len == 1 ? g_array_index(items, CXCursor, 0) : clang_getNullCursor();
    if (items->len == 0) {
        initialize_with_value(site, object);
    } else if (items->len == 1 && (object->type->is_reference || is_same_class(list, only))) {
        initialize(site, object, only);
    } else if (object->type->kind != TYPE_ARRAY && class->library == STD_ARRAY &&
               only.kind == CXCursor_InitListExpr) {
        initialize(site, contents_of(site, again(site, object)), only);
    } else if (!(object->type->kind == TYPE_ARRAY ? initialize_elements(site, object, items)
                 : class->library == STD_ARRAY
                     ? initialize_elements(site, contents_of(site, again(site, object)), items)
                     : initialize_members(site, object, class, items))) {
        run(site, lower_unknown(lowering, list, "this initialiser list"));
        run(site, opaque(site, "this initialiser list", NODES(address_of(site, again(site, object)))));
    }
}

static void initialize_by_constructor(Site *site, Node *object, CXCursor call)
{
    Lowering *lowering = site->lowering;
    CXCursor constructor = constructor_of(call);
    const Class *class = class_of(lowering, object->type);
    bool is_default = special_kind(constructor) == SPECIAL_DEFAULT && clang_Cursor_getNumArguments(call) == 0;
    if (object->type->kind == TYPE_ARRAY ||
        (is_default && (class->library || clang_CXXMethod_isDefaulted(constructor))))
        has_brackets(lowering, call) ? initialize_with_value(site, object) : construct_default(site, object);
    else
        run(site, lower_call(lowering, call, again(site, object)));
}

static void initialize_by_choice(Site *site, Node *object, CXCursor choice)
{
    Lowering *lowering = site->lowering;
    Node *test = lower(lowering, child_at(choice, 0));
    Site arms[2] = {site_beside(site), site_beside(site)};
    lowering->body.conditions++;
    for (int i = 0; i < 2; i++) {
        CXCursor arm = child_at(choice, i + 1);
        type_of(lowering, arm)->kind == TYPE_VOID ? run(&arms[i], lower(lowering, arm))
                                                  : initialize(&arms[i], object, arm);
    }
    lowering->body.conditions--;
    run(site, made(site, NODE_IF, NULL, NODES(test, site_block(&arms[0]), site_block(&arms[1]))));
}

static void initialize_by_kind(Site *site, Node *object, CXCursor initializer)
{
    Lowering *lowering = site->lowering;
    CXCursor inner = without_wrappers(initializer);
    const Class *class = class_of(lowering, object->type);
    bool is_own = class && class == class_of(lowering, type_of(lowering, inner));
    if (is_default_argument(inner)) /* as in `member()` */
        initialize_with_value(site, object);
    else if (inner.kind == CXCursor_InitListExpr &&
             (object->type->is_reference || !takes_c_list(lowering, object->type)))
        initialize_by_list(site, object, inner);
    else if (is_own && inner.kind == CXCursor_LambdaExpr)
        make_closure(site, object, inner);
    else if (is_own && !clang_Cursor_isNull(constructor_of(inner)))
        initialize_by_constructor(site, object, inner);
    else if (is_own && makes_object(lowering, inner))
        run(site, lower_call(lowering, inner, again(site, object)));
    else if (is_own && inner.kind == CXCursor_ConditionalOperator && !class->is_plain)
        initialize_by_choice(site, object, inner);
    else
        initialize_from(site, object, lower(lowering, initializer),
                        inner.kind == CXCursor_CallExpr &&
                            clang_getCursorResultType(clang_getCursorReferenced(inner)).kind ==
                                CXType_RValueReference);
}

/* It is a full expression, unless it lies in one. */
void initialize(Site *site, Node *object, CXCursor initializer)
{
    Body *body = &site->lowering->body;
    if (body->temporaries) {
        initialize_by_kind(site, object, initializer);
        return;
    }
    Site own = site_beside(site);
    body->temporaries = g_array_new(FALSE, FALSE, sizeof(Temporary));
    initialize_by_kind(&own, object, initializer);
    run(site, with_temporaries(site->lowering, site_value(&own, NULL)));
}

Node *temporary_object(Site *site, Type *type)
{
    Lowering *lowering = site->lowering;
    Body *body = &lowering->body;
    Temporary temporary = {hidden_variable(lowering, "a temporary", type), NULL};
    if (is_plain(lowering, type) || !body->temporaries)
        return declared(site, temporary.object, NULL);
    if (body->conditions > 0) {
        temporary.is_made = hidden_variable(lowering, "a temporary", lowering->types.integer);
        run(site, assigned(site, use(site, temporary.is_made), number(site, 1, NULL)));
    }
    g_array_append_val(body->temporaries, temporary);
    return use(site, temporary.object);
}

Node *materialize(Lowering *lowering, CXCursor expression)
{
    Site site = site_at(lowering, expression);
    Node *object = temporary_object(&site, type_of(lowering, expression));
    initialize(&site, object, expression);
    return is_plain(lowering, object->type) && object->type->kind != TYPE_ARRAY ? site_value(&site, object)
                                                                                : site_object(&site, object);
}

Node *with_temporaries(Lowering *lowering, Node *expression)
{
    g_autoptr(GArray) temporaries = g_steal_pointer(&lowering->body.temporaries);
    if (temporaries->len == 0)
        return expression;
    Site site = {lowering, expression, NULL};
    for (unsigned i = 0; i < temporaries->len; i++) {
        const Temporary *temporary = &g_array_index(temporaries, Temporary, i);
        declared(&site, temporary->object, NULL);
        if (temporary->is_made)
            declared(&site, temporary->is_made, number(&site, 0, NULL));
    }
    bool has_value = expression->type->kind != TYPE_VOID && is_plain(lowering, expression->type);
    Node *value = has_value ? held(&site, expression) : NULL;
    run(&site, has_value ? NULL : expression);
    for (unsigned i = temporaries->len; i-- > 0;) {
        const Temporary *temporary = &g_array_index(temporaries, Temporary, i);
        Site ending = site_beside(&site);
        destroy_object(temporary->is_made ? &ending : &site, use(&site, temporary->object));
        if (temporary->is_made)
            run_if(&site, use(&site, temporary->is_made), &ending);
    }
    return site_value(&site, value);
}
