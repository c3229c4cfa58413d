/* Which original a file of another tree, or of another machine, stands for. */
#include "fusion/audit/audit.h"

#include "fusion/io/paths.h"

#include <string.h>

typedef struct {
    cJSON *entry;
    char *real;
} Original;

struct Originals {
    const cJSON *files;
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

Originals *originals_new(const cJSON *files)
{
    Originals *originals = g_new(Originals, 1);
    *originals = (Originals){
        files, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref)};
    for (cJSON *file = files->child; file; file = file->next) {
        Original original = {file, plain_path(json_text(file, "path"))};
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
    cJSON *entry;
    unsigned score;
} Best;

static void consider(Best *best, cJSON *entry, unsigned score)
{
    if (score > 0 && score >= best->score)
        *best = (Best){score > best->score ? entry : NULL, score};
}

cJSON *original_named(const Originals *originals, const char *path)
{
    g_autofree char *plain = plain_path(path), *name = g_path_get_basename(plain);
    const GArray *list = g_hash_table_lookup(originals->by_name, name);
    Best best = {0};
    for (unsigned i = 0; list && i < list->len; i++)
        consider(&best, g_array_index(list, Original, i).entry,
                 common_parts(g_array_index(list, Original, i).real, plain));
    return best.entry;
}

/* A renamed file is known by the functions that hold its loops. Any program may have a `main`. */
cJSON *original_of(const Originals *originals, const cJSON *output)
{
    Best best = {original_named(originals, json_text(output, "path")), 0};
    if (best.entry)
        return best.entry;
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
    bool is_alone = originals->files->child && !originals->files->child->next;
    for (const cJSON *loop = json_first(output, "loops"); loop; loop = loop->next)
        if (json_text(loop, "function") && (is_alone || !json_is(loop, "function", "main")))
            g_hash_table_add(functions, (void *)json_text(loop, "function"));
    for (cJSON *file = originals->files->child; file; file = file->next) {
        unsigned shared = 0;
        for (const cJSON *loop = json_first(file, "loops"); loop; loop = loop->next)
            shared +=
                json_text(loop, "function") && g_hash_table_contains(functions, json_text(loop, "function"));
        consider(&best, file, shared);
    }
    return best.entry;
}
