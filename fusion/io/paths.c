#include "fusion/io/paths.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

char *path_real(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    if (real)
        return g_strdup(real);
    g_autofree char *whole = g_canonicalize_filename(path, NULL), *folder = g_path_get_dirname(whole);
    g_autofree char *name = g_path_get_basename(whole),
                    *above = g_str_equal(folder, whole) ? NULL : path_real(folder);
    return g_build_filename(above ? above : folder, name, NULL);
}

char *path_from(const char *folder, const char *path)
{
    g_autofree char *real_folder = path_real(folder), *real = path_real(path);
    g_auto(GStrv) from = g_strsplit(real_folder + 1, "/", -1), to = g_strsplit(real + 1, "/", -1);
    size_t common = 0;
    while (from[common] && to[common] && g_str_equal(from[common], to[common]))
        common++;
    GString *relative = g_string_new(NULL);
    for (size_t i = common; from[i]; i++)
        g_string_append(relative, "../");
    g_autofree char *rest = g_strjoinv("/", to + common);
    return g_string_free(g_string_append(relative, rest), FALSE);
}

char *path_shown(const char *path)
{
    g_autofree char *relative = path_from(".", path);
    return g_str_has_prefix(relative, "../") ? path_real(path) : g_steal_pointer(&relative);
}

char *folder_with(const char *name)
{
    for (g_autofree char *folder = path_real(".");;) {
        g_autofree char *entry = g_build_filename(folder, name, NULL),
                        *git = g_build_filename(folder, ".git", NULL);
        g_autofree char *inner = folder;
        folder = g_path_get_dirname(inner);
        if (g_file_test(entry, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&inner);
        if (g_file_test(git, G_FILE_TEST_EXISTS) || g_str_equal(folder, inner))
            return NULL;
    }
}

char *path_in_repository(const char *path)
{
    g_autofree char *root = folder_with(".git");
    return path_from(root ? root : ".", path);
}

gboolean fail_at(GError **error, const char *path, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *place = line > 0 ? g_strdup_printf(":%u", line) : g_strdup("");
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s%s: %s", path, place, cause);
    return FALSE;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

GPtrArray *folder_entries(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        return NULL;
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing))
        if (name[0] != '.')
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, compare_names);
    return paths;
}

char *read_whole(const char *path, GError **error)
{
    static const char mark[] = "\xef\xbb\xbf";
    GStatBuf status;
    g_autofree char *text = NULL;
    size_t size = 0;
    if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
        fail_at(error, path, 0, "%s", g_strerror(errno));
    else if (!S_ISREG(status.st_mode))
        fail_at(error, path, 0, "not a regular file");
    else if (g_file_get_contents(path, &text, &size, error) && strlen(text) != size)
        fail_at(error, path, 0, "not a text file in UTF-8: it holds a null byte");
    else if (text)
        return g_strdup(text + (g_str_has_prefix(text, mark) ? strlen(mark) : 0));
    return NULL;
}

char *file_digest(const char *path)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &bytes, &size, NULL)
               ? g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size)
               : NULL;
}
