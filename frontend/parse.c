#include "frontend/parse.h"

#include "frontend/reader.h"
#include "frontend/spell.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

static Program *program_new(void)
{
    Arena *arena = arena_new();
    Program *program = ARENA_NEW(arena, Program, 1);
    program->arena = arena;
    program->variables = arena_list(arena);
    program->functions = arena_list(arena);
    program->top_level = arena_list(arena);
    program->loops = arena_list(arena);
    program->directives = arena_list(arena);
    program->errors = arena_list(arena);
    program->tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    return program;
}

static bool refuse(GError **error, const char *why)
{
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, why);
    return false;
}

static bool read_source(Program *program, const char *path, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
        return refuse(error, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return refuse(error, "not a regular file");
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, &program->source_size, error))
        return false;
    if (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff"))
        return refuse(error, "the file is in UTF-16; save it as UTF-8");
    if (strlen(text) != program->source_size)
        return refuse(error, "not a text file: it holds a null byte");
    program->source = arena_copy(program->arena, text, program->source_size + 1);
    return true;
}

static int compare_loops(const void *left, const void *right)
{
    unsigned a = (*(Loop *const *)left)->place.offset, b = (*(Loop *const *)right)->place.offset;
    return (a > b) - (a < b);
}

static void read_unit(Reader *reader)
{
    Program *program = reader->program;
    reader->file = clang_getFile(reader->unit, reader->path);
    read_top_level(reader);
    read_errors(reader);
    read_lexical(reader);
    read_pragma_operators(reader);
    g_ptr_array_sort(program->loops, compare_loops);
    for (unsigned i = 0; i < program->loops->len; i++)
        ((Loop *)program->loops->pdata[i])->index = i;
    apply_directives(reader);
    spell_program(program);
}

static bool parse_source(Reader *reader, GError **error)
{
    /* The preprocessing record holds the skipped ranges, which only the lexical pass needs. */
    unsigned options = CXTranslationUnit_KeepGoing | CXTranslationUnit_DetailedPreprocessingRecord;
    enum CXErrorCode code = clang_parseTranslationUnit2(
        reader->index, reader->path, (const char *const *)reader->arguments->pdata,
        (int)reader->arguments->len, NULL, 0, options, &reader->unit);
    if (code != CXError_Success)
        return refuse(error, code == CXError_Crashed ? "libclang crashed on this file"
                                                     : "libclang refused the compiler flags");
    read_unit(reader);
    clang_disposeTranslationUnit(reader->unit);
    return true;
}

Program *program_parse(const char *path, const char *const *flags, GError **error)
{
    g_autoptr(Program) program = program_new();
    if (!read_source(program, path, error))
        return NULL;
    g_autoptr(GHashTable) types = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) declarations = g_hash_table_new(NULL, NULL);
    Reader reader = {
        .program = program,
        .arena = program->arena,
        .index = clang_createIndex(0, 0),
        .path = path[0] == '-' ? arena_printf(program->arena, "./%s", path) : path,
        .arguments = arena_list(program->arena),
        .types = types,
        .declarations = declarations,
    };
    read_flags(&reader, flags);
    bool is_parsed = parse_source(&reader, error);
    clang_disposeIndex(reader.index);
    return is_parsed ? g_steal_pointer(&program) : NULL;
}
