#include "frontend/clang/unit.h"

#include "frontend/ast/print.h"
#include "frontend/clang/attributes.h"
#include "frontend/clang/reader.h"
#include "frontend/source/read_source.h"

#include <string.h>

static bool refuse(GError **error, const char *why)
{
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, why);
    return false;
}

static int compare_loops(const void *left, const void *right)
{
    return place_compare((*(Loop *const *)left)->place, (*(Loop *const *)right)->place);
}

static void read_tree(Reader *reader)
{
    Program *program = reader->program;
    read_pragmas(reader);
    probe_macros(reader);
    read_top_level(reader);
    read_attributes(reader);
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
    unsigned options = CXTranslationUnit_KeepGoing | CXTranslationUnit_DetailedPreprocessingRecord |
                       CXTranslationUnit_VisitImplicitAttributes;
    g_clear_pointer(&reader->unit, clang_disposeTranslationUnit);
    enum CXErrorCode code = clang_parseTranslationUnit2(
        reader->index, reader->path, (const char *const *)reader->arguments->pdata,
        (int)reader->arguments->len, &reader->overlay, 1, options, &reader->unit);
    if (code != CXError_Success)
        return refuse(error, code == CXError_Crashed ? "libclang crashed on this file"
                                                     : "libclang refused the compiler flags");
    read_files(reader);
    return reader->program->files->len > 0 || refuse(error, "libclang did not read this file");
}

bool read_unit(Program *program, const char *path, const char *text, GPtrArray *arguments, GError **error)
{
    g_autoptr(GHashTable) types = g_hash_table_new(NULL, NULL), declarations = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL), used = g_hash_table_new(NULL, NULL);
    Reader reader = {
        .program = program,
        .arena = program->arena,
        .index = clang_createIndex(0, 0),
        .path = path[0] == '-' ? arena_printf(program->arena, "./%s", path) : path,
        .arguments = arguments,
        .types = types,
        .declarations = declarations,
        .files = files,
        .handles = arena_list(program->arena),
        .spelled = arena_list(program->arena),
        .marked = arena_list(program->arena),
        .used = used,
    };
    g_autofree char *mended = without_false_splices(text);
    reader.overlay = (struct CXUnsavedFile){reader.path, mended ? mended : text, strlen(text)};
    bool is_parsed = parse_unit(&reader, error) && (!probe_operators(&reader) || parse_unit(&reader, error));
    if (is_parsed) {
        read_tree(&reader);
        list_inputs(&reader, text);
        ((SourceFile *)program->files->pdata[0])->text = arena_copy(program->arena, text, strlen(text) + 1);
    }
    g_clear_pointer(&reader.unit, clang_disposeTranslationUnit);
    clang_disposeIndex(reader.index);
    return is_parsed;
}

char *libclang_version(void)
{
    CXString version = clang_getClangVersion();
    char *text = g_strdup(clang_getCString(version));
    clang_disposeString(version);
    return text;
}
