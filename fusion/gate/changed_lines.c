#include "fusion/gate/changed_lines.h"

#include "fusion/io/paths.h"

#include <string.h>

typedef struct {
    unsigned first, last;
} Lines;

struct Changes {
    char *base;             /* a commit; NULL if the files are named */
    GHashTable *lines;      /* real path -> GArray of Lines */
    GHashTable *real_paths; /* by path */
    GHashTable *undefined;  /* the names of macros; NULL until they are needed */
};

static GArray *all_lines(void)
{
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Lines)), &(Lines){0, G_MAXUINT}, 1);
}

/* What git prints. NULL if it fails; `error` may then be NULL or not. */
static char *ask_git(const char *const *arguments, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "git", "--literal-pathspecs", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autofree char *out = NULL, *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &complaint, &status, NULL))
        fail_at(error, "--changed-since", 0, "git is not installed");
    else if (status != 0)
        fail_at(error, "--changed-since", 0, "git says: %.*s", (int)strcspn(complaint, "\n"), complaint);
    else
        return g_strchomp(g_steal_pointer(&out));
    return NULL;
}

static char *base_of(const char *reference, GError **error)
{
    g_autofree char *root = ask_git((const char *[]){"rev-parse", "--show-toplevel", NULL}, error);
    g_autofree char *name = g_strconcat(reference, "^{commit}", NULL);
    g_autofree char *commit =
        root ? ask_git((const char *[]){"rev-parse", "--verify", "--end-of-options", name, NULL}, NULL)
             : NULL;
    if (root && !commit)
        fail_at(error, "--changed-since", 0,
                "`%s` is no commit of this repository; a shallow clone may lack it", reference);
    char *base = commit ? ask_git((const char *[]){"merge-base", commit, "HEAD", NULL}, NULL) : NULL;
    return base ? base : g_steal_pointer(&commit);
}

/* Git counts no line at a lone CR, so its numbers are not the compiler's. */
static bool has_lone_return(const char *path)
{
    g_autofree char *text = read_whole(path, NULL);
    const char *at = text ? strchr(text, '\r') : NULL;
    while (at && at[1] == '\n')
        at = strchr(at + 1, '\r');
    return at != NULL;
}

/* A file that the commit lacks has changed throughout, and a deletion touches the lines on both sides. */
static GArray *changed_lines(const char *base, const char *path, GError **error)
{
    g_autoptr(GArray) changed = g_array_new(FALSE, FALSE, sizeof(Lines));
    g_autofree char *relative = path_from(".", path), *object = g_strconcat(base, ":./", relative, NULL);
    g_autofree char *exists = ask_git((const char *[]){"cat-file", "-e", object, NULL}, NULL);
    if (!exists)
        return all_lines();
    g_autofree char *diff =
        ask_git((const char *[]){"diff", "-U0", "--inter-hunk-context=0", "--text", "--no-color",
                                 "--no-ext-diff", "--no-textconv", base, "--", relative, NULL},
                error);
    if (diff && diff[0] && has_lone_return(path))
        g_array_append_vals(changed, &(Lines){0, G_MAXUINT}, 1);
    for (const char *hunk = diff; hunk && (hunk = strstr(hunk + (*hunk == '\n'), "\n@@ -"));) {
        char *end = NULL;
        unsigned first = (unsigned)g_ascii_strtoull(strchr(hunk, '+') + 1, &end, 10);
        unsigned count = *end == ',' ? (unsigned)g_ascii_strtoull(end + 1, NULL, 10) : 1;
        g_array_append_vals(changed, &(Lines){first, count > 0 ? first + count - 1 : first + 1}, 1);
    }
    return diff ? g_steal_pointer(&changed) : NULL;
}

static bool touches(const GArray *changed, unsigned first, unsigned last)
{
    for (unsigned i = 0; i < changed->len; i++)
        if (g_array_index(changed, Lines, i).first <= last && first <= g_array_index(changed, Lines, i).last)
            return true;
    return false;
}

static void free_lines(void *lines)
{
    g_array_unref(lines);
}

static Changes *changes_new(char *base)
{
    Changes changes = {base, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_lines),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), NULL};
    return g_memdup2(&changes, sizeof changes);
}

Changes *changes_since(const char *reference, GError **error)
{
    char *base = base_of(reference, error);
    return base ? changes_new(base) : NULL;
}

Changes *changes_of_files(const char *const *paths)
{
    Changes *changes = changes_new(NULL);
    for (; *paths; paths++)
        g_hash_table_insert(changes->lines, path_real(*paths), all_lines());
    return changes;
}

void changes_free(Changes *changes)
{
    g_hash_table_unref(changes->lines);
    g_hash_table_unref(changes->real_paths);
    g_clear_pointer(&changes->undefined, g_hash_table_unref);
    g_free(changes->base);
    g_free(changes);
}

bool changes_read(Changes *changes, const char *path, GError **error)
{
    GArray *changed = changes->base ? changed_lines(changes->base, path, error) : NULL;
    if (changed)
        g_hash_table_insert(changes->lines, path_real(path), changed);
    return changed || !changes->base;
}

/* A file of the repository of which git cannot tell has changed throughout. */
static GArray *lines_of_other(const Changes *changes, const char *path)
{
    g_autofree char *listed =
        changes->base
            ? ask_git((const char *[]){"ls-files", "-co", "--exclude-standard", "--", path, NULL}, NULL)
            : NULL;
    if (!listed || !listed[0])
        return g_array_new(FALSE, FALSE, sizeof(Lines));
    GArray *changed = changed_lines(changes->base, path, NULL);
    return changed ? changed : all_lines();
}

bool changes_touch(Changes *changes, const char *path, unsigned first, unsigned last)
{
    if (!g_hash_table_contains(changes->real_paths, path))
        g_hash_table_insert(changes->real_paths, g_strdup(path), path_real(path));
    const char *real = g_hash_table_lookup(changes->real_paths, path);
    if (!g_hash_table_contains(changes->lines, real))
        g_hash_table_insert(changes->lines, g_strdup(real), lines_of_other(changes, real));
    return touches(g_hash_table_lookup(changes->lines, real), first, last);
}

static GHashTable *undefined_macros(const char *base)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *diff =
        ask_git((const char *[]){"diff", "-U0", "--no-color", "--no-ext-diff", "--no-textconv",
                                 "--no-relative", "-Gdefine", base ? base : "HEAD", "--", NULL},
                NULL);
    g_autoptr(GRegex) removal =
        g_regex_new("^-[ \t]*#[ \t]*define[ \t]+(\\w+)", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(removal, diff ? diff : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_hash_table_add(names, g_match_info_fetch(match, 1));
    return names;
}

bool changes_undefine(Changes *changes, const char *macro)
{
    changes->undefined = changes->undefined ? changes->undefined : undefined_macros(changes->base);
    return g_hash_table_contains(changes->undefined, macro);
}
