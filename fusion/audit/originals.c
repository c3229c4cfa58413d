#include "fusion/audit/originals.h"

#include "fusion/io/paths.h"

#include <string.h>

typedef struct {
    const FileReport *file;
    char *real;
} Original;

struct Originals {
    const GPtrArray *files;
    GHashTable *by_name; /* a path's last part -> GArray of Original */
};

/* AutoPar puts "rose_" before a file's name. */
static char *plain_path(const char *path)
{
    g_autofree char *real = path_real(path), *folder = g_path_get_dirname(real),
                    *name = g_path_get_basename(real);
    return g_build_filename(folder, name + (g_str_has_prefix(name, "rose_") ? strlen("rose_") : 0), NULL);
}

static void original_clear(void *original)
{
    g_free(((Original *)original)->real);
}

Originals *originals_new(const GPtrArray *files)
{
    Originals *originals = g_new(Originals, 1);
    *originals = (Originals){
        files, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref)};
    for (unsigned i = 0; i < files->len; i++) {
        const FileReport *file = files->pdata[i];
        Original original = {file, plain_path(file->path)};
        g_autofree char *name = g_path_get_basename(original.real);
        GArray *list = g_hash_table_lookup(originals->by_name, name);
        if (!list) {
            list = g_array_new(FALSE, FALSE, sizeof(Original));
            g_array_set_clear_func(list, original_clear);
            g_hash_table_insert(originals->by_name, g_steal_pointer(&name), list);
        }
        g_array_append_val(list, original);
    }
    return originals;
}

void originals_free(Originals *originals)
{
    g_hash_table_unref(originals->by_name);
    g_free(originals);
}

static unsigned common_parts(const char *a, const char *b)
{
    unsigned parts = 0;
    for (size_t i = strlen(a), j = strlen(b); i > 0 && j > 0 && a[i - 1] == b[j - 1]; i--, j--)
        parts += a[i - 1] == '/';
    return parts;
}

typedef struct {
    const FileReport *file;
    unsigned score;
} Best;

static void consider(Best *best, const FileReport *file, unsigned score)
{
    if (score > 0 && score >= best->score)
        *best = (Best){score > best->score ? file : NULL, score};
}

const FileReport *original_named(const Originals *originals, const char *path)
{
    g_autofree char *plain = plain_path(path), *name = g_path_get_basename(plain);
    const GArray *list = g_hash_table_lookup(originals->by_name, name);
    Best best = {0};
    for (unsigned i = 0; list && i < list->len; i++)
        consider(&best, g_array_index(list, Original, i).file,
                 common_parts(g_array_index(list, Original, i).real, plain));
    return best.file;
}

/* A renamed file is known by the functions that hold its loops. Any program may have a `main`. */
const FileReport *original_of(const Originals *originals, const FileReport *output)
{
    Best best = {original_named(originals, output->path), 0};
    if (best.file)
        return best.file;
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < output->loops->len; i++) {
        const char *function = ((const LoopReport *)output->loops->pdata[i])->function;
        if (function && (originals->files->len == 1 || !g_str_equal(function, "main")))
            g_hash_table_add(functions, (void *)function);
    }
    for (unsigned i = 0; i < originals->files->len; i++) {
        const FileReport *file = originals->files->pdata[i];
        unsigned shared = 0;
        for (unsigned j = 0; j < file->loops->len; j++) {
            const char *function = ((const LoopReport *)file->loops->pdata[j])->function;
            shared += function && g_hash_table_contains(functions, function);
        }
        consider(&best, file, shared);
    }
    return best.file;
}
