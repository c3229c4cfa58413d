#include "fusion/project/discovery.h"

#include "frontend/parse.h"
#include "fusion/io/paths.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    GPtrArray *sources;
    GHashTable *seen; /* "device:inode" */
    const char *root;
    bool lists_foreign, has_found;
} Search;

void source_free(void *source)
{
    g_strfreev(((Source *)source)->flags);
    g_free(((Source *)source)->path);
    g_free(source);
}

/* CUDA and Fortran. */
static bool is_foreign(const Search *search, const char *path)
{
    return search->lists_foreign &&
           g_regex_match_simple("\\.(?i:cu|f|for|f77|f90|f95|f03|f08)$", path, G_REGEX_RAW, 0);
}

static void add_source(Search *search, const char *path, const char *fault)
{
    g_ptr_array_add(search->sources, g_memdup2(&(Source){g_strdup(path), search->root, fault, NULL,
                                                         !fault && is_foreign(search, path)},
                                               sizeof(Source)));
    search->has_found = true;
}

static void visit(Search *search, const char *path, bool is_wanted);

static void search_folder(Search *search, const char *path)
{
    g_autoptr(GPtrArray) paths = folder_entries(path);
    if (!paths) {
        add_source(search, path, g_strerror(errno));
        return;
    }
    for (unsigned i = 0; i < paths->len; i++)
        visit(search, paths->pdata[i],
              language_of_name(paths->pdata[i]) != LANGUAGE_OTHER || is_foreign(search, paths->pdata[i]));
}

static void visit(Search *search, const char *path, bool is_wanted)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0) {
        if (is_wanted)
            add_source(search, path, g_strerror(errno));
        return;
    }
    if (!is_wanted && !S_ISDIR(status.st_mode))
        return;
    if (!g_hash_table_add(search->seen, g_strdup_printf("%llu:%llu", (unsigned long long)status.st_dev,
                                                        (unsigned long long)status.st_ino)))
        search->has_found |= is_wanted;
    else if (S_ISDIR(status.st_mode))
        search_folder(search, path);
    else
        add_source(search, path, NULL);
}

GPtrArray *find_sources(const char *const *paths, bool lists_foreign)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *sources = g_ptr_array_new_with_free_func(source_free);
    for (; *paths; paths++) {
        Search search = {sources, seen, *paths, lists_foreign, false};
        if (g_str_equal(*paths, STANDARD_INPUT)) {
            keep_standard_input();
            add_source(&search, *paths, NULL);
        } else {
            visit(&search, *paths, true);
        }
        if (!search.has_found)
            add_source(&search, *paths, "there is no C or C++ file (*.c, *.cpp) in this folder");
    }
    return sources;
}
