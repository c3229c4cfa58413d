#include "mlm/infer/vote.h"

#include "mlm/infer/window.h"
#include "mlm/tokens/outline.h"

#include <math.h>

#define LEAST_SHIFT_SHARE 0.2

enum { MAX_INFLUENCES = 5 };

/* One dependence is enough, so a loop is judged by the first window in which it is surely sequential, or else
 * by that in which it looks least parallel. */
typedef struct {
    Outline outline;
    Window window;
    unsigned window_count;
    GArray *ids; /* of that window */
    unsigned label;
    const float *row;
} Reading;

static void reading_clear(Reading *reading)
{
    outline_clear(&reading->outline);
    g_array_unref(reading->ids);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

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

GHashTable *model_memory_new(void)
{
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
}

static const float *encoded(const Model *model, GArray *ids, unsigned label, GHashTable *memory)
{
    g_array_append_val(ids, label);
    g_autoptr(GBytes) key = g_bytes_new(ids->data, ids->len * sizeof(int));
    g_array_set_size(ids, ids->len - 1);
    if (!g_hash_table_contains(memory, key))
        g_hash_table_insert(memory, g_bytes_ref(key), model_encode(model, ids, label));
    return g_hash_table_lookup(memory, key);
}

static bool is_sure(const Model *model, Odds odds)
{
    return odds_uncertainty(model, odds) <= model->tensors[TENSOR_CALIBRATION].values[CALIBRATION_LIMIT];
}

static Reading read_loop(const Model *model, const Program *program, const Loop *loop, GHashTable *memory,
                         bool stops_at_doubt)
{
    bool is_outline = model->settings.variant == OUTLINE_VARIANT;
    unsigned label = 0;
    Reading reading = {.outline = is_outline ? outline_loop(program, loop, NULL, NULL)
                                             : program_words(model, program, loop, &label)};
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(int));
    for (unsigned i = 0; i < reading.outline.words->len; i++)
        g_array_append_vals(ids, &(int){model_word_id(model, reading.outline.words->pdata[i])}, 1);
    g_autoptr(GArray) windows = is_outline ? parts_of(model, ids) : g_array_new(FALSE, FALSE, sizeof(Window));
    if (!is_outline)
        g_array_append_vals(windows, (Window[]){window_around(model, ids, label)}, 1);
    double least = 0;
    for (unsigned i = 0; i < windows->len; i++) {
        Window window = g_array_index(windows, Window, i);
        g_autoptr(GArray) part = window_ids(window, ids);
        reading.label = is_outline ? 0 : label - window.begin;
        const float *row = encoded(model, part, reading.label, memory);
        double odds = windows->len > 1 ? sample_odds(model, row, SAMPLING_NONE).mean : 0;
        if (i > 0 && !(odds < least))
            continue;
        least = odds;
        reading.row = row;
        reading.window = window;
        if (i + 1 < windows->len && (stops_at_doubt || (odds < 0 && is_sure(model, (Odds){.mean = odds})))) {
            Odds sampled = sample_odds(model, row, SAMPLING_SKIPPING);
            if (stops_at_doubt ? odds < 0 || !is_sure(model, sampled) : is_sure(model, sampled))
                break;
        }
    }
    reading.ids = window_ids(reading.window, ids);
    reading.window_count = windows->len;
    return reading;
}

/* The published rule, for a model without Bayesian layers. */
static bool is_likeliest(const Model *model, const float *row, unsigned word)
{
    float logit = model_logit(model, row, word);
    for (unsigned other = 0; other < model->vocabulary->len; other++)
        if (other != word && model_logit(model, row, other) >= logit)
            return false;
    return true;
}

static Vote vote_on(const Model *model, const Program *program, const Loop *loop, GHashTable *memory,
                    bool stops_at_doubt)
{
    g_auto(Reading) reading = read_loop(model, program, loop, memory, stops_at_doubt);
    Odds odds = sample_odds(model, reading.row, SAMPLING_SKIPPING);
    bool is_parallel =
        model->settings.features > 0 ? odds.mean > 0 : is_likeliest(model, reading.row, WORD_PARALLEL);
    return (Vote){is_parallel, is_sure(model, odds) && is_parallel == (odds.mean > 0),
                  odds_probability(model, odds), odds_uncertainty(model, odds), reading.window_count};
}

Vote model_vote(const Model *model, const Program *program, const Loop *loop, GHashTable *memory)
{
    return vote_on(model, program, loop, memory, false);
}

bool model_vouches(const Model *model, const Program *program, const Loop *loop, GHashTable *memory)
{
    Vote vote = vote_on(model, program, loop, memory, true);
    return vote.is_parallel && vote.is_confident;
}

static void influence_clear(void *influence)
{
    g_free(((Influence *)influence)->word);
}

static int compare_shifts(const void *left, const void *right)
{
    double a = ((const Influence *)left)->shift, b = ((const Influence *)right)->shift;
    return (a < b) - (a > b);
}

GArray *model_explain(const Model *model, const Program *program, const Loop *loop, GHashTable *memory)
{
    g_auto(Reading) reading = read_loop(model, program, loop, memory, false);
    double odds = sample_odds(model, reading.row, SAMPLING_NONE).mean;
    double scale = copysign(1, odds) / model->tensors[TENSOR_CALIBRATION].values[CALIBRATION_TEMPERATURE];
    GArray *influences = g_array_new(FALSE, FALSE, sizeof(Influence));
    g_array_set_clear_func(influences, influence_clear);
    for (unsigned at = 0; at < reading.ids->len; at++) {
        unsigned word = at < reading.window.header ? at : at - reading.window.header + reading.window.begin;
        const Node *node = reading.outline.nodes->pdata[word];
        int *id = &g_array_index(reading.ids, int, at), own = *id;
        if (own == WORD_MASK || (!node && model->settings.variant == OUTLINE_VARIANT))
            continue;
        *id = WORD_MASK;
        g_autofree float *row = model_encode(model, reading.ids, reading.label);
        *id = own;
        double shift = (odds - sample_odds(model, row, SAMPLING_NONE).mean) * scale;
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
