#include "fusion/mark/edits.h"

#include <string.h>

/* GCC gives no columns beyond 4,096. */
enum { LONG_LINE = 1000 };

typedef struct {
    unsigned offset;
    int site;
    const char *text;
} Insertion;

struct Edits {
    char *text;
    int *sites;
    GArray *insertions;
    GStringChunk *texts;
};

Edits *edits_new(const char *text)
{
    Edits *edits = g_new(Edits, 1);
    size_t size = strlen(text) + 1;
    *edits = (Edits){g_strdup(text), g_new(int, size), g_array_new(FALSE, FALSE, sizeof(Insertion)),
                     g_string_chunk_new(1 << 16)};
    for (size_t i = 0; i < size; i++)
        edits->sites[i] = NO_SITE;
    return edits;
}

void edits_free(Edits *edits)
{
    g_free(edits->text);
    g_free(edits->sites);
    g_array_unref(edits->insertions);
    g_string_chunk_free(edits->texts);
    g_free(edits);
}

void edits_insert(Edits *edits, unsigned offset, int site, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    g_array_append_vals(edits->insertions,
                        &(Insertion){offset, site, g_string_chunk_insert(edits->texts, text)}, 1);
}

void edits_blank(Edits *edits, unsigned begin, unsigned end)
{
    memset(edits->text + begin, ' ', end - begin);
}

void edits_paint(Edits *edits, unsigned begin, unsigned end, int site)
{
    for (unsigned i = begin; i < end; i++)
        edits->sites[i] = site;
}

static int compare_offsets(const void *left, const void *right)
{
    unsigned a = ((const Insertion *)left)->offset, b = ((const Insertion *)right)->offset;
    return (a > b) - (a < b);
}

static void append(MarkedText *marked, const char *text, int site)
{
    for (g_string_append(marked->text, text); marked->sites->len < marked->text->len;)
        g_array_append_val(marked->sites, site);
}

MarkedText edits_apply(Edits *edits, const char *prologue, const char *epilogue)
{
    MarkedText marked = {g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(int))};
    append(&marked, prologue, NO_SITE);
    g_array_append_vals(edits->insertions, &(Insertion){(unsigned)strlen(edits->text), NO_SITE, epilogue}, 1);
    g_array_sort(edits->insertions, compare_offsets);
    size_t last_break = 0;
    for (unsigned i = 0, done = 0; i < edits->insertions->len; i++) {
        const Insertion *insertion = &g_array_index(edits->insertions, Insertion, i);
        g_string_append_len(marked.text, edits->text + done, insertion->offset - done);
        g_array_append_vals(marked.sites, edits->sites + done, insertion->offset - done);
        done = insertion->offset;
        if (marked.text->len > last_break + LONG_LINE) {
            append(&marked, "\n", NO_SITE);
            last_break = marked.text->len;
        }
        append(&marked, insertion->text,
               insertion->site == SITE_THERE ? edits->sites[done] : insertion->site);
    }
    return marked;
}

void marked_text_clear(MarkedText *marked)
{
    if (marked->text)
        g_string_free(marked->text, TRUE);
    g_clear_pointer(&marked->sites, g_array_unref);
}
