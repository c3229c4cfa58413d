/* The files of a translation unit: which of them are the user's own, and what Clang reads in their place. */
#include "frontend/clang/reader.h"
#include "frontend/openmp/clause_table.h"
#include "frontend/source/command_line.h"

#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0"

/* A header that one parse has read keeps its SourceFile in the next. */
static SourceFile *file_named(Reader *reader, const char *path, const char *text, size_t size)
{
    GPtrArray *files = reader->program->files;
    for (unsigned i = 0; i < files->len; i++)
        if (!reader->handles->pdata[i] && g_str_equal(((const SourceFile *)files->pdata[i])->path, path))
            return files->pdata[i];
    SourceFile *file = ARENA_NEW(reader->arena, SourceFile, 1);
    *file = (SourceFile){.path = path,
                         .text = memcpy(arena_alloc(reader->arena, size + 1), text, size),
                         .size = size,
                         .index = files->len,
                         .pragmas = arena_list(reader->arena),
                         .skipped = arena_list(reader->arena),
                         .remarks = arena_list(reader->arena)};
    g_ptr_array_add(files, file);
    g_ptr_array_add(reader->handles, NULL);
    g_ptr_array_add(reader->overlays, ARENA_NEW(reader->arena, Overlay, 1));
    return file;
}

Overlay *overlay_of(const Reader *reader, const SourceFile *file)
{
    return reader->overlays->pdata[file->index];
}

static const SourceFile *add_file(Reader *reader, CXFile handle)
{
    size_t size = 0;
    const char *text = handle ? clang_getFileContents(reader->unit, handle, &size) : NULL;
    if (!text || source_file(reader, handle))
        return source_file(reader, handle);
    SourceFile *file = file_named(reader, reader_string(reader, clang_getFileName(handle)), text, size);
    reader->handles->pdata[file->index] = handle;
    overlay_of(reader, file)->inclusions = 0;
    g_hash_table_insert(reader->files, handle, file);
    return file;
}

bool seems_to_hold_directive(const char *text, size_t size)
{
    const char *end = text + size;
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), "omp", strlen("omp"))); at++) {
        const char *before = at, *after = at + strlen("omp");
        if (end - after < 2 || !strchr(" \t:_" NO_BREAK_SPACE, *after))
            continue;
        while (before > text && strchr(" \t_" NO_BREAK_SPACE, before[-1]))
            before--;
        bool is_spelled = before > text && (strchr("(\"[", before[-1]) || (before[-1] == 'a' && before < at));
        after += g_str_has_prefix(after, "__") ? 2 : 0;
        if (!is_spelled || *after == '_')
            continue;
        g_autofree char *rest = g_strchug(g_strndup(after, MIN((size_t)(end - after), 32)));
        if ((!g_str_has_prefix(rest, "declare ") || strstr(rest, "variant")) &&
            !g_str_has_prefix(rest, "begin ") && !g_str_has_prefix(rest, "end "))
            return true;
    }
    return false;
}

static bool is_systems(Reader *reader, CXFile handle)
{
    /* pkg-config names the folders of installed libraries with plain -I. */
    const char *path = reader_string(reader, clang_getFileName(handle));
    return g_str_has_prefix(path, "/usr/include/") || g_str_has_prefix(path, "/usr/local/include/") ||
           g_str_has_prefix(path, "/usr/lib/") ||
           clang_Location_isInSystemHeader(clang_getLocationForOffset(reader->unit, handle, 0));
}

typedef struct {
    Reader *reader;
    GPtrArray *makers; /* the names of the macros so far that may yield a directive */
} HeaderWalk;

static bool may_yield_directive(const HeaderWalk *walk, const char *text, size_t size)
{
    for (unsigned i = 0; i < walk->makers->len; i++) {
        const char *name = walk->makers->pdata[i], *end = text + size;
        size_t length = strlen(name);
        for (const char *at = text; (at = memmem(at, (size_t)(end - at), name, length)); at++)
            if ((at == text || !(g_ascii_isalnum(at[-1]) || at[-1] == '_')) &&
                (at + length == end || !(g_ascii_isalnum(at[length]) || at[length] == '_')))
                return true;
    }
    return seems_to_hold_directive(text, size);
}

/* The text begins with the macro's name. */
static void note_definition(HeaderWalk *walk, const char *text, size_t size)
{
    if (word_length(text) > 0 && may_yield_directive(walk, text, size))
        g_ptr_array_add(walk->makers, g_strndup(text, word_length(text)));
}

static void note_definitions(HeaderWalk *walk, const SourceFile *file)
{
    for (const char *at = file->text; (at = strstr(at, "define"));) {
        const char *name = at + strlen("define");
        for (at = name; *at && (*at != '\n' || at[at[-1] == '\r' ? -2 : -1] == '\\');)
            at++;
        size_t gap = strspn(name, " \t");
        if (gap > 0)
            note_definition(walk, name + gap, (size_t)(at - name) - gap);
    }
}

static void add_header(CXFile handle, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    HeaderWalk *walk = data;
    Reader *reader = walk->reader;
    size_t size = 0;
    bool is_system = depth > 0 && is_systems(reader, handle);
    /* The code of C++'s system headers is not read, so neither are their directives. */
    const char *text =
        is_system && !reader->dialect ? clang_getFileContents(reader->unit, handle, &size) : NULL;
    bool is_known =
        text && g_hash_table_contains(reader->borrowed, reader_string(reader, clang_getFileName(handle)));
    if (is_system && !is_known && !(text && may_yield_directive(walk, text, size)))
        return;
    const SourceFile *file = add_file(reader, handle);
    if (!file)
        return;
    if (overlay_of(reader, file)->inclusions++ == 0)
        note_definitions(walk, file);
    overlay_of(reader, file)->is_system = is_system;
    if (depth > 0)
        overlay_of(reader, file)->included_at = reader_place(reader, stack[0]);
    if (is_system)
        g_hash_table_add(reader->borrowed, (void *)file->path);
}

void read_files(Reader *reader)
{
    g_hash_table_remove_all(reader->files);
    for (unsigned i = 0; i < reader->handles->len; i++)
        reader->handles->pdata[i] = NULL;
    add_file(reader, clang_getFile(reader->unit, reader->path));
    g_autoptr(GPtrArray) makers = g_ptr_array_new_with_free_func(g_free);
    HeaderWalk walk = {reader, makers};
    for (unsigned i = 0; i < reader->arguments->len; i++) {
        const char *argument = reader->arguments->pdata[i];
        argument += g_str_has_prefix(argument, "-D") ? strlen("-D") : 0;
        note_definition(&walk, argument, strlen(argument));
    }
    clang_getInclusions(reader->unit, add_header, &walk);
}

/* Clang's <tgmath.h> has a function for each type, which calls the library's. */
static bool is_type_generic(CXCursor function)
{
    CXString name = clang_getCursorSpelling(function);
    bool is_generic = g_str_has_prefix(clang_getCString(name), "__tg_");
    clang_disposeString(name);
    return is_generic;
}

bool put_off(Reader *reader, CXCursor declaration)
{
    CXSourceLocation location = clang_getCursorLocation(declaration);
    const SourceFile *file = reader_place(reader, location).file;
    bool is_function = declaration.kind == CXCursor_FunctionDecl;
    if (file ? !overlay_of(reader, file)->is_system || !is_function
             : !clang_Location_isInSystemHeader(location))
        return false;
    if (is_function && clang_isCursorDefinition(declaration) &&
        (g_hash_table_size(reader->borrowed) > 0 || is_type_generic(declaration)))
        g_array_append_val(reader->put_off, declaration);
    return true;
}

bool take_up(Reader *reader, CXCursor *definition)
{
    for (unsigned i = 0; i < reader->put_off->len; i++) {
        *definition = g_array_index(reader->put_off, CXCursor, i);
        if (g_hash_table_contains(reader->declarations, clang_getCanonicalCursor(*definition).data[0])) {
            g_array_remove_index(reader->put_off, i);
            return true;
        }
    }
    return false;
}

void add_input(Reader *reader, const char *path, const char *digest)
{
    Input input = {path, digest ? arena_printf(reader->arena, "%s", digest) : NULL};
    g_hash_table_add(reader->listed, (void *)path);
    g_ptr_array_add(reader->program->inputs, arena_copy(reader->arena, &input, sizeof input));
}

/* Its stamp, or NULL, unless the program has all digests. */
static char *header_digest(const Reader *reader, CXTranslationUnit unit, CXFile handle, const char *path)
{
    if (!reader->program->has_all_digests)
        return unit == reader->unit && source_file(reader, handle) ? input_stamp(path) : NULL;
    size_t size = 0;
    const char *contents = clang_getFileContents(unit, handle, &size);
    return input_digest(contents ? contents : "", size);
}

static void note_inclusion(CXFile handle, CXSourceLocation *stack, unsigned depth, CXClientData handles)
{
    (void)stack;
    if (depth > 0)
        g_ptr_array_add(handles, handle);
}

void list_inputs(Reader *reader, CXTranslationUnit unit)
{
    g_autoptr(GPtrArray) handles = g_ptr_array_new();
    clang_getInclusions(unit, note_inclusion, handles);
    for (unsigned i = 0; i < handles->len; i++) {
        const char *path = reader_string(reader, clang_getFileName(handles->pdata[i]));
        if (g_hash_table_contains(reader->listed, path) || g_str_equal(path, PROBE_HEADER))
            continue;
        g_autofree char *digest = header_digest(reader, unit, handles->pdata[i], path);
        add_input(reader, path, digest);
    }
}

/* One file has several handles if it was reached by several names. */
const SourceFile *source_file(const Reader *reader, CXFile file)
{
    void *found = NULL;
    if (!file || g_hash_table_lookup_extended(reader->files, file, NULL, &found))
        return found;
    for (unsigned i = 0; i < reader->handles->len && !found; i++)
        if (reader->handles->pdata[i] && clang_File_isEqual(file, reader->handles->pdata[i]))
            found = reader->program->files->pdata[i];
    g_hash_table_insert(reader->files, file, found);
    return found;
}

size_t line_break_length(const char *text)
{
    return text[0] == '\r' && text[1] == '\n' ? 2 : text[0] == '\r' || text[0] == '\n';
}

void overwrite(char *text, unsigned begin, unsigned end, const char *word)
{
    for (char *at = text + begin; at < text + end; at++) {
        if (*at == '\r' || *at == '\n')
            continue;
        if (at + 1 < text + end && line_break_length(at + 1) > 0)
            *at = '\\';
        else
            *at = (char)(*word ? *word++ : ' ');
    }
}

char *edited_text(Reader *reader, const SourceFile *file)
{
    Overlay *overlay = overlay_of(reader, file);
    overlay->text = overlay->text ? overlay->text : arena_copy(reader->arena, file->text, file->size + 1);
    return overlay->text;
}

GArray *unsaved_files(Reader *reader, const GPtrArray *lines)
{
    GArray *unsaved = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
    g_array_append_val(unsaved, reader->overlay); /* a later copy of the same file replaces it */
    for (const Wrapper *wrapper = header_wrappers(); wrapper->path; wrapper++)
        g_array_append_vals(unsaved,
                            &(struct CXUnsavedFile){wrapper->path, wrapper->text, strlen(wrapper->text)}, 1);
    if (reader->runtime_header.Filename)
        g_array_append_val(unsaved, reader->runtime_header);
    for (unsigned i = 0; i < reader->program->files->len; i++) {
        const SourceFile *file = reader->program->files->pdata[i];
        char *edited = overlay_of(reader, file)->text, *text = edited;
        for (unsigned j = 0; j < lines->len; j++) {
            const Pragma *line = lines->pdata[j];
            if (line->directive->place.file != file)
                continue;
            if (text == edited)
                text = arena_copy(reader->arena, edited ? edited : file->text, file->size + 1);
            overwrite(text, line->directive->place.offset, line->directive->end, line->macro);
        }
        if (text)
            g_array_append_vals(unsaved, &(struct CXUnsavedFile){file->path, text, file->size}, 1);
    }
    return unsaved;
}
