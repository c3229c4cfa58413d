/* A file's repairs, applied to its text. */
#include "fusion/gate/gate.h"

#include "fusion/io/paths.h"
#include "fusion/report/report.h"

#include <string.h>

void fix_clear(Fix *fix)
{
    g_free(fix->before);
    g_free(fix->after);
    g_clear_pointer(&fix->added, g_array_unref);
}

bool fix_read(Fix *fix, const char *path, const char *sha256, GError **error)
{
    size_t size = 0;
    if (!g_file_get_contents(path, &fix->before, &size, error))
        return false;
    if (strlen(fix->before) != size)
        return fail_at(error, path, 0, "it holds a zero byte, so it is left as it is");
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, fix->before, -1);
    return g_str_equal(checksum, sha256) ||
           fail_at(error, path, 0, "it changed while it was being analysed, so it is left as it is");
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
    if (repairs->len == 0 || !fix_read(fix, path, json_text(repairs->pdata[0], "edit.sha256"), error))
        return repairs->len == 0;
    g_autoptr(GString) text = g_string_new(NULL);
    size_t done = 0;
    g_ptr_array_sort(repairs, compare_offsets);
    for (unsigned i = 0; i < repairs->len;) {
        size_t offset = json_count(repairs->pdata[i], "edit.offset"),
               length = json_count(repairs->pdata[i], "edit.length");
        if (!json_is(repairs->pdata[i], "edit.sha256", json_text(repairs->pdata[0], "edit.sha256")))
            return fail_at(error, path, 0, "it changed while it was being analysed, so it is left as it is");
        g_autoptr(GString) directive = g_string_new_len(fix->before + offset, (gssize)length);
        for (; i < repairs->len && json_count(repairs->pdata[i], "edit.offset") == offset; i++)
            edit_directive(directive, repairs->pdata[i]);
        g_string_append(g_string_append_len(text, fix->before + done, (gssize)(offset - done)),
                        directive->str);
        done = offset + length;
    }
    fix->after = g_strconcat(text->str, fix->before + done, NULL);
    fix->changes = repairs->len;
    return true;
}
