#include "mlm/infer/window.h"

#include "mlm/tokens/normalise.h"

/* Up to the first brace, as far as that leaves half a window free. */
static unsigned header_length(const Model *model, const GArray *ids)
{
    int brace = model_word_id(model, "{");
    unsigned length = 1;
    while (length < model->settings.window / 2 && g_array_index(ids, int, length - 1) != brace)
        length++;
    return length;
}

/* Each has the header, and then whole entries as far as they fit. */
static GArray *footprint_windows(const Model *model, const GArray *ids)
{
    int semicolon = model_word_id(model, ";");
    unsigned window = model->settings.window, header = 1;
    while (header < MIN(ids->len, window / 2) && g_array_index(ids, int, header - 1) != semicolon)
        header++;
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Window));
    for (Window part = {header, header, header}; part.end < ids->len || parts->len == 0;
         part.begin = part.end) {
        unsigned most = MIN(part.begin + window - header, ids->len);
        for (part.end = most; part.end > part.begin && g_array_index(ids, int, part.end - 1) != semicolon;)
            part.end--;
        part.end = part.end > part.begin && most < ids->len ? part.end : most;
        g_array_append_val(parts, part);
    }
    return parts;
}

GArray *windows_of(const Model *model, const GArray *ids)
{
    if (model->settings.variant == FOOTPRINT_VARIANT)
        return footprint_windows(model, ids);
    if (model->settings.variant >= FIRST_LOOP_VARIANT)
        return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Window)),
                                   &(Window){0, 0, MIN(ids->len, model->settings.window)}, 1);
    unsigned window = model->settings.window;
    unsigned header =
        ids->len > window && model->settings.variant == OUTLINE_VARIANT ? header_length(model, ids) : 0;
    unsigned body = ids->len - header, count = (body + window - header - 1) / (window - header);
    GArray *windows = g_array_new(FALSE, FALSE, sizeof(Window));
    for (size_t i = 0; i < count; i++) {
        Window part = {header, header + (unsigned)(i * body / count),
                       header + (unsigned)((i + 1) * body / count)};
        g_array_append_val(windows, part);
    }
    return windows;
}

GArray *parts_of(const Model *model, const GArray *ids)
{
    if (ids->len <= model->settings.window || model->settings.variant != OUTLINE_VARIANT)
        return windows_of(model, ids);
    unsigned header = header_length(model, ids), sixteenth = model->settings.window / 16;
    unsigned room = MAX(5 * sixteenth, header + 3 * sixteenth) - header;
    int semicolon = model_word_id(model, ";");
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Window));
    for (Window part = {header, header, header}; part.end < ids->len; part.begin = part.end) {
        unsigned most = MIN(part.begin + model->settings.window - header, ids->len);
        for (part.end = part.begin + 1; part.end < most; part.end++)
            if (part.end - part.begin >= room * 3 / 4 && g_array_index(ids, int, part.end - 1) == semicolon &&
                ids->len - part.end > room / 4)
                break;
        g_array_append_val(parts, part);
    }
    return parts;
}

Window window_around(const Model *model, const GArray *ids, unsigned label)
{
    unsigned window = model->settings.window, end = MIN(ids->len, label - MIN(label, window / 4) + window);
    return (Window){0, end - MIN(end, window), end};
}

GArray *window_ids(Window window, const GArray *ids)
{
    GArray *part = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int)), ids->data, window.header);
    return g_array_append_vals(part, &g_array_index(ids, int, window.begin), window.end - window.begin);
}
