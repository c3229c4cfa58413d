/* The patterns of `exclude`. */
#include "fusion/project/config.h"

#include "frontend/ast/pattern.h"
#include "fusion/io/paths.h"
#include "fusion/project/discovery.h"

#include <string.h>

/* A pattern with a slash before its end is a path from the folder of the configuration; any other is a name.
 */
static bool matches(const char *pattern, const char *path)
{
    g_autofree char *plain = g_strdup(pattern + (g_str_has_prefix(pattern, "./") ? 1 : 0));
    if (g_str_has_suffix(plain, "/"))
        plain[strlen(plain) - 1] = '\0';
    g_autofree char *whole =
        g_strconcat(strchr(plain, '/') ? "/" : "*/", plain + (plain[0] == '/'), "/*", NULL);
    g_autofree char *enclosed = g_strconcat("/", path, "/", NULL);
    return matches_pattern(whole, enclosed);
}

bool config_excludes(const Config *config, const char *path)
{
    g_autofree char *relative = config->excluded ? path_from(config->folder, path) : NULL;
    for (char **pattern = config->excluded; pattern && *pattern; pattern++)
        if (matches(*pattern, relative))
            return true;
    return false;
}

/* `idle` holds the indices of the patterns that have not matched yet. */
static void strike_matched(const Config *config, GArray *idle, const char *relative)
{
    for (unsigned i = idle->len; i-- > 0;)
        if (matches(config->excluded[g_array_index(idle, unsigned, i)], relative))
            g_array_remove_index(idle, i);
}

/* Breadth first, as most patterns name something near the top. Links are not followed. */
static void search_project(const Config *config, GArray *idle)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(""));
    for (unsigned i = 0; i < folders->len && idle->len > 0; i++) {
        g_autofree char *folder = g_build_filename(config->folder, folders->pdata[i], NULL);
        g_autoptr(GDir) entries =
            i == 0 || !g_file_test(folder, G_FILE_TEST_IS_SYMLINK) ? g_dir_open(folder, 0, NULL) : NULL;
        for (const char *name; entries && (name = g_dir_read_name(entries));) {
            g_autofree char *relative = g_build_filename(folders->pdata[i], name, NULL),
                            *path = g_build_filename(folder, name, NULL);
            strike_matched(config, idle, relative);
            if (name[0] != '.' && g_file_test(path, G_FILE_TEST_IS_DIR))
                g_ptr_array_add(folders, g_steal_pointer(&relative));
        }
    }
}

char **idle_exclusions(const Config *config, const GPtrArray *omitted)
{
    g_autoptr(GArray) idle = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned i = 0; config->excluded && config->excluded[i]; i++)
        g_array_append_val(idle, i);
    for (unsigned i = 0; omitted && i < omitted->len && idle->len > 0; i++) {
        g_autofree char *relative = path_from(config->folder, ((const OmittedFile *)omitted->pdata[i])->path);
        strike_matched(config, idle, relative);
    }
    search_project(config, idle);
    char **messages = g_new0(char *, idle->len + 1);
    for (unsigned i = 0; i < idle->len; i++) {
        unsigned index = g_array_index(idle, unsigned, i);
        const char *pattern = config->excluded[index];
        messages[i] = g_strdup_printf(
            "%s:%u: warning: the pattern `%s` of `exclude` matches nothing in the project%s", config->path,
            g_array_index(config->exclusion_lines, unsigned, index), pattern,
            strchr(pattern, '\\')  ? "; folders are separated by `/`"
            : strchr(pattern, ' ') ? "; patterns are separated by `;`, and a comment begins with `#`"
                                   : "");
    }
    return messages;
}
