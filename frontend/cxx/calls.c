/* Calls of functions, methods, operators and constructors. A function takes `this`, then the place for a
 * result that is not plain, and then its own parameters. */
#include "frontend/cxx/library/library.h"

#include <string.h>

static CXCursor without_casts(CXCursor cursor)
{
    while ((cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr) &&
           !clang_Cursor_isNull(child_at(cursor, 0)))
        cursor = child_at(cursor, 0);
    return cursor;
}

/* An operator's first child is its first operand. */
static bool is_operator_syntax(CXCursor call)
{
    return clang_Cursor_getNumArguments(call) > 0 &&
           child_at(call, 0).data[1] == clang_Cursor_getArgument(call, 0).data[1];
}

/* Of `f()()`, libclang names `f`. */
static CXCursor named_callee(CXCursor call)
{
    CXCursor callee = clang_getCursorReferenced(call);
    enum CXCursorKind first = without_casts(child_at(call, 0)).kind;
    bool is_direct = (callee.kind == CXCursor_Constructor &&
                      canonical_type(child_at(call, 0)).kind != CXType_FunctionProto) ||
                     is_operator_syntax(call) || first == CXCursor_DeclRefExpr ||
                     first == CXCursor_MemberRefExpr;
    return kind_is_function(callee.kind) && is_direct ? callee : clang_getNullCursor();
}

static CXType signature_of(CXCursor call)
{
    CXCursor callee = named_callee(call);
    CXType type = canonical_type(clang_Cursor_isNull(callee) ? child_at(call, 0) : callee);
    return type.kind == CXType_Pointer ? clang_getPointeeType(type) : type;
}

bool makes_object(Lowering *lowering, CXCursor call)
{
    return call.kind == CXCursor_CallExpr && !is_plain(lowering, type_of(lowering, call)) &&
           !is_reference(clang_getResultType(signature_of(call)));
}

Node *argument_at(const Call *call, unsigned at)
{
    return lower(call->site->lowering, g_array_index(call->arguments, CXCursor, at));
}

static CXCursor default_argument(CXCursor callee, unsigned at)
{
    return clang_Cursor_getVarDeclInitializer(clang_Cursor_getArgument(callee, at));
}

static Node *passed(Site *site, CXCursor argument, CXType parameter)
{
    Lowering *lowering = site->lowering;
    if (clang_Cursor_isNull(argument))
        return made(site, NODE_CAST, lowering->types.address,
                    NODES(opaque(site, "this default argument", NULL, 0)));
    Node *value = lower(lowering, argument);
    return is_reference(parameter) || (!is_plain(lowering, value->type) && value->type->kind != TYPE_ARRAY)
               ? address_of(site, value)
               : value;
}

static GPtrArray *passed_arguments(const Call *call, CXType signature)
{
    GPtrArray *nodes = arena_list(call->site->lowering->arena);
    for (unsigned i = 0; i < call->arguments->len; i++) {
        CXCursor argument = g_array_index(call->arguments, CXCursor, i);
        g_ptr_array_add(nodes,
                        passed(call->site,
                               is_default_argument(argument) ? default_argument(call->callee, i) : argument,
                               clang_getArgType(signature, i)));
    }
    return nodes;
}

static Node *made_call(Site *site, Node *callee, CXType signature, Node *object, Node *destination,
                       const GPtrArray *arguments)
{
    Lowering *lowering = site->lowering;
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    g_ptr_array_add(children, callee);
    if (object)
        g_ptr_array_add(children, address_of(site, object));
    if (destination)
        g_ptr_array_add(children, address_of(site, destination));
    g_ptr_array_extend(children, (GPtrArray *)arguments, NULL, NULL);
    Type *result =
        destination ? lowering->types.nothing : read_type(lowering->reader, clang_getResultType(signature));
    Node *call = made(site, NODE_CALL, result, (Node **)children->pdata, children->len);
    return result->is_reference ? pointee(site, call) : call;
}

Node *call_function(Site *site, CXCursor callee, Node *object, Node *destination, GPtrArray *arguments)
{
    Lowering *lowering = site->lowering;
    CXType signature = canonical_type(callee);
    for (unsigned i = arguments->len; (int)i < clang_getNumArgTypes(signature); i++)
        g_ptr_array_add(arguments, passed(site, default_argument(callee, i), clang_getArgType(signature, i)));
    Node *name = made(site, NODE_FUNCTION, lowering->types.function, NULL, 0);
    name->function = read_function(lowering->reader, callee);
    return made_call(site, name, signature, object, destination, arguments);
}

/* The arguments are evaluated. It may then change whatever has an address, and give anything. */
Node *unknown_call(const Call *call)
{
    Site *site = call->site;
    Lowering *lowering = site->lowering;
    CXType signature = canonical_type(call->callee);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    Node *objects[] = {call->object, call->destination};
    for (size_t i = 0; i < G_N_ELEMENTS(objects); i++)
        if (objects[i])
            g_ptr_array_add(parts, held(site, address_of(site, objects[i])));
    for (unsigned i = 0; i < call->spelled; i++) {
        CXType parameter = clang_getArgType(signature, i);
        Node *value = argument_at(call, i);
        bool is_read =
            type_is_scalar(value->type) &&
            (!is_reference(parameter) || clang_isConstQualifiedType(clang_getPointeeType(parameter)));
        g_ptr_array_add(
            parts,
            held(site, is_read || value->type->kind == TYPE_FUNCTION ? value : address_of(site, value)));
    }
    Node *node = opaque(site, arena_printf(lowering->arena, "`%s`", qualified_name(lowering, call->callee)),
                        (Node **)parts->pdata, parts->len);
    if (call->destination || (call->callee.kind == CXCursor_Constructor && call->object))
        return node;
    bool gives_object = is_reference(clang_getResultType(signature));
    node->type = gives_object ? pointer_type(lowering, call->type) : call->type;
    return gives_object ? pointee(site, node) : node;
}

/* A copy or a move that the compiler writes, or that a plain class of the library has. */
static Node *call_generated(const Call *call, Special special)
{
    Site *site = call->site;
    if (special == SPECIAL_DESTRUCTOR) {
        destroy_object(site, stable_object(site, call->object));
        return nothing(call);
    }
    Node *from = argument_at(call, 0);
    if (call->owner->is_plain)
        return call->object ? assigned(site, call->object, from) : from;
    from = stable_object(site, from);
    Node *object = stable_object(site, call->object);
    copy_object(site, object, from, special);
    return call->callee.kind == CXCursor_Constructor ? nothing(call) : object;
}

/* An inherited constructor has its base's name. */
static bool is_written(const Call *call)
{
    Lowering *lowering = call->site->lowering;
    if (call->owner && call->owner->is_closure)
        return g_str_equal(call->name, "operator()");
    bool is_inherited = call->callee.kind == CXCursor_Constructor &&
                        !g_str_equal(call->name, cursor_name(lowering, call->owner->declaration));
    return !is_inherited && !(call->owner && clang_CXXMethod_isDefaulted(call->callee));
}

static Node *call_by_kind(const Call *call, bool is_dynamic)
{
    Lowering *lowering = call->site->lowering;
    Special special = special_kind(call->callee);
    bool is_systems = is_systems_own(lowering, call->callee);
    if (call->owner && special != SPECIAL_COUNT && special != SPECIAL_DEFAULT &&
        (is_systems || clang_CXXMethod_isDefaulted(call->callee)) && !(is_dynamic && !is_systems) &&
        call->owner->library != STD_BIT_REFERENCE)
        return call_generated(call, special);
    if (is_systems &&
        (call->owner || mangled_name(lowering, call->callee) || is_in_std(lowering, call->callee))) {
        Node *result = call_library(call);
        return result ? result : unknown_call(call);
    }
    if (!is_written(call))
        return unknown_call(call);
    GPtrArray *arguments = passed_arguments(call, canonical_type(call->callee));
    return is_dynamic ? call_virtual(call, arguments)
                      : call_function(call->site, call->callee, call->object, call->destination, arguments);
}

static Node *object_of_method(Site *site, CXCursor cursor, const Class *owner)
{
    Lowering *lowering = site->lowering;
    CXCursor base = is_operator_syntax(cursor) ? clang_Cursor_getArgument(cursor, 0)
                                               : object_expression(without_casts(child_at(cursor, 0)));
    Node *object = clang_Cursor_isNull(base) ? lower_this(site) : lower(lowering, base);
    if (clang_Cursor_isNull(base) || canonical_type(base).kind != CXType_Record)
        object = pointee(&(Site){lowering, object, NULL}, object);
    if (!is_lvalue(object) && !clang_CXXMethod_isConst(clang_getCursorReferenced(cursor)))
        object = pointee(&(Site){lowering, object, NULL}, address_of(site, object));
    return as_base(site, object, owner);
}

static Node *call_indirectly(Call *call)
{
    Lowering *lowering = call->site->lowering;
    CXType signature = signature_of(call->cursor);
    CXCursor inner = without_wrappers(call->cursor);
    if (inner.data[1] != call->cursor.data[1])
        return lower(lowering, inner);
    if (signature.kind != CXType_FunctionProto)
        return lower_unknown(lowering, call->cursor, "this call");
    Node *callee = lower(lowering, child_at(call->cursor, 0));
    return made_call(call->site, callee, signature, NULL, call->destination,
                     passed_arguments(call, signature));
}

/* The library's plain classes that are numbers or pointers give a value, and need no object. */
static bool needs_destination(Lowering *lowering, CXCursor cursor, CXCursor callee)
{
    if (callee.kind != CXCursor_Constructor)
        return makes_object(lowering, cursor);
    return is_built_in_place(lowering, type_of(lowering, cursor), cursor);
}

Node *lower_call(Lowering *lowering, CXCursor cursor, Node *destination)
{
    CXCursor callee = named_callee(cursor);
    if (!destination && needs_destination(lowering, cursor, callee))
        return materialize(lowering, cursor);
    Site site = site_at(lowering, cursor);
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    Call call = {&site,
                 cursor,
                 callee,
                 cursor_name(lowering, callee),
                 type_of(lowering, cursor),
                 .destination = destination,
                 .arguments = arguments};
    bool is_named = !clang_Cursor_isNull(callee), is_constructor = callee.kind == CXCursor_Constructor;
    bool has_object = is_named && !is_constructor && callee.kind != CXCursor_FunctionDecl &&
                      !clang_CXXMethod_isStatic(callee);
    for (int i = has_object && is_operator_syntax(cursor); i < clang_Cursor_getNumArguments(cursor); i++) {
        CXCursor argument = clang_Cursor_getArgument(cursor, (unsigned)i);
        g_array_append_val(arguments, argument);
        call.spelled = is_default_argument(argument) ? call.spelled : arguments->len;
    }
    if (!is_named)
        return call_indirectly(&call);
    call.owner = class_declared(lowering, canonical_type(clang_getCursorSemanticParent(callee)));
    if (is_constructor)
        call.object = g_steal_pointer(&call.destination);
    else if (has_object)
        call.object = object_of_method(&site, cursor, call.owner);
    else if (call.owner && without_casts(child_at(cursor, 0)).kind == CXCursor_MemberRefExpr &&
             !clang_Cursor_isNull(object_expression(without_casts(child_at(cursor, 0)))))
        run(&site, address_of(&site, lower(lowering, object_expression(without_casts(child_at(cursor, 0))))));
    bool is_dynamic = has_object && clang_CXXMethod_isVirtual(callee) &&
                      (is_operator_syntax(cursor) || clang_Cursor_isDynamicCall(cursor));
    Node *result = call_by_kind(&call, is_dynamic);
    if (is_constructor && call.object && result->type->kind != TYPE_VOID && result->kind != NODE_ASSIGN)
        result = assigned(&site, again(&site, call.object), result);
    if (result->type->kind == TYPE_VOID) {
        run(&site, result->kind == NODE_CAST ? NULL : result);
        return site_value(&site, NULL);
    }
    if (!site.steps && !is_constructor && result->kind != NODE_VARIABLE && is_lvalue(result))
        placed(&site, result);
    if (is_reference(clang_getCursorResultType(callee)) && is_lvalue(result))
        return site_object(&site, result);
    bool is_copy = is_lvalue(result) && !site.steps && !(is_constructor && call.object);
    return site_value(&site, is_copy ? value_of(&site, result) : result);
}
