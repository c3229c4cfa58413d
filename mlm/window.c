/* A loop that is longer than the model's window is read in several passes. */
#include "mlm/model.h"

/* The label, `for` and its parentheses, as far as they leave half a window free. */
static unsigned header_length(const Model *model, const GArray *ids)
{
    int open = model_word_id(model, "("), close = model_word_id(model, ")"), depth = 0;
    unsigned length = 0;
    while (length < model->settings.window / 2) {
        int id = g_array_index(ids, int, length++);
        depth += (id == open) - (id == close);
        if (id == close && depth == 0)
            break;
    }
    return length;
}

GPtrArray *model_windows(const Model *model, const GArray *ids)
{
    unsigned window = model->settings.window;
    unsigned header = ids->len > window ? header_length(model, ids) : 0;
    unsigned body = ids->len - header, count = (body + window - header - 1) / (window - header);
    GPtrArray *windows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < count; i++) {
        unsigned begin = (unsigned)(i * body / count), end = (unsigned)((i + 1) * body / count);
        GArray *part = g_array_new(FALSE, FALSE, sizeof(int));
        g_array_append_vals(part, ids->data, header);
        g_array_append_vals(part, &g_array_index(ids, int, header + begin), end - begin);
        g_ptr_array_add(windows, part);
    }
    return windows;
}
