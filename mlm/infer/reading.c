#include "mlm/infer/reading.h"

#include "mlm/footprint/footprint.h"

void reading_clear(Reading *reading)
{
    outline_clear(&reading->outline);
    g_array_unref(reading->all_ids);
    g_array_unref(reading->windows);
    g_clear_pointer(&reading->ids, g_array_unref);
}

/* The whole program, and the place of the loop's label in it. */
static Outline program_words(const Model *model, const Program *program, const Loop *loop, unsigned *label)
{
    *label = loop->first_token;
    for (unsigned at = 0; at < loop->first_token; at++)
        *label += g_array_index(program->tokens, Token, at).loop != NULL;
    Outline outline = {
        normalise(program, 0, MAX(program->own_tokens, loop->end_token), model->settings.variant, NULL, NULL),
        g_ptr_array_new()};
    g_ptr_array_set_size(outline.nodes, (int)outline.words->len);
    return outline;
}

Reading reading_begin(Encoder *encoder, const Program *program, const Loop *loop)
{
    const Model *model = encoder->model;
    bool is_outline = is_by_loop(model->settings.variant);
    unsigned label = 0;
    Reading reading = {.outline = is_outline ? loop_words(program, loop, model->settings.variant, NULL, NULL)
                                             : program_words(model, program, loop, &label)};
    GArray *ids = reading.all_ids = g_array_new(FALSE, FALSE, sizeof(int));
    for (unsigned i = 0; i < reading.outline.words->len; i++)
        g_array_append_vals(ids, &(int){model_word_id(model, reading.outline.words->pdata[i])}, 1);
    reading.windows = is_outline ? parts_of(model, ids) : g_array_new(FALSE, FALSE, sizeof(Window));
    if (!is_outline)
        g_array_append_vals(reading.windows, (Window[]){window_around(model, ids, label)}, 1);
    Window first = g_array_index(reading.windows, Window, 0);
    reading.label = is_outline ? 0 : label - first.begin;
    g_autoptr(GArray) part = window_ids(first, ids);
    encoder_expect(encoder, part, reading.label);
    return reading;
}

void reading_finish(Encoder *encoder, Reading *reading, bool stops_at_doubt)
{
    const Model *model = encoder->model;
    const GArray *windows = reading->windows;
    double least = 0;
    for (unsigned i = 0; i < windows->len; i++) {
        Window window = g_array_index(windows, Window, i);
        g_autoptr(GArray) part = window_ids(window, reading->all_ids);
        const float *row = encoder_recall(encoder, part, reading->label);
        double odds = windows->len > 1 ? encoder_odds(encoder, row, SAMPLING_NONE).mean : 0;
        if (i > 0 && !(odds < least))
            continue;
        least = odds;
        reading->row = row;
        reading->window = window;
        if (i + 1 < windows->len &&
            (stops_at_doubt || (odds < 0 && odds_are_sure(model, (Odds){.mean = odds})))) {
            Odds sampled = encoder_recall_odds(encoder, row);
            if (stops_at_doubt ? odds < 0 || !odds_are_sure(model, sampled) : odds_are_sure(model, sampled))
                break;
        }
    }
    reading->ids = window_ids(reading->window, reading->all_ids);
}
