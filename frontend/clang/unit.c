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
    list_unread_attributes(reader);
    sort_directives(reader);
    (reader->dialect ? reader->dialect->read_top_level : read_top_level)(reader);
    read_attributes(reader);
    read_errors(reader);
    read_variants(reader);
    read_lost_loops(reader);
    read_clause_macros(reader);
    g_ptr_array_sort(program->loops, compare_loops);
    for (unsigned i = 0; i < program->loops->len; i++)
        ((Loop *)program->loops->pdata[i])->index = i;
    finish_directives(reader);
    if (reader->dialect)
        reader->dialect->finish(reader);
    spell_program(program);
    if (program->has_origins)
        read_origins(reader);
}

static bool parse_unit(Reader *reader, GError **error)
{
    /* The preprocessing record holds the skipped ranges and the names of macros. */
    unsigned options = CXTranslationUnit_KeepGoing | CXTranslationUnit_DetailedPreprocessingRecord |
                       CXTranslationUnit_VisitImplicitAttributes;
    g_autoptr(GArray) unsaved = unsaved_files(reader, reader->replaced);
    g_clear_pointer(&reader->unit, clang_disposeTranslationUnit);
    enum CXErrorCode code = clang_parseTranslationUnit2(
        reader->index, reader->path, (const char *const *)reader->arguments->pdata,
        (int)reader->arguments->len, (struct CXUnsavedFile *)(void *)unsaved->data, unsaved->len, options,
        &reader->unit);
    if (code != CXError_Success)
        return refuse(error, code == CXError_Crashed ? "libclang crashed on this file"
                                                     : "libclang refused the compiler flags");
    read_files(reader);
    list_inputs(reader, reader->unit);
    return reader->program->files->len > 0 || refuse(error, "libclang did not read this file");
}

/* A parse of the files as they are written. */
static bool parse_plainly(Reader *reader, GPtrArray *flags, GError **error)
{
    for (unsigned i = 0; i < reader->overlays->len; i++)
        ((Overlay *)reader->overlays->pdata[i])->text = NULL;
    g_hash_table_remove_all(reader->macros);
    reader->arguments = flags;
    return parse_unit(reader, error);
}

/* From OpenMP 5.0 on, Clang's omp.h defines a function twice, as variants. Its declaration is enough. */
static void mend_runtime_header(Reader *reader)
{
    for (unsigned i = 0; i < reader->program->inputs->len; i++) {
        const char *path = ((const Input *)reader->program->inputs->pdata[i])->path;
        g_autofree char *text = NULL;
        if (!g_str_has_suffix(path, "/omp.h") || !g_file_get_contents(path, &text, NULL, NULL) ||
            !strstr(text, "begin declare variant") || !strstr(text, "_OPENMP >="))
            continue;
        unsigned test = (unsigned)(strstr(text, "_OPENMP >=") - text);
        overwrite(text, test, test + (unsigned)strlen("_OPENMP"), "0");
        reader->runtime_header =
            (struct CXUnsavedFile){path, arena_printf(reader->arena, "%s", text), strlen(text)};
    }
}

/* Chooses the compiler to pose as, and lists the pragmas that it meets. NULL after an error. */
static GPtrArray *find_pragmas(Reader *reader, GError **error)
{
    GPtrArray *flags = reader->arguments;
    if (!parse_plainly(reader, flags, error))
        return NULL;
    read_pragmas(reader);
    GPtrArray *pragmas = list_pragmas(reader), *other = compare_compilers(reader, flags, pragmas, true);
    if (!other)
        return pragmas;
    unsigned errors = count_errors(reader);
    mend_runtime_header(reader);
    if (!parse_plainly(reader, other, error) ||
        (count_errors(reader) > errors && !parse_plainly(reader, flags, error)))
        return NULL;
    read_pragmas(reader);
    pragmas = list_pragmas(reader);
    compare_compilers(reader, flags, pragmas, false);
    return pragmas;
}

static bool parse_with_directives(Reader *reader, GError **error)
{
    const GPtrArray *pragmas = find_pragmas(reader, error);
    if (!pragmas || reader->has_failed)
        return pragmas && refuse(error, "libclang crashed on this file");
    bool has_marks = place_marks(reader, pragmas), has_variants = rename_variants(reader);
    return (!has_marks && !has_variants) || parse_unit(reader, error);
}

bool read_unit(Program *program, const char *path, const char *text, GPtrArray *arguments,
               const Dialect *dialect, GError **error)
{
    g_autoptr(GHashTable) types = g_hash_table_new(NULL, NULL), declarations = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL), used = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal),
                          borrowed = g_hash_table_new(g_str_hash, g_str_equal),
                          macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) definitions = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    Reader reader = {
        .dialect = dialect,
        .holes = arena_list(program->arena),
        .program = program,
        .arena = program->arena,
        /* Only so does the unit list the functions that are instantiated from templates. */
        .index = clang_createIndex(dialect != NULL, 0),
        .path = path[0] == '-' ? arena_printf(program->arena, "./%s", path) : path,
        .arguments = arguments,
        .types = types,
        .declarations = declarations,
        .files = files,
        .handles = arena_list(program->arena),
        .spelled = arena_list(program->arena),
        .overlays = arena_list(program->arena),
        .listed = listed,
        .borrowed = borrowed,
        .put_off = definitions,
        .macros = macros,
        .lines = arena_list(program->arena),
        .replaced = arena_list(program->arena),
        .marked = arena_set(program->arena),
        .marks = arena_set(program->arena),
        .selections = arena_set(program->arena),
        .used = used,
    };
    g_autofree char *mended = without_false_splices(text);
    reader.overlay = (struct CXUnsavedFile){reader.path, mended ? mended : text, strlen(text)};
    g_autofree char *digest = input_digest(text, strlen(text));
    add_input(&reader, arena_printf(program->arena, "%s", reader.path), digest);
    bool is_parsed = parse_with_directives(&reader, error);
    if (is_parsed) {
        read_tree(&reader);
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
