/* An object file is the size of its symbol table, the table's image, the program's, and the definitions'. */
#include "frontend/link/archive.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

GBytes *object_file_new(const Program *program, bool keeps_program)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GByteArray) definitions = g_byte_array_new(), whole = g_byte_array_new();
    SymbolTable *table = symbol_table_new(arena, program, definitions);
    if (keeps_program)
        image_write(whole, &program_layout, program);
    table->program_size = whole->len;
    int64_t size = 0;
    GByteArray *out = g_byte_array_append(g_byte_array_new(), (const guint8 *)&size, sizeof size);
    image_write(out, &symbol_table_layout, table);
    size = (int64_t)(out->len - sizeof size);
    memcpy(out->data, &size, sizeof size);
    g_byte_array_append(out, whole->data, whole->len);
    return g_byte_array_free_to_bytes(g_byte_array_append(out, definitions->data, definitions->len));
}

static bool fail(GError **error, const char *action, int cause)
{
    g_set_error(error, G_FILE_ERROR, (int)g_file_error_from_errno(cause),
                "cannot %s a temporary file in %s (see TMPDIR): %s", action, g_get_tmp_dir(),
                g_strerror(cause));
    return false;
}

static GHashTable *new_index(void)
{
    return g_hash_table_new(g_str_hash, g_str_equal);
}

Archive *archive_new(GError **error)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "loopjury-XXXXXX", NULL);
    int file = g_mkstemp(path);
    atomic_llong *size =
        file < 0 ? MAP_FAILED
                 : mmap(NULL, sizeof *size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int cause = errno;
    if (file >= 0)
        (void)g_unlink(path);
    if (size == MAP_FAILED) {
        if (file >= 0)
            close(file);
        fail(error, "make", cause);
        return NULL;
    }
    *size = 1;
    Arena *arena = arena_new();
    Archive archive = {arena, file, size, arena_set(arena), new_index(), new_index(), 0};
    return arena_copy(arena, &archive, sizeof archive);
}

void archive_free(Archive *archive)
{
    close(archive->file);
    munmap((void *)archive->size, sizeof *archive->size);
    g_hash_table_unref(archive->definitions);
    g_hash_table_unref(archive->offers);
    arena_free(archive->arena);
}

int64_t archive_store(Archive *archive, GBytes *object_file, GError **error)
{
    size_t size = 0;
    const char *bytes = g_bytes_get_data(object_file, &size);
    int64_t place = atomic_fetch_add(archive->size, (long long)size);
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(archive->file, bytes + done, size - done, place + (int64_t)done);
        if (written <= 0)
            return fail(error, "write", errno);
        done += (size_t)written;
    }
    return place;
}

static guint8 *read_part(const Archive *archive, int64_t place, int64_t size)
{
    g_autofree guint8 *bytes = g_malloc((size_t)size);
    return size > 0 && pread(archive->file, bytes, (size_t)size, place) == size ? g_steal_pointer(&bytes)
                                                                                : NULL;
}

static void add_to_index(Archive *archive, GHashTable *index, const char *name, Symbol *symbol)
{
    GPtrArray *list = g_hash_table_lookup(index, name);
    if (!list)
        g_hash_table_insert(index, (void *)name, list = arena_list(archive->arena));
    g_ptr_array_add(list, symbol);
}

bool archive_admit(Archive *archive, const void *key, int64_t place, GError **error)
{
    int64_t size = 0;
    g_autofree guint8 *image = pread(archive->file, &size, sizeof size, place) == sizeof size
                                   ? read_part(archive, place + (int64_t)sizeof size, size)
                                   : NULL;
    if (!image)
        return fail(error, "read", errno);
    SymbolTable *table = ARENA_NEW(archive->arena, SymbolTable, 1);
    image_read(archive->arena, image, &symbol_table_layout, table, NULL);
    table->place = place + (int64_t)sizeof size + size;
    g_hash_table_insert(archive->tables, (void *)key, table);
    archive->mains += table->has_main;
    for (unsigned i = 0; i < table->symbols->len; i++) {
        Symbol *symbol = table->symbols->pdata[i];
        symbol->table = table;
        if (symbol->is_external)
            add_to_index(archive, archive->definitions, symbol->name, symbol);
        for (unsigned j = 0; symbol->offers && j < symbol->offers->len; j++)
            add_to_index(archive, archive->offers, symbol->offers->pdata[j], symbol);
    }
    return true;
}

guint8 *archive_definition(const Archive *archive, const Symbol *symbol)
{
    return read_part(archive, symbol->table->place + symbol->table->program_size + symbol->offset,
                     symbol->length);
}

/* Most of a program's text is in headers that all files share, so an image does not hold it. */
static bool read_text(Program *program, SourceFile *file, const char *digest)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    if (!digest || !g_file_get_contents(file->path, &text, &size, NULL) || size != file->size)
        return false;
    g_autofree char *now =
        program->has_all_digests || file->index == 0 ? input_digest(text, size) : input_stamp(file->path);
    file->text = arena_copy(program->arena, text, size + 1);
    return g_strcmp0(now, digest) == 0;
}

Program *archive_program(const Archive *archive, const void *key)
{
    const SymbolTable *table = g_hash_table_lookup(archive->tables, key);
    g_autofree guint8 *image = table ? read_part(archive, table->place, table->program_size) : NULL;
    if (!image)
        return NULL;
    g_autoptr(Program) program = program_new();
    image_read(program->arena, image, &program_layout, program, NULL);
    g_autoptr(GHashTable) digests = new_index();
    for (unsigned i = 0; i < program->inputs->len; i++) {
        const Input *input = program->inputs->pdata[i];
        g_hash_table_insert(digests, (void *)input->path, (void *)input->digest);
    }
    for (unsigned i = 0; i < program->files->len; i++) {
        SourceFile *file = program->files->pdata[i];
        if (!read_text(program, file, g_hash_table_lookup(digests, file->path)))
            return NULL;
    }
    return g_steal_pointer(&program);
}
