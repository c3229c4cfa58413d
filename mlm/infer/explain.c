#include "mlm/infer/explain.h"

#include "mlm/infer/reading.h"

#include <math.h>

#define LEAST_SHIFT_SHARE 0.2

enum { MAX_INFLUENCES = 5 };

static void influence_clear(void *influence)
{
    g_free(((Influence *)influence)->word);
}

static int compare_shifts(const void *left, const void *right)
{
    double a = ((const Influence *)left)->shift, b = ((const Influence *)right)->shift;
    return (a < b) - (a > b);
}

GArray *model_explain(Encoder *encoder, const Program *program, const Loop *loop)
{
    const Model *model = encoder->model;
    g_auto(Reading) reading = reading_begin(encoder, program, loop);
    reading_finish(encoder, &reading, false);
    double odds = encoder_odds(encoder, reading.row, SAMPLING_NONE).mean;
    double scale = copysign(1, odds) / model->tensors[TENSOR_CALIBRATION].values[CALIBRATION_TEMPERATURE];
    GArray *influences = g_array_new(FALSE, FALSE, sizeof(Influence));
    g_array_set_clear_func(influences, influence_clear);
    for (unsigned at = 0; at < reading.ids->len; at++) {
        unsigned word = at < reading.window.header ? at : at - reading.window.header + reading.window.begin;
        const Node *node = reading.outline.nodes->pdata[word];
        int *id = &g_array_index(reading.ids, int, at), own = *id;
        if (own == WORD_MASK || (!node && (model->settings.variant == OUTLINE_VARIANT ||
                                           model->settings.variant == FOOTPRINT_VARIANT)))
            continue;
        *id = WORD_MASK;
        g_autofree float *row = encoder_run(encoder, reading.ids, reading.label);
        *id = own;
        double shift = (odds - encoder_odds(encoder, row, SAMPLING_NONE).mean) * scale;
        if (shift > 0)
            g_array_append_vals(influences,
                                &(Influence){g_strdup(reading.outline.words->pdata[word]), node, shift}, 1);
    }
    g_array_sort(influences, compare_shifts);
    unsigned count = 0;
    while (count < MIN(influences->len, MAX_INFLUENCES) &&
           g_array_index(influences, Influence, count).shift >=
               LEAST_SHIFT_SHARE * g_array_index(influences, Influence, 0).shift)
        count++;
    return g_array_set_size(influences, count);
}
