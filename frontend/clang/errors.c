/* Compile errors, and how far they reach. After an error clang drops statements without a trace, so that a
 * racy loop can look empty. */
#include "frontend/clang/reader.h"

static void add_error(Reader *reader, CXSourceLocation location, const char *message)
{
    CompileError *error = ARENA_NEW(reader->arena, CompileError, 1);
    CXFile file = NULL;
    clang_getFileLocation(location, &file, &error->line, &error->column, NULL);
    error->path = file ? reader_string(reader, clang_getFileName(file)) : reader->path;
    error->line = file ? error->line : 0;
    error->message = message;
    g_ptr_array_add(reader->program->errors, error);
}

static void damage_all(Program *program)
{
    for (unsigned i = 0; i < program->functions->len; i++)
        ((Function *)program->functions->pdata[i])->is_damaged = true;
}

/* An error in a body stays in that function, unless the preprocessor raised it. Any other may have changed
 * a macro, a type or a declaration, on which every function may rest. In C++ so may any,
 * by way of a template or a deduced type. */
static void read_error(Reader *reader, CXDiagnostic diagnostic)
{
    CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
    const char *message = reader_string(reader, clang_getDiagnosticSpelling(diagnostic));
    const char *category = reader_string(reader, clang_getDiagnosticCategoryText(diagnostic));
    if (g_str_has_suffix(message, "file not found"))
        message = arena_printf(reader->arena, "%s; name its folder after `--`, as in `-- -IFOLDER`", message);
    add_error(reader, location, message);
    Function *function = function_at(reader->program, reader_place(reader, location));
    if (function && !reader->dialect &&
        (g_str_equal(category, "Semantic Issue") || g_str_equal(category, "Parse Issue")))
        function->is_damaged = true;
    else
        damage_all(reader->program);
}

void read_errors(Reader *reader)
{
    for (unsigned i = 0; i < clang_getNumDiagnostics(reader->unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(reader->unit, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            read_error(reader, diagnostic);
        clang_disposeDiagnostic(diagnostic);
    }
    if (reader->too_deep) {
        add_error(reader, clang_getNullLocation(),
                  arena_printf(reader->arena, "code is nested more than %d levels deep", MAX_NESTING));
        damage_all(reader->program);
    }
}

unsigned count_errors(const Reader *reader)
{
    unsigned errors = 0;
    for (unsigned i = 0, count = clang_getNumDiagnostics(reader->unit); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(reader->unit, i);
        errors += clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
        clang_disposeDiagnostic(diagnostic);
    }
    return errors;
}
