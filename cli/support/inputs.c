#include "cli/support/inputs.h"

#include "frontend/parse.h"
#include "mlm/model/model.h"

#include <glib/gstdio.h>
#include <string.h>

static GHashTable *inputs;
static bool has_unknown_headers;

void inputs_add(const char *path)
{
    inputs = inputs ? inputs : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (path && !g_hash_table_contains(inputs, path))
        g_hash_table_add(inputs, g_strdup(path));
}

void inputs_add_all(char *const *paths)
{
    for (; paths && *paths; paths++)
        inputs_add(*paths);
}

void inputs_add_list(const GPtrArray *paths)
{
    for (unsigned i = 0; paths && i < paths->len; i++)
        inputs_add(paths->pdata[i]);
}

void inputs_add_sources(const GPtrArray *sources)
{
    for (unsigned i = 0; sources && i < sources->len; i++) {
        const Source *source = sources->pdata[i];
        inputs_add(source->path);
        inputs_add_flags(source->flags);
    }
}

void inputs_add_flags(char *const *settled)
{
    g_auto(GStrv) paths = flags_noted(settled, NOTE_RESPONSE_FILE);
    inputs_add_all(paths);
}

void inputs_add_model(const char *name)
{
    if (!is_shipped_name(name))
        inputs_add(name);
}

void inputs_add_omitted(const Omissions *omissions)
{
    for (unsigned i = 0; omissions && omissions->files && i < omissions->files->len; i++)
        inputs_add(((const OmittedFile *)omissions->files->pdata[i])->path);
}

void inputs_add_unknown_headers(void)
{
    has_unknown_headers = true;
}

static gboolean is_same_file(void *path, void *value, void *other)
{
    (void)value;
    const GStatBuf *written = other;
    GStatBuf read;
    return g_stat(path, &read) == 0 && read.st_dev == written->st_dev && read.st_ino == written->st_ino;
}

bool inputs_have(const char *path)
{
    GStatBuf written;
    if (g_stat(path, &written) != 0 || !S_ISREG(written.st_mode))
        return false;
    return (has_unknown_headers && g_str_has_suffix(path, ".h")) ||
           (inputs && g_hash_table_find(inputs, is_same_file, &written));
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

GPtrArray *inputs_listed(Arena *arena)
{
    GPtrArray *list = arena_list(arena);
    g_autofree void **paths = inputs ? g_hash_table_get_keys_as_array(inputs, NULL) : NULL;
    for (void **path = paths; path && *path; path++)
        g_ptr_array_add(list, *path);
    g_ptr_array_sort(list, compare_names);
    return list;
}
