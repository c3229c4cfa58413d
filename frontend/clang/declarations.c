/* Variables and functions. */
#include "frontend/clang/reader.h"
#include "frontend/source/origins.h"

#include <string.h>

Variable *new_variable(Reader *reader, const char *name, Type *type, Storage storage)
{
    Variable *variable = ARENA_NEW(reader->arena, Variable, 1);
    *variable =
        (Variable){.name = name, .type = type, .storage = storage, .index = reader->program->variables->len};
    g_ptr_array_add(reader->program->variables, variable);
    return variable;
}

static Type *parameter_type(Reader *reader, CXCursor declaration)
{
    CXType declared = clang_getCursorType(declaration);
    Type *written = read_type(reader, declared), *type = decayed_type(reader, written);
    if (written->kind == TYPE_ARRAY) {
        /* libclang drops the qualifier of `p[restrict n]` everywhere but in the spelling. */
        const char *bracket = strchr(reader_string(reader, clang_getTypeSpelling(declared)), '[');
        type->is_restrict =
            bracket && (g_str_has_prefix(bracket, "[restrict") || g_str_has_prefix(bracket, "[__restrict") ||
                        g_str_has_prefix(bracket, "[const restrict"));
    }
    return type;
}

static Storage storage_of(CXCursor declaration)
{
    if (declaration.kind == CXCursor_ParmDecl)
        return STORAGE_PARAMETER;
    if (clang_getCursorLinkage(declaration) == CXLinkage_External)
        return STORAGE_EXTERNAL;
    return clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1 ? STORAGE_STATIC : STORAGE_AUTOMATIC;
}

Variable *read_variable(Reader *reader, CXCursor declaration)
{
    void *key = (void *)clang_getCanonicalCursor(declaration).data[0];
    Variable *variable = g_hash_table_lookup(reader->declarations, key);
    if (variable)
        return variable;
    Storage storage = storage_of(declaration);
    Type *type = storage == STORAGE_PARAMETER ? parameter_type(reader, declaration)
                                              : read_type(reader, clang_getCursorType(declaration));
    variable =
        new_variable(reader, reader_string(reader, clang_getCursorSpelling(declaration)), type, storage);
    variable->is_thread_local = clang_getCursorTLSKind(declaration) != CXTLS_None;
    g_hash_table_insert(reader->declarations, key, variable);
    return variable;
}

/* Clang keeps this one attribute in the function's type. */
static bool never_returns(Reader *reader, CXCursor declaration)
{
    return g_str_has_suffix(reader_string(reader, clang_getTypeSpelling(clang_getCursorType(declaration))),
                            "__attribute__((noreturn))");
}

Function *read_function(Reader *reader, CXCursor declaration)
{
    CXCursor first = clang_getCanonicalCursor(declaration);
    Function *function = g_hash_table_lookup(reader->declarations, first.data[0]);
    if (function)
        return function;
    function = ARENA_NEW(reader->arena, Function, 1);
    function->name = reader_string(reader, clang_getCursorSpelling(declaration));
    function->index = reader->program->functions->len;
    function->result = read_type(reader, clang_getCursorResultType(declaration));
    function->parameters = arena_list(reader->arena);
    function->is_library =
        clang_Location_isInSystemHeader(clang_getCursorLocation(first)) ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(declaration)) ||
        g_str_has_prefix(function->name, "__builtin_") || g_str_has_prefix(function->name, "__sync_") ||
        g_str_has_prefix(function->name, "__atomic_") || g_str_has_prefix(function->name, "__c11_atomic_");
    function->is_static = clang_getCursorLinkage(declaration) == CXLinkage_Internal;
    function->is_noreturn = never_returns(reader, first) || never_returns(reader, declaration);
    g_ptr_array_add(reader->program->functions, function);
    g_hash_table_insert(reader->declarations, (void *)first.data[0], function);
    if (reader->dialect)
        reader->dialect->describe_function(reader, function, declaration);
    return function;
}

Node *declare(Reader *reader, CXCursor cursor, Variable *variable, Node *initializer)
{
    Node *node = reader_node(reader, NODE_DECLARE, cursor, 1);
    node->variable = variable;
    node->children[0] = initializer;
    variable->declaration = node;
    if (initializer)
        variable->initializer = initializer;
    return node;
}

/* The array types that the declarator itself spells with a length, innermost first as libclang lists them. */
static GArray *spelled_arrays(CXType type)
{
    GArray *arrays = g_array_new(FALSE, FALSE, sizeof(CXType));
    while (type.kind == CXType_Pointer || kind_is_array(type.kind)) {
        if (type.kind == CXType_ConstantArray || type.kind == CXType_VariableArray)
            g_array_prepend_val(arrays, type);
        type = type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
    }
    return arrays;
}

/* Adds a declaration of a hidden variable for each variable length in a declarator. A length that cannot be
 * matched to its array type is still evaluated. */
static void read_lengths(Reader *reader, CXCursor declaration, const GArray *lengths, GPtrArray *nodes)
{
    g_autoptr(GArray) arrays = spelled_arrays(clang_getCursorType(declaration));
    for (unsigned i = 0; i < lengths->len; i++) {
        CXCursor cursor = g_array_index(lengths, CXCursor, i);
        bool is_matched = arrays->len == lengths->len;
        if (is_matched && g_array_index(arrays, CXType, i).kind != CXType_VariableArray)
            continue;
        Node *value = read_code(reader, cursor);
        if (!value->type || !type_is_integer(value->type))
            continue;
        Variable *length = new_variable(reader, "the array's length", value->type, STORAGE_AUTOMATIC);
        length->is_hidden = true;
        if (is_matched)
            read_type(reader, g_array_index(arrays, CXType, i))->length = length;
        g_ptr_array_add(nodes, declare(reader, cursor, length, value));
    }
}

/* libclang gives `typeof(parameter)` the array type that the parameter was written with. */
static bool copies_decayed_type(Reader *reader, const GArray *code, const Node *initializer)
{
    if (initializer && initializer->type && initializer->type->kind == TYPE_POINTER)
        return true;
    if (code->len == 0 || g_array_index(code, CXCursor, 0).kind != CXCursor_ParenExpr)
        return false;
    CXCursor operand = g_array_index(code, CXCursor, 0);
    return kind_is_array(clang_getCursorType(operand).kind) &&
           read_code(reader, operand)->type->kind == TYPE_POINTER;
}

void read_declaration(Reader *reader, CXCursor cursor, GPtrArray *nodes)
{
    Variable *variable = read_variable(reader, cursor);
    g_autoptr(GArray) code = cursor_code(cursor);
    CXCursor value = clang_Cursor_getVarDeclInitializer(cursor);
    bool has_value = !clang_Cursor_isNull(value);
    if (has_value && code->len > 0)
        g_array_set_size(code, code->len - 1);
    Type *type = read_type(reader, clang_getCursorType(cursor));
    if (type_varies(type))
        read_lengths(reader, cursor, code, nodes);
    Node *initializer = has_value ? read_code(reader, value) : NULL;
    if (type->kind == TYPE_ARRAY && copies_decayed_type(reader, code, initializer))
        variable->type = decayed_type(reader, type);
    else if (variable->type->size < 0)
        variable->type = type;
    variable->is_defined |= has_value || !clang_Cursor_hasVarDeclExternalStorage(cursor);
    g_ptr_array_add(nodes, declare(reader, cursor, variable, initializer));
}

static Node *group(Reader *reader, NodeKind kind, CXCursor cursor, const GPtrArray *nodes)
{
    Node *node = reader_node(reader, kind, cursor, nodes->len);
    for (unsigned i = 0; i < nodes->len; i++)
        node->children[i] = nodes->pdata[i];
    return node;
}

Node *read_declarations(Reader *reader, CXCursor statement)
{
    g_autoptr(GArray) children = cursor_children(statement);
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    for (unsigned i = 0; i < children->len; i++) {
        CXCursor child = g_array_index(children, CXCursor, i);
        if (child.kind == CXCursor_VarDecl) {
            read_declaration(reader, child, nodes);
        } else if (child.kind == CXCursor_TypedefDecl &&
                   type_varies(read_type(reader, clang_getTypedefDeclUnderlyingType(child)))) {
            g_autoptr(GArray) lengths = cursor_code(child);
            read_lengths(reader, child, lengths, nodes);
        }
    }
    return group(reader, NODE_DECLARATIONS, statement, nodes);
}

static Node *around(Reader *reader, NodeKind kind, CXCursor cursor, Node *child, Type *type)
{
    Node *node = reader_node(reader, kind, cursor, 1);
    node->children[0] = child;
    node->type = type;
    return node;
}

/* `(T){...}` is `*({ T hidden = {...}; &hidden; })`, so each pass through its block has another object (C11
 * 6.5.2.5p5). Where only its value is used, no address is taken. */
Node *read_compound_literal(Reader *reader, CXCursor cursor, bool needs_object)
{
    g_autoptr(GArray) code = cursor_code(cursor);
    Type *type = read_type(reader, clang_getCursorType(cursor));
    if (code->len == 0 || type->size < 0 || type_varies(type))
        return read_opaque(reader, cursor, "this compound literal");
    Variable *variable = new_variable(reader, "a compound literal", type,
                                      reader->function ? STORAGE_AUTOMATIC : STORAGE_STATIC);
    variable->is_hidden = variable->is_defined = true;
    Node *list = read_code(reader, g_array_index(code, CXCursor, code->len - 1));
    Node *result = reader_node(reader, NODE_VARIABLE, cursor, 0);
    result->variable = variable;
    result->type = type;
    if (needs_object) {
        result = around(reader, NODE_UNARY, cursor, result, pointer_to(reader, type));
        result->op = OP_ADDRESS;
    }
    Node *block = reader_node(reader, NODE_BLOCK, cursor, 2);
    block->children[0] =
        around(reader, NODE_DECLARATIONS, cursor, declare(reader, cursor, variable, list), NULL);
    block->children[1] = result;
    Node *value = around(reader, NODE_BLOCK_VALUE, cursor, block, result->type);
    value->is_implicit = true;
    if (!needs_object)
        return value;
    Node *object = around(reader, NODE_UNARY, cursor, value, type);
    object->op = OP_DEREFERENCE;
    return object;
}

static Node *read_parameters(Reader *reader, Function *function, CXCursor definition)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    for (int i = 0; i < clang_Cursor_getNumArguments(definition); i++) {
        CXCursor cursor = clang_Cursor_getArgument(definition, (unsigned)i);
        Variable *parameter = read_variable(reader, cursor);
        parameter->written_type = read_type(reader, clang_getCursorType(cursor));
        g_ptr_array_add(function->parameters, parameter);
        if (type_varies(parameter->written_type)) {
            g_autoptr(GArray) lengths = cursor_code(cursor);
            read_lengths(reader, cursor, lengths, nodes);
        }
    }
    return group(reader, NODE_DECLARATIONS, definition, nodes);
}

static void read_definition(Reader *reader, CXCursor cursor)
{
    g_autoptr(GArray) code = cursor_code(cursor);
    Function *function = read_function(reader, cursor);
    if (code->len == 0 || function->body)
        return;
    reader->function = function;
    reader->declaration = cursor;
    function->is_noreturn |= never_returns(reader, cursor);
    function->is_inline = clang_Cursor_isFunctionInlined(cursor);
    function->is_variadic = clang_Cursor_isVariadic(cursor);
    function->lengths = read_parameters(reader, function, cursor);
    function->body = read_code(reader, g_array_index(code, CXCursor, code->len - 1));
    Node *root = reader_node(reader, NODE_BLOCK, cursor, 2);
    root->function = function;
    root->children[0] = function->lengths;
    root->children[1] = function->body;
    attach_directives(reader, function->body);
    link_tree(reader, root);
    reader->function = NULL;
}

static enum CXChildVisitResult read_external(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Reader *reader = data;
    bool is_wanted = cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_FunctionDecl;
    if (!is_wanted || put_off(reader, cursor))
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_VarDecl) {
        g_autoptr(GPtrArray) nodes = g_ptr_array_new();
        reader->declaration = cursor;
        read_declaration(reader, cursor, nodes);
        link_tree(reader, group(reader, NODE_DECLARATIONS, cursor, nodes));
    } else if (clang_isCursorDefinition(cursor)) {
        read_definition(reader, cursor);
    }
    return CXChildVisit_Continue;
}

void read_top_level(Reader *reader)
{
    clang_visitChildren(clang_getTranslationUnitCursor(reader->unit), read_external, reader);
    for (CXCursor cursor; take_up(reader, &cursor);)
        read_definition(reader, cursor);
}

typedef struct {
    Reader *reader;
    GArray *names; /* NameSource */
} NameList;

/* An enumerator's value may follow from those before it, so it has its whole list for a source. */
static enum CXChildVisitResult list_name(CXCursor cursor, CXCursor parent, CXClientData data)
{
    const NameList *list = data;
    bool is_type = cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl ||
                   cursor.kind == CXCursor_EnumDecl || cursor.kind == CXCursor_ClassDecl ||
                   cursor.kind == CXCursor_ClassTemplate;
    if (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec)
        return reader_place(list->reader, clang_getCursorLocation(cursor)).file ? CXChildVisit_Recurse
                                                                                : CXChildVisit_Continue;
    if (!is_type && cursor.kind != CXCursor_MacroDefinition && cursor.kind != CXCursor_TypedefDecl &&
        cursor.kind != CXCursor_TypeAliasDecl && cursor.kind != CXCursor_VarDecl &&
        cursor.kind != CXCursor_EnumConstantDecl &&
        (cursor.kind != CXCursor_FunctionDecl || clang_isCursorDefinition(cursor)))
        return CXChildVisit_Continue;
    CXSourceRange extent = clang_getCursorExtent(cursor.kind == CXCursor_EnumConstantDecl ? parent : cursor);
    NameSource source = {.place = reader_place(list->reader, clang_getRangeStart(extent))};
    if (!source.place.file)
        return CXChildVisit_Continue;
    source.name = reader_string(list->reader, clang_getCursorSpelling(cursor));
    source.end = reader_place(list->reader, clang_getRangeEnd(extent)).offset;
    g_array_append_val(list->names, source);
    return is_type ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

void read_origins(Reader *reader)
{
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(NameSource));
    clang_visitChildren(clang_getTranslationUnitCursor(reader->unit), list_name, &(NameList){reader, names});
    trace_origins(reader->program, names);
}
