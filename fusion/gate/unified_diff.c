/* A change to a file's text, as a unified diff. */
#include "fusion/gate/fix.h"

#include "fusion/io/paths.h"

#include <string.h>

enum { CONTEXT_LINES = 3 };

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

typedef struct {
    char **old, **new;
    const unsigned *shifts; /* for each old line, how many were added before it; the first is for line -1 */
} Texts;

static bool is_touched(const Texts *texts, unsigned line)
{
    return texts->shifts[line + 1] != texts->shifts[line] ||
           !g_str_equal(texts->old[line], texts->new[line + texts->shifts[line + 1]]);
}

static void append_hunk(GString *out, const Texts *texts, unsigned first, unsigned end)
{
    const unsigned *shifts = texts->shifts;
    g_string_append_printf(out, "@@ -%u,%u +%u,%u @@\n", first + 1, end - first, first + 1 + shifts[first],
                           end - first + shifts[end] - shifts[first]);
    for (unsigned i = first; i < end; i++) {
        for (unsigned shift = shifts[i]; shift < shifts[i + 1]; shift++)
            append_line(out, '+', &texts->new[i + shift]);
        bool is_same = g_str_equal(texts->old[i], texts->new[i + shifts[i + 1]]);
        append_line(out, is_same ? ' ' : '-', &texts->old[i]);
        if (!is_same)
            append_line(out, '+', &texts->new[i + shifts[i + 1]]);
    }
}

void fix_as_diff(const Fix *fix, const char *path, GString *out)
{
    g_auto(GStrv) old = g_strsplit(fix->before, "\n", -1), new = g_strsplit(fix->after, "\n", -1);
    unsigned count = g_strv_length(old) - (g_str_has_suffix(fix->before, "\n") ? 1 : 0);
    g_autofree unsigned *shifts = g_new0(unsigned, count + 1);
    for (unsigned line = 0, added = 0; line < count; line++) {
        while (fix->added && added < fix->added->len && g_array_index(fix->added, unsigned, added) <= line)
            added++;
        shifts[line + 1] = added;
    }
    Texts texts = {old, new, shifts};
    g_autofree char *relative = path_from(".", path);
    append_name(out, "---", "a/", relative);
    append_name(out, "+++", "b/", relative);
    for (unsigned at = 0; at < count; at++) {
        if (!is_touched(&texts, at))
            continue;
        unsigned first = at - MIN(at, CONTEXT_LINES), last = at;
        for (; at < count && at <= last + 2 * CONTEXT_LINES + 1; at++)
            last = is_touched(&texts, at) ? at : last;
        append_hunk(out, &texts, first, MIN(last + CONTEXT_LINES + 1, count));
        at = last;
    }
}
