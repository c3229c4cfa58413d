/* What things are called, by the user and by the linker; and small questions to libclang. */
#include "frontend/cxx/lowering.h"

#include <string.h>

enum { FIRST_WORDS_BYTES = 80 };

const char *cursor_name(Lowering *lowering, CXCursor cursor)
{
    return reader_string(lowering->reader, clang_getCursorSpelling(cursor));
}

const char *tidy_name(Lowering *lowering, const char *name)
{
    static const char *const dropped[] = {"(anonymous namespace)::", "__cxx11::", "__1::", "_V2::"};
    if (!strpbrk(name, "(_"))
        return name;
    g_autoptr(GString) tidy = g_string_new(name);
    for (size_t i = 0; i < G_N_ELEMENTS(dropped); i++)
        g_string_replace(tidy, dropped[i], "", 0);
    for (const char *at; (at = strstr(tidy->str, "(lambda at ")) && strchr(at, ')');) {
        gssize begin = at - tidy->str;
        g_string_insert(g_string_erase(tidy, begin, strchr(at, ')') + 1 - at), begin, "lambda");
    }
    return arena_printf(lowering->arena, "%s", tidy->str);
}

/* With the arguments of a template's instantiation, which only the display name has. */
static const char *own_name(Lowering *lowering, CXCursor declaration)
{
    const char *name = cursor_name(lowering, declaration);
    if (!kind_is_function(declaration.kind) || is_systems_own(lowering, declaration) ||
        clang_Cursor_getNumTemplateArguments(declaration) <= 0)
        return name;
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    const char *printed = reader_string(lowering->reader, clang_getCursorPrettyPrinted(declaration, policy));
    clang_PrintingPolicy_dispose(policy);
    g_autofree char *opening = g_strconcat(name, "<", NULL);
    const char *begin = strstr(printed, opening), *end = begin ? strstr(begin, ">(") : NULL;
    return end ? arena_printf(lowering->arena, "%.*s", (int)(end + 1 - begin), begin) : name;
}

const char *qualified_name(Lowering *lowering, CXCursor declaration)
{
    CXCursor scope = clang_getCursorSemanticParent(declaration);
    while (scope.kind == CXCursor_LinkageSpec ||
           (scope.kind == CXCursor_Namespace && !cursor_name(lowering, scope)[0]))
        scope = clang_getCursorSemanticParent(scope);
    const Class *class = class_declared(lowering, canonical_type(scope));
    if (class && class->is_closure)
        return arena_printf(lowering->arena, "%s", qualified_name(lowering, scope));
    const Class *own = clang_isDeclaration(declaration.kind) && declaration.kind == CXCursor_ClassDecl
                           ? class_declared(lowering, canonical_type(declaration))
                           : NULL;
    const char *name = own && own->is_closure ? "lambda" : own_name(lowering, declaration);
    bool has_scope = class || scope.kind == CXCursor_Namespace || (own && kind_is_function(scope.kind));
    const char *outer = !has_scope                                  ? NULL
                        : class && !is_systems_own(lowering, scope) ? class->type->name
                                                                    : qualified_name(lowering, scope);
    return tidy_name(lowering, outer ? arena_printf(lowering->arena, "%s::%s", outer, name) : name);
}

const char *mangled_name(Lowering *lowering, CXCursor declaration)
{
    const char *symbol = reader_string(lowering->reader, clang_Cursor_getMangling(declaration));
    return g_str_has_prefix(symbol, "_Z") ? symbol : NULL;
}

void describe_function(Reader *reader, Function *function, CXCursor declaration)
{
    Lowering *lowering = reader->lowering;
    function->symbol = mangled_name(lowering, declaration);
    function->is_static = clang_getCursorLinkage(declaration) != CXLinkage_External;
    if (!function->symbol)
        return;
    function->name = qualified_name(lowering, declaration);
    if (function->is_static) /* libclang gives all unnamed classes one number */
        function->symbol = arena_printf(reader->arena, "%s.%u", function->symbol, function->index);
    if (!is_plain(lowering, function->result))
        function->result = lowering->types.nothing;
    CXCursor definition = clang_getCursorDefinition(declaration);
    if (!clang_Cursor_isNull(definition) && !is_systems_own(lowering, definition))
        g_array_append_val(lowering->definitions, definition);
}

bool is_systems_own(const Lowering *lowering, CXCursor declaration)
{
    return !reader_place(lowering->reader, clang_getCursorLocation(declaration)).file;
}

bool is_in_std(Lowering *lowering, CXCursor declaration)
{
    CXCursor outermost = declaration;
    for (CXCursor scope = declaration; clang_isDeclaration(scope.kind);
         scope = clang_getCursorSemanticParent(scope))
        outermost = scope.kind == CXCursor_Namespace ? scope : outermost;
    return outermost.kind == CXCursor_Namespace &&
           is_among(cursor_name(lowering, outermost), "std __gnu_cxx");
}

const char *word_at(Lowering *lowering, CXCursor cursor, unsigned at)
{
    Reader *reader = lowering->reader;
    CXSourceLocation start;
    const char *word = "";
    CXFile file = NULL;
    unsigned offset = 0, count = 0;
    size_t size = 0;
    if (token_at(reader, clang_getRangeStart(clang_getCursorExtent(cursor)), &start, &word))
        clang_getFileLocation(start, &file, NULL, NULL, &offset);
    if (!file || !clang_getFileContents(reader->unit, file, &size))
        return "";
    CXSourceLocation end =
        clang_getLocationForOffset(reader->unit, file, MIN(offset + FIRST_WORDS_BYTES, (unsigned)size));
    CXToken *tokens = NULL;
    clang_tokenize(reader->unit, clang_getRange(start, end), &tokens, &count);
    word = "";
    for (unsigned i = 0; i < count && !word[0]; i++)
        if (clang_getTokenKind(tokens[i]) != CXToken_Comment && at-- == 0)
            word = reader_string(reader, clang_getTokenSpelling(reader->unit, tokens[i]));
    clang_disposeTokens(reader->unit, tokens, count);
    return word;
}

const char *word_behind(Lowering *lowering, CXCursor cursor)
{
    CXSourceLocation location;
    const char *word = "";
    token_at(lowering->reader, clang_getRangeEnd(clang_getCursorExtent(cursor)), &location, &word);
    return word;
}

CXCursor child_at(CXCursor cursor, int at)
{
    g_autoptr(GArray) code = cursor_code(cursor);
    at += at < 0 ? (int)code->len : 0;
    return at >= 0 && at < (int)code->len ? g_array_index(code, CXCursor, at) : clang_getNullCursor();
}

CXType canonical_type(CXCursor cursor)
{
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

bool is_reference(CXType type)
{
    type = clang_getCanonicalType(type);
    return type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
}

Type *type_of(Lowering *lowering, CXCursor cursor)
{
    return read_type(lowering->reader, clang_getCursorType(cursor));
}
