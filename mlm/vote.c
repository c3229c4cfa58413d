#include "mlm/vote.h"

#include "mlm/normalise.h"

#include <math.h>

Vote model_vote(const Model *model, const Program *program, const Loop *loop)
{
    g_autoptr(GPtrArray) words =
        normalise(program, loop->first_token, loop->end_token, model->settings.variant, NULL, NULL);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(int));
    for (unsigned i = 0; i < words->len; i++)
        g_array_append_vals(ids, &(int){model_word_id(model, words->pdata[i])}, 1);
    g_autoptr(GPtrArray) windows = model_windows(model, ids);
    double odds = 0;
    for (unsigned i = 0; i < windows->len; i++) {
        const GArray *window = windows->pdata[i];
        odds += model_log_odds(model, &g_array_index(window, int, 0), window->len) / (double)windows->len;
    }
    return (Vote){odds > 0, 1 / (1 + exp(-odds)), windows->len};
}
