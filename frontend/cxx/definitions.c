/* The translation unit: which functions and variables it defines, and the frame around each body. */
#include "frontend/cxx/dialect.h"
#include "frontend/cxx/lowering.h"

#include <string.h>

static bool is_class(CXCursor cursor)
{
    return cursor.kind == CXCursor_ClassDecl || cursor.kind == CXCursor_StructDecl ||
           cursor.kind == CXCursor_UnionDecl;
}

static bool is_template(CXCursor cursor)
{
    return cursor.kind == CXCursor_ClassTemplate ||
           cursor.kind == CXCursor_ClassTemplatePartialSpecialization ||
           cursor.kind == CXCursor_FunctionTemplate;
}

/* A member of a class template may be defined outside of it. */
static bool is_dependent(CXCursor declaration)
{
    for (; clang_isDeclaration(declaration.kind); declaration = clang_getCursorSemanticParent(declaration))
        if (is_template(declaration))
            return true;
    return false;
}

typedef struct {
    Lowering *lowering;
    GArray *roots; /* CXCursor: the functions and the variables outside of them, in order */
    bool is_in_template;
} Survey;

static void note_instance(Lowering *lowering, CXCursor method)
{
    void *key = (void *)clang_getCanonicalCursor(clang_getCursorSemanticParent(method)).data[0];
    GPtrArray *methods = g_hash_table_lookup(lowering->instances, key);
    if (!methods)
        g_hash_table_insert(lowering->instances, key, methods = arena_list(lowering->arena));
    for (unsigned i = 0; i < methods->len; i++)
        if (((const CXCursor *)methods->pdata[i])->data[0] == method.data[0])
            return;
    g_ptr_array_add(methods, arena_copy(lowering->arena, &method, sizeof method));
}

static bool may_take_enum(CXCursor function)
{
    CXType type = canonical_type(function);
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
        if (clang_getNonReferenceType(clang_getArgType(type, (unsigned)i)).kind == CXType_Record)
            return false;
    return function.kind != CXCursor_CXXMethod;
}

static enum CXChildVisitResult survey_cursor(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Survey *survey = data;
    Lowering *lowering = survey->lowering;
    if (clang_isPreprocessing(cursor.kind) ||
        (parent.kind == CXCursor_TranslationUnit && is_systems_own(lowering, cursor)))
        return CXChildVisit_Continue;
    bool is_function = kind_is_function(cursor.kind);
    if (is_function || cursor.kind == CXCursor_FunctionTemplate) {
        const char *name = cursor_name(lowering, cursor);
        bool is_member = clang_getCursorSemanticParent(cursor).kind != CXCursor_TranslationUnit &&
                         cursor.kind != CXCursor_FunctionDecl;
        if (g_str_has_prefix(name, "operator new") || g_str_has_prefix(name, "operator delete"))
            *(is_member ? &lowering->has_class_allocator : &lowering->has_own_allocator) = true;
        if (is_among(name, "operator< operator> operator== operator<=> operator+ operator++"))
            lowering->has_enum_operator |= may_take_enum(cursor);
    }
    if (cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
        cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
        lowering->has_tuple_size |= g_str_equal(cursor_name(lowering, cursor), "tuple_size");
    if (!survey->is_in_template && clang_isDeclaration(cursor.kind) && is_dependent(cursor)) {
        clang_visitChildren(cursor, survey_cursor, &(Survey){lowering, NULL, true});
        return CXChildVisit_Continue;
    }
    if (cursor.kind == CXCursor_CXXBaseSpecifier && (survey->is_in_template || !is_class(parent)))
        lowering->has_unlisted_heirs = true;
    if (survey->is_in_template)
        return CXChildVisit_Recurse;
    if (cursor.kind == CXCursor_CXXBaseSpecifier &&
        (lowering->heirs->len == 0 ||
         !clang_equalCursors(g_array_index(lowering->heirs, CXCursor, lowering->heirs->len - 1), parent)))
        g_array_append_val(lowering->heirs, parent);
    if (is_function && cursor.kind != CXCursor_FunctionDecl && clang_isCursorDefinition(cursor))
        note_instance(lowering, cursor);
    bool is_global = cursor.kind == CXCursor_VarDecl &&
                     (parent.kind == CXCursor_TranslationUnit || clang_isDeclaration(parent.kind)) &&
                     !kind_is_function(clang_getCursorSemanticParent(cursor).kind);
    if (is_global || (is_function && clang_isCursorDefinition(cursor)))
        g_array_append_val(survey->roots, cursor);
    return CXChildVisit_Recurse;
}

static Variable *add_parameter(Lowering *lowering, const char *name, Type *type)
{
    Variable *parameter = new_variable(lowering->reader, name, type, STORAGE_PARAMETER);
    parameter->written_type = type;
    g_ptr_array_add(lowering->reader->function->parameters, parameter);
    return parameter;
}

/* Gives `*this` or the closure, or NULL. */
static Node *declare_parameters(Site *site, CXCursor definition, const Class *owner)
{
    Lowering *lowering = site->lowering;
    Body *body = &lowering->body;
    Variable *self = owner ? add_parameter(lowering, owner->is_closure ? "closure" : "this",
                                           pointer_type(lowering, owner->type))
                           : NULL;
    Type *result = read_type(lowering->reader, clang_getCursorResultType(definition));
    body->self = owner && !owner->is_closure ? self : NULL;
    body->returns_reference = result->is_reference;
    body->result = is_plain(lowering, result)
                       ? NULL
                       : add_parameter(lowering, "result", reference_type(lowering, result));
    for (int i = 0; i < clang_Cursor_getNumArguments(definition); i++) {
        CXCursor cursor = clang_Cursor_getArgument(definition, (unsigned)i);
        Variable *parameter = lower_variable(lowering, cursor);
        parameter->written_type = type_of(lowering, cursor);
        if (!is_plain(lowering, parameter->type))
            parameter->type = parameter->written_type = reference_type(lowering, parameter->type);
        g_ptr_array_add(lowering->reader->function->parameters, parameter);
    }
    return self ? pointee(site, use(site, self)) : NULL;
}

/* The initialiser that the constructor spells for a member, or else for a class. It leaves the list. */
static CXCursor take_initializer(Lowering *lowering, GArray *children, CXCursor member, const Class *class)
{
    for (unsigned i = 1; i < children->len; i++) {
        CXCursor name = g_array_index(children, CXCursor, i - 1),
                 value = g_array_index(children, CXCursor, i);
        bool is_match = name.kind == CXCursor_MemberRef
                            ? clang_equalCursors(clang_getCursorReferenced(name), member)
                            : class && class_declared(lowering, canonical_type(value)) == class;
        if (clang_isExpression(value.kind) && is_match) {
            g_array_remove_range(children, name.kind == CXCursor_MemberRef ? i - 1 : i,
                                 name.kind == CXCursor_MemberRef ? 2 : 1);
            return value;
        }
    }
    return clang_getNullCursor();
}

/* [class.base.init] */
static void construct_subobjects(Site *site, CXCursor constructor, Node *object, const Class *class)
{
    Lowering *lowering = site->lowering;
    g_autoptr(GArray) children = cursor_children(constructor);
    CXCursor delegate = take_initializer(lowering, children, clang_getNullCursor(), class);
    if (!clang_Cursor_isNull(delegate)) {
        initialize(site, object, delegate);
        return;
    }
    if (class->has_unseen_base)
        run(site,
            opaque(site, arena_printf(lowering->arena, "a base class of `%s`", class->type->name), NULL, 0));
    bool has_type = false;
    for (unsigned i = 0; i < class->subobjects->len; i++) {
        const Subobject *part = &g_array_index(class->subobjects, Subobject, i);
        bool is_base = clang_Cursor_isNull(part->member);
        CXCursor value = take_initializer(lowering, children, part->member,
                                          is_base ? class_of(lowering, part->type) : NULL);
        if (!is_base && !has_type)
            set_dynamic_type(site, object, class);
        has_type |= !is_base;
        Site own = clang_Cursor_isNull(value) || is_default_argument(value) ? site_beside(site)
                                                                            : site_at(lowering, value);
        if (clang_Cursor_isNull(value))
            construct_subobject(&own, object, part);
        else
            initialize(&own, stable_object(&own, subobject(&own, again(&own, object), part)), value);
        run(site, own.steps ? site_block(&own) : NULL);
    }
    if (!has_type)
        set_dynamic_type(site, object, class);
    for (unsigned i = 0; i + 1 < children->len; i++) { /* those of an anonymous union or struct are left */
        CXCursor name = g_array_index(children, CXCursor, i);
        if (name.kind == CXCursor_MemberRef)
            initialize(site, member_named(site, again(site, object), clang_getCursorReferenced(name)),
                       g_array_index(children, CXCursor, i + 1));
    }
}

static void link_function(Lowering *lowering, CXCursor definition, Node *body)
{
    Reader *reader = lowering->reader;
    Function *function = reader->function;
    Node *root = reader_node(reader, NODE_BLOCK, definition, 2);
    root->function = function;
    root->children[0] = function->lengths = reader_node(reader, NODE_DECLARATIONS, definition, 0);
    root->children[1] = function->body = body;
    link_tree(reader, root);
}

static void lower_body(Lowering *lowering, CXCursor definition, CXCursor code)
{
    Reader *reader = lowering->reader;
    bool has_object = definition.kind != CXCursor_FunctionDecl && !clang_CXXMethod_isStatic(definition);
    const Class *owner =
        has_object ? class_declared(lowering, canonical_type(clang_getCursorSemanticParent(definition)))
                   : NULL;
    Site site = site_at(lowering, code);
    Node *object = declare_parameters(&site, definition, owner);
    if (owner && owner->is_closure)
        open_closure(&site, object);
    else if (owner && definition.kind == CXCursor_Constructor)
        construct_subobjects(&site, definition, object, owner);
    else if (owner && definition.kind == CXCursor_Destructor)
        set_dynamic_type(&site, object, owner);
    Node *body = lower(lowering, code);
    attach_directives(reader, body);
    if (site.steps || body->kind != NODE_BLOCK) {
        run(&site, body);
        body = site_block(&site);
    }
    lower_sharing(lowering, &body);
    close_scopes(lowering, &body, definition.kind == CXCursor_Destructor ? object : NULL);
    link_function(lowering, definition, body);
}

static bool is_constexpr(Lowering *lowering, CXCursor definition)
{
    g_autoptr(GPtrArray) words = cursor_words(lowering->reader, definition);
    for (unsigned i = 0; i < words->len; i++)
        if (is_among(words->pdata[i], "constexpr consteval"))
            return true;
    return false;
}

static void lower_definition(Lowering *lowering, CXCursor definition)
{
    Reader *reader = lowering->reader;
    CXCursor code = child_at(definition, -1);
    if (!clang_isStatement(code.kind) || clang_CXXMethod_isDefaulted(definition) ||
        clang_isInvalidDeclaration(definition))
        return;
    Function *function = read_function(reader, definition);
    if (function->body)
        return;
    g_autoptr(GHashTable) captures = g_hash_table_new(g_str_hash, g_str_equal),
                          locals = g_hash_table_new(NULL, NULL), members = g_hash_table_new(NULL, NULL);
    lowering->body = (Body){.locals = locals, .captures = captures, .members = members};
    reader->function = function;
    reader->declaration = definition;
    g_ptr_array_set_size(reader->holes, 0);
    function->is_inline = clang_Cursor_isFunctionInlined(definition) ||
                          !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(definition));
    function->takes_no_directives = strchr(function->name, '<') || is_constexpr(lowering, definition);
    function->is_variadic = clang_Cursor_isVariadic(definition);
    function->has_hidden_callers = function->is_static && clang_CXXMethod_isVirtual(definition);
    lower_body(lowering, definition, code);
    reader->function = NULL;
    lowering->body = (Body){0};
}

static void lower_global(Lowering *lowering, CXCursor declaration)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    Site site = site_at(lowering, declaration);
    Variable *variable = lower_variable(lowering, declaration);
    bool was_defined = variable->is_defined;
    lowering->reader->declaration = declaration;
    lower_declaration(lowering, declaration, nodes);
    variable->is_defined = was_defined || clang_isCursorDefinition(declaration);
    link_tree(lowering->reader, made(&site, NODE_DECLARATIONS, NULL, (Node **)nodes->pdata, nodes->len));
}

static void lower_unit(Reader *reader)
{
    Arena *arena = reader->arena;
    Lowering *lowering = reader->lowering = ARENA_NEW(arena, Lowering, 1);
    *lowering = (Lowering){reader,
                           arena,
                           .pointers = arena_set(arena),
                           .owned = arena_set(arena),
                           .records = arena_set(arena),
                           .classes = arena_set(arena),
                           .instances = arena_set(arena),
                           .intrinsics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .definitions = g_array_new(FALSE, FALSE, sizeof(CXCursor)),
                           .heirs = g_array_new(FALSE, FALSE, sizeof(CXCursor)),
                           .scoped = arena_set(arena),
                           .stand_ins = arena_set(arena),
                           .arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    make_basic_types(lowering);
    if (count_errors(reader) == 0) /* else nothing in the tree can be relied on */
        clang_visitChildren(clang_getTranslationUnitCursor(reader->unit), survey_cursor,
                            &(Survey){lowering, lowering->definitions, false});
    for (unsigned i = 0; i < lowering->definitions->len; i++) {
        CXCursor cursor = g_array_index(lowering->definitions, CXCursor, i);
        (cursor.kind == CXCursor_VarDecl ? lower_global : lower_definition)(lowering, cursor);
    }
    g_autoptr(GList) types = g_hash_table_get_values(reader->types);
    for (const GList *link = types; link; link = link->next) {
        Type *type = link->data;
        const Class *class = class_of(lowering, type);
        type->is_constructed = class && (!class->is_plain || !class->starts_blank || class->is_closure);
    }
}

/* A function that never returns may throw, which does not end the program. */
static void finish_unit(Reader *reader)
{
    Lowering *lowering = reader->lowering;
    for (unsigned i = 0; i < reader->program->functions->len; i++) {
        Function *function = reader->program->functions->pdata[i];
        function->is_noreturn &= !function->symbol;
    }
    finish_sharing(lowering);
    g_hash_table_unref(lowering->intrinsics);
    g_array_unref(lowering->definitions);
    g_array_unref(lowering->heirs);
    g_ptr_array_unref(lowering->arrays);
}

const Dialect *cxx_dialect(void)
{
    static const Dialect dialect = {lower_unit, lower_code, adjust_type, describe_function, finish_unit};
    return &dialect;
}
