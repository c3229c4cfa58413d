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
    program->files = arena_list(arena);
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

static bool is_text_file(const char *path, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
        return refuse(error, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return refuse(error, "not a regular file");
    g_autofree char *text = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &text, &size, error))
        return false;
    if (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff"))
        return refuse(error, "the file is in UTF-16; save it as UTF-8");
    return strlen(text) == size || refuse(error, "not a text file: it holds a null byte");
}

static int compare_loops(const void *left, const void *right)
{
    return place_compare((*(Loop *const *)left)->place, (*(Loop *const *)right)->place);
}

static void read_unit(Reader *reader)
{
    Program *program = reader->program;
    read_pragmas(reader);
    probe_macros(reader);
    read_top_level(reader);
    read_errors(reader);
    read_lost_loops(reader);
    g_ptr_array_sort(program->loops, compare_loops);
    for (unsigned i = 0; i < program->loops->len; i++)
        ((Loop *)program->loops->pdata[i])->index = i;
    finish_directives(reader);
    spell_program(program);
}

static bool parse_unit(Reader *reader, GError **error)
{
    /* The preprocessing record holds the skipped ranges and the names of macros. */
    unsigned options = CXTranslationUnit_KeepGoing | CXTranslationUnit_DetailedPreprocessingRecord;
    g_clear_pointer(&reader->unit, clang_disposeTranslationUnit);
    enum CXErrorCode code = clang_parseTranslationUnit2(
        reader->index, reader->path, (const char *const *)reader->arguments->pdata,
        (int)reader->arguments->len, &reader->overlay, reader->overlay.Contents ? 1 : 0, options,
        &reader->unit);
    if (code != CXError_Success)
        return refuse(error, code == CXError_Crashed ? "libclang crashed on this file"
                                                     : "libclang refused the compiler flags");
    read_files(reader);
    return reader->program->files->len > 0 || refuse(error, "libclang did not read this file");
}

Program *program_parse_text(const char *path, const char *text, const char *const *flags, GError **error)
{
    g_autoptr(Program) program = program_new();
    g_autoptr(GHashTable) types = g_hash_table_new(NULL, NULL), declarations = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL), used = g_hash_table_new(NULL, NULL);
    Reader reader = {
        .program = program,
        .arena = program->arena,
        .index = clang_createIndex(0, 0),
        .path = path[0] == '-' ? arena_printf(program->arena, "./%s", path) : path,
        .arguments = arena_list(program->arena),
        .types = types,
        .declarations = declarations,
        .files = files,
        .handles = arena_list(program->arena),
        .spelled = arena_list(program->arena),
        .marked = arena_list(program->arena),
        .used = used,
    };
    reader.overlay = (struct CXUnsavedFile){reader.path, text, text ? strlen(text) : 0};
    read_flags(&reader, flags);
    bool is_parsed = parse_unit(&reader, error) && (!probe_operators(&reader) || parse_unit(&reader, error));
    if (is_parsed)
        read_unit(&reader);
    g_clear_pointer(&reader.unit, clang_disposeTranslationUnit);
    clang_disposeIndex(reader.index);
    return is_parsed ? g_steal_pointer(&program) : NULL;
}

Program *program_parse(const char *path, const char *const *flags, GError **error)
{
    return is_text_file(path, error) ? program_parse_text(path, NULL, flags, error) : NULL;
}
