/* A file's repairs, applied to its text. */
#include "fusion/gate/fix.h"

#include "fusion/io/paths.h"
#include "fusion/report/fix_it.h"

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
    return (int)(*(FixIt *const *)left)->edit->offset - (int)(*(FixIt *const *)right)->edit->offset;
}

static const FixIt *fix_it_at(const GPtrArray *fix_its, unsigned index)
{
    return fix_its->pdata[index];
}

bool fix_prepare(Fix *fix, const FileReport *file, GError **error)
{
    g_autoptr(GPtrArray) fix_its = g_ptr_array_new();
    for (unsigned i = 0; i < file->findings->len; i++) {
        const FixIt *fix_it = ((const Finding *)file->findings->pdata[i])->fix_it;
        if (fix_it && fix_it->edit)
            g_ptr_array_add(fix_its, (void *)fix_it);
    }
    if (fix_its->len == 0)
        return true;
    const char *sha256 = fix_it_at(fix_its, 0)->edit->sha256;
    if (!fix_read(fix, file_on_disk(file), sha256, error))
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    size_t done = 0;
    g_ptr_array_sort(fix_its, compare_offsets);
    for (unsigned i = 0; i < fix_its->len;) {
        const FixItEdit *edit = fix_it_at(fix_its, i)->edit;
        if (!g_str_equal(edit->sha256, sha256))
            return fail_at(error, file->path, 0,
                           "it changed while it was being analysed, so it is left as it is");
        g_autoptr(GString) directive = g_string_new_len(fix->before + edit->offset, edit->length);
        for (; i < fix_its->len && fix_it_at(fix_its, i)->edit->offset == edit->offset; i++)
            edit_directive(directive, &fix_it_at(fix_its, i)->repair);
        g_string_append(g_string_append_len(text, fix->before + done, (gssize)(edit->offset - done)),
                        directive->str);
        done = (size_t)edit->offset + edit->length;
    }
    fix->after = g_strconcat(text->str, fix->before + done, NULL);
    fix->changes = fix_its->len;
    return true;
}
