/* The files of a translation unit, and which of them are the user's own. */
#include "frontend/clang/reader.h"

#include <string.h>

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
    return file;
}

static void add_file(Reader *reader, CXFile handle)
{
    size_t size = 0;
    const char *text = handle ? clang_getFileContents(reader->unit, handle, &size) : NULL;
    if (!text || source_file(reader, handle))
        return;
    SourceFile *file = file_named(reader, reader_string(reader, clang_getFileName(handle)), text, size);
    reader->handles->pdata[file->index] = handle;
    g_hash_table_insert(reader->files, handle, file);
}

static void add_header(CXFile handle, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    (void)stack;
    (void)depth;
    Reader *reader = data;
    /* pkg-config names the folders of installed libraries with plain -I. */
    const char *path = reader_string(reader, clang_getFileName(handle));
    bool is_installed = g_str_has_prefix(path, "/usr/include/") ||
                        g_str_has_prefix(path, "/usr/local/include/") || g_str_has_prefix(path, "/usr/lib/");
    if (!is_installed &&
        !clang_Location_isInSystemHeader(clang_getLocationForOffset(reader->unit, handle, 0)))
        add_file(reader, handle);
}

void read_files(Reader *reader)
{
    g_hash_table_remove_all(reader->files);
    for (unsigned i = 0; i < reader->handles->len; i++)
        reader->handles->pdata[i] = NULL;
    add_file(reader, clang_getFile(reader->unit, reader->path));
    clang_getInclusions(reader->unit, add_header, reader);
}

static void add_input(Reader *reader, const char *path, const char *text, size_t size)
{
    g_autofree char *digest = input_digest(text, size);
    Input input = {path, arena_printf(reader->arena, "%s", digest)};
    g_ptr_array_add(reader->program->inputs, arena_copy(reader->arena, &input, sizeof input));
}

static void note_inclusion(CXFile handle, CXSourceLocation *stack, unsigned depth, CXClientData handles)
{
    (void)stack;
    if (depth > 0 && !g_ptr_array_find(handles, handle, NULL))
        g_ptr_array_add(handles, handle);
}

void list_inputs(Reader *reader, const char *text)
{
    g_autoptr(GPtrArray) handles = g_ptr_array_new();
    add_input(reader, arena_printf(reader->arena, "%s", reader->path), text, strlen(text));
    clang_getInclusions(reader->unit, note_inclusion, handles);
    for (unsigned i = 0; i < handles->len; i++) {
        size_t size = 0;
        const char *contents = clang_getFileContents(reader->unit, handles->pdata[i], &size);
        add_input(reader, reader_string(reader, clang_getFileName(handles->pdata[i])),
                  contents ? contents : "", size);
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
