/* Lambdas ([expr.prim.lambda.capture]). A closure has a member without a name for each capture, which stands
 * where the captured name does. */
#include "frontend/cxx/lowering.h"

static const char *captured_name(Lowering *lowering, const Subobject *part)
{
    CXSourceLocation location;
    const char *name = "";
    token_at(lowering->reader, clang_getCursorLocation(part->member), &location, &name);
    return name;
}

/* The class whose method the closure is made in, or NULL. */
static const Class *enclosing_class(Lowering *lowering, const Class *closure)
{
    for (CXCursor scope = closure->declaration; clang_isDeclaration(scope.kind);
         scope = clang_getCursorSemanticParent(scope)) {
        const Class *class = class_declared(lowering, canonical_type(scope));
        if (class && !class->is_closure)
            return class;
    }
    return NULL;
}

typedef struct {
    Lowering *lowering;
    const char *name;
    Extent lambda;
    CXCursor found;
} Search;

/* In a list of captures, or else in the body; there it must be declared outside. */
static enum CXChildVisitResult find_capture(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Search *search = data;
    Lowering *lowering = search->lowering;
    if (cursor.kind != CXCursor_VariableRef && cursor.kind != CXCursor_DeclRefExpr)
        return CXChildVisit_Recurse;
    CXCursor declaration = clang_getCursorReferenced(cursor);
    Place place = reader_place(lowering->reader, clang_getCursorLocation(declaration));
    bool is_within = place.file == search->lambda.place.file && search->lambda.place.offset < place.offset &&
                     place.offset < search->lambda.end;
    bool is_local = declaration.kind == CXCursor_ParmDecl || declaration.kind == CXCursor_UnexposedDecl ||
                    clang_Cursor_hasVarDeclGlobalStorage(declaration) == 0;
    bool is_listed = cursor.kind == CXCursor_VariableRef && parent.kind == CXCursor_LambdaExpr &&
                     cursor_extent(lowering->reader, parent).end == search->lambda.end;
    if (!is_local || (is_within && !is_listed) ||
        !g_str_equal(cursor_name(lowering, declaration), search->name))
        return CXChildVisit_Continue;
    search->found = declaration;
    return CXChildVisit_Break;
}

/* An implicit capture of `this` stands where a member is named. */
static bool captures_this(Lowering *lowering, const Class *closure, const Subobject *part)
{
    const Class *class = enclosing_class(lowering, closure);
    const char *name = captured_name(lowering, part);
    if (!class || part->type->is_reference || part->type->kind != TYPE_POINTER ||
        class_of(lowering, part->type->element) != class)
        return false;
    enum CXCursorKind named =
        clang_getCursorReferenced(
            clang_getCursor(lowering->reader->unit, clang_getCursorLocation(part->member)))
            .kind;
    return g_str_equal(name, "this") || (named != CXCursor_VarDecl && named != CXCursor_ParmDecl);
}

static bool is_named_twice(Lowering *lowering, const Class *closure, const Subobject *part)
{
    for (unsigned i = 0; i < closure->subobjects->len; i++) {
        const Subobject *other = &g_array_index(closure->subobjects, Subobject, i);
        if (other != part && g_str_equal(captured_name(lowering, other), captured_name(lowering, part)))
            return true;
    }
    return false;
}

static bool capture(Site *site, Node *member, const Subobject *part, CXCursor lambda)
{
    Lowering *lowering = site->lowering;
    const Body *body = &lowering->body;
    Search search = {lowering, captured_name(lowering, part), cursor_extent(lowering->reader, lambda),
                     clang_getNullCursor()};
    clang_visitChildren(lambda, find_capture, &search);
    if (clang_Cursor_isNull(search.found) || !body->locals)
        return false;
    Variable *variable = g_hash_table_lookup(body->locals, clang_getCanonicalCursor(search.found).data[0]);
    Place place = reader_place(lowering->reader, clang_getCursorLocation(search.found));
    bool has_own_value =
        !variable && place.offset > search.lambda.place.offset && place.offset < search.lambda.end;
    variable = variable || has_own_value ? variable : g_hash_table_lookup(body->captures, search.name);
    if (variable)
        initialize_from(site, member, variable_object(site, variable), false);
    else if (has_own_value)
        initialize(site, member, clang_Cursor_getVarDeclInitializer(search.found));
    return variable || has_own_value;
}

void make_closure(Site *site, Node *object, CXCursor lambda)
{
    Lowering *lowering = site->lowering;
    const Class *closure = class_of(lowering, object->type);
    add_hole(lowering, lambda);
    for (unsigned i = 0; i < closure->methods->len; i++) {
        CXCursor method = g_array_index(closure->methods, CXCursor, i);
        if (g_str_equal(cursor_name(lowering, method), "operator()"))
            read_function(lowering->reader, method);
    }
    for (unsigned i = 0; i < closure->subobjects->len; i++) {
        const Subobject *part = &g_array_index(closure->subobjects, Subobject, i);
        Node *member = stable_object(site, subobject(site, again(site, object), part));
        if (captures_this(lowering, closure, part))
            run(site, assigned(site, member, lower_this(site)));
        else if (is_named_twice(lowering, closure, part) || !capture(site, member, part, lambda))
            run(site, lower_unknown(lowering, lambda, "a capture of this lambda"));
    }
}

/* A copy that the body cannot change is a plain variable, which nothing else can reach. */
void open_closure(Site *site, Node *object)
{
    Lowering *lowering = site->lowering;
    const Class *closure = class_of(lowering, object->type);
    bool is_constant = clang_CXXMethod_isConst(lowering->reader->declaration);
    for (unsigned i = 0; i < closure->subobjects->len; i++) {
        const Subobject *part = &g_array_index(closure->subobjects, Subobject, i);
        bool is_this = captures_this(lowering, closure, part);
        const char *name = is_this ? "this" : captured_name(lowering, part);
        if (part->field)
            part->field->name = name;
        Node *member = subobject(site, again(site, object), part);
        bool is_copied = is_this || part->type->is_reference || (is_constant && type_is_scalar(part->type));
        if (!is_this &&
            (is_named_twice(lowering, closure, part) || !g_ascii_isalpha(name[0] == '_' ? 'a' : name[0])))
            continue;
        Variable *variable =
            new_variable(lowering->reader, name,
                         is_copied ? part->type : reference_type(lowering, part->type), STORAGE_AUTOMATIC);
        variable->is_defined = true;
        declared(site, variable, is_copied ? member : address_of(site, member));
        if (is_this)
            lowering->body.self = variable;
        else
            g_hash_table_insert(lowering->body.captures, (void *)name, variable);
    }
}
