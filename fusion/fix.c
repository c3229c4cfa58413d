/* A file's repairs, applied to its text and shown as a patch. */
#include "fusion/gate.h"

#include "fusion/paths.h"
#include "fusion/report.h"

#include <string.h>

enum { CONTEXT_LINES = 3 };

void fix_clear(Fix *fix)
{
    g_free(fix->before);
    g_free(fix->after);
}

static int compare_offsets(const void *left, const void *right)
{
    return (int)json_count(*(cJSON *const *)left, "edit.offset") -
           (int)json_count(*(cJSON *const *)right, "edit.offset");
}

bool fix_prepare(Fix *fix, const cJSON *file, GError **error)
{
    const char *path = json_text(file, "path");
    g_autoptr(GPtrArray) repairs = g_ptr_array_new();
    for (const cJSON *finding = json_first(file, "findings"); finding; finding = finding->next)
        if (json_at(finding, "repair.edit"))
            g_ptr_array_add(repairs, json_at(finding, "repair"));
    if (repairs->len == 0 || !g_file_get_contents(path, &fix->before, NULL, error))
        return repairs->len == 0;
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, fix->before, -1);
    g_autoptr(GString) text = g_string_new(NULL);
    size_t done = 0;
    g_ptr_array_sort(repairs, compare_offsets);
    for (unsigned i = 0; i < repairs->len;) {
        size_t offset = json_count(repairs->pdata[i], "edit.offset"),
               length = json_count(repairs->pdata[i], "edit.length");
        if (!json_is(repairs->pdata[i], "edit.sha256", checksum))
            return fail_at(error, path, 0, "it changed while it was being checked, so it is not repaired");
        g_autoptr(GString) directive = g_string_new_len(fix->before + offset, (gssize)length);
        for (; i < repairs->len && json_count(repairs->pdata[i], "edit.offset") == offset; i++)
            edit_directive(directive, repairs->pdata[i]);
        g_string_append(g_string_append_len(text, fix->before + done, (gssize)(offset - done)),
                        directive->str);
        done = offset + length;
    }
    fix->after = g_strconcat(text->str, fix->before + done, NULL);
    fix->repairs = repairs->len;
    return true;
}

/* Only the last piece of a split text has no line break behind it. */
static void append_line(GString *out, char sign, char *const *line)
{
    g_string_append_printf(out, "%c%s\n%s", sign, line[0], line[1] ? "" : "\\ No newline at end of file\n");
}

/* As git spells a name: in quotes if it has a special character, and with a tab behind one that has a space.
 */
static void append_name(GString *out, const char *lead, const char *side, const char *path)
{
    g_autofree char *escaped = g_strescape(path, NULL);
    const char *quote = g_str_equal(escaped, path) ? "" : "\"";
    g_string_append_printf(out, "%s %s%s%s%s%s\n", lead, quote, side, escaped, quote,
                           strchr(path, ' ') && !quote[0] ? "\t" : "");
}

/* A repair adds and removes no line, so lines are compared in step. */
void fix_as_diff(const Fix *fix, const char *path, GString *out)
{
    g_auto(GStrv) old = g_strsplit(fix->before, "\n", -1), new = g_strsplit(fix->after, "\n", -1);
    unsigned count = g_strv_length(old) - (g_str_has_suffix(fix->before, "\n") ? 1 : 0);
    g_autofree char *relative = path_from(".", path);
    append_name(out, "---", "a/", relative);
    append_name(out, "+++", "b/", relative);
    for (unsigned at = 0; at < count; at++) {
        if (g_str_equal(old[at], new[at]))
            continue;
        unsigned first = at - MIN(at, CONTEXT_LINES), last = at;
        for (; at < count && at <= last + 2 * CONTEXT_LINES; at++)
            last = g_str_equal(old[at], new[at]) ? last : at;
        unsigned end = MIN(last + CONTEXT_LINES + 1, count);
        g_string_append_printf(out, "@@ -%u,%u +%u,%u @@\n", first + 1, end - first, first + 1, end - first);
        for (unsigned i = first; i < end; i++) {
            bool is_same = g_str_equal(old[i], new[i]);
            append_line(out, is_same ? ' ' : '-', &old[i]);
            if (!is_same)
                append_line(out, '+', &new[i]);
        }
        at = last;
    }
}
