#include "fusion/gate/changed_lines.h"

#include "fusion/io/paths.h"

#include <string.h>

typedef struct {
    unsigned first, last;
} Lines;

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

char *changes_base(const char *reference, GError **error)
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
        return g_array_append_vals(g_steal_pointer(&changed), &(Lines){0, G_MAXUINT}, 1);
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

typedef struct {
    const char *base;
    const GArray *own;
    GHashTable *others; /* path -> GArray of Lines, for the files that trails lead into */
} Changes;

/* Nothing has changed in a file outside the repository. One of which git cannot tell has, throughout. */
static const GArray *changes_at(const Changes *changes, const char *path)
{
    GArray *changed = g_hash_table_lookup(changes->others, path);
    if (changed)
        return changed;
    g_autofree char *relative = path_in_repository(path);
    changed = g_str_has_prefix(relative, "../") ? g_array_new(FALSE, FALSE, sizeof(Lines))
                                                : changed_lines(changes->base, path, NULL);
    if (!changed)
        changed = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Lines)), &(Lines){0, G_MAXUINT}, 1);
    g_hash_table_insert(changes->others, (void *)path, changed);
    return changed;
}

static bool touches_snippet(const Changes *changes, const Snippet *snippet)
{
    for (unsigned i = 0; snippet->trail && i < snippet->trail->len; i++) {
        const TrailStep *step = snippet->trail->pdata[i];
        if (touches(changes_at(changes, step_on_disk(step)), step->at.line, step->at.line))
            return true;
    }
    return touches(changes->own, snippet->line, snippet->line);
}

static bool is_untouched(const FileReport *file, const Finding *finding, const void *data)
{
    (void)file;
    const Changes *changed = data;
    const FindingDirective *directive = finding->directive;
    bool is_touched = finding->rule == RULE_LOST_PROOF || touches_snippet(changed, &finding->at) ||
                      (directive && touches(changed->own, directive->at.line, directive->end_line)) ||
                      (finding->cause && touches_snippet(changed, &finding->cause->at));
    for (unsigned i = 0; i < finding->accesses->len; i++)
        is_touched |= touches_snippet(changed, &((const AccessReport *)finding->accesses->pdata[i])->at);
    for (unsigned i = 0; finding->blockers && i < finding->blockers->len; i++)
        is_touched |= touches_snippet(changed, &((const Blocker *)finding->blockers->pdata[i])->at);
    return !is_touched;
}

static void free_lines(void *lines)
{
    g_array_unref(lines);
}

bool changes_apply(const char *base, FileReport *file, GError **error)
{
    if (file->findings->len == 0)
        return true;
    g_autoptr(GArray) changed = changed_lines(base, file_on_disk(file), error);
    g_autoptr(GHashTable) others = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_lines);
    if (changed)
        file_silence(file, SILENCER_UNCHANGED, is_untouched, &(Changes){base, changed, others});
    return changed != NULL;
}
