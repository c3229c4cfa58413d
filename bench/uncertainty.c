/* What the model's uncertainty is worth on a corpus, and what skipping saves against dense sampling. */
#include "bench/loops.h"
#include "fusion/io/table_writer.h"
#include "fusion/report/statistics.h"
#include "mlm/infer/encode.h"

#include <locale.h>
#include <math.h>
#include <time.h>

static GArray *sample_all(const Model *model, const GPtrArray *rows, Sampling sampling, double *seconds)
{
    GArray *results = g_array_sized_new(FALSE, FALSE, sizeof(Odds), rows->len);
    clock_t start = clock();
    for (unsigned i = 0; i < rows->len; i++)
        g_array_append_vals(results, (Odds[]){sample_odds(model, rows->pdata[i], sampling)}, 1);
    *seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    return results;
}

static void compare_sampling(GString *out, const Model *model, const GPtrArray *rows)
{
    double seconds[2] = {0}, counts[2] = {0}, same_votes = 0, same_confidence = 0, loops = rows->len;
    g_autoptr(GArray) dense = sample_all(model, rows, SAMPLING_DENSE, &seconds[0]),
                      skipping = sample_all(model, rows, SAMPLING_SKIPPING, &seconds[1]);
    for (unsigned i = 0; i < rows->len; i++) {
        Odds full = g_array_index(dense, Odds, i), quick = g_array_index(skipping, Odds, i);
        counts[0] += (double)full.multiplications;
        counts[1] += (double)quick.multiplications;
        same_votes += (full.mean > 0) == (quick.mean > 0);
        same_confidence += odds_are_sure(model, full) == odds_are_sure(model, quick);
    }
    g_autoptr(Table) table =
        table_new((const char *[]){"sampling", "multiplications a loop", "microseconds a loop", NULL});
    for (int i = 0; i < 2; i++) {
        table_add_row(table);
        table_add(table, "%s", i == 0 ? "dense" : "skipping");
        table_add(table, "%.0f", counts[i] / loops);
        table_add(table, "%.0f", 1e6 * seconds[i] / loops);
    }
    append_markdown_table(out, table);
    g_string_append_printf(out,
                           "\nAt %d samples, skipping needs %.1f times fewer multiplications. It gives the "
                           "same vote on %.2f%% of the loops,\nand the same confidence on %.2f%%.\n",
                           BAYES_SAMPLES, counts[0] / counts[1], 100 * same_votes / loops,
                           100 * same_confidence / loops);
}

static void show_coverage(GString *out, GArray *guesses)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Table) table =
        table_new((const char *[]){"coverage", "uncertainty", "precision", "accuracy", NULL});
    const Curves *curves = curves_of(arena, guesses);
    for (unsigned i = 0; i < curves->coverage->len; i++) {
        const CoveragePoint *point = curves->coverage->pdata[i];
        const double figures[] = {point->coverage, point->uncertainty, point->precision, point->accuracy};
        table_add_row(table);
        for (size_t j = 0; j < G_N_ELEMENTS(figures); j++)
            if (isnan(figures[j]))
                table_add(table, "none");
            else
                table_add(table, "%.3f", figures[j]);
    }
    append_markdown_table(out, table);
    g_string_append_printf(out, "\n%u loops; calibration error %.4f.\n\n", guesses->len,
                           curves->calibration_error);
}

static char *measure(const Model *model, const GArray *samples)
{
    g_autoptr(Encoder) encoder = encoder_new(model, NULL);
    g_autoptr(GArray) guesses = g_array_new(FALSE, FALSE, sizeof(Guess));
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < samples->len; i++) {
        const Sample *sample = &g_array_index(samples, Sample, i);
        g_autoptr(GArray) ids = sample_as_voted(sample);
        g_ptr_array_add(rows, encoder_run(encoder, ids, 0));
        Odds odds = sample_odds(model, rows->pdata[rows->len - 1], SAMPLING_SKIPPING);
        Guess guess = {odds_probability(model, odds), odds_uncertainty(model, odds), odds.mean > 0,
                       g_array_index(sample->ids, int, 0) == WORD_PARALLEL};
        g_array_append_val(guesses, guess);
    }
    GString *out = g_string_new(NULL);
    show_coverage(out, guesses);
    compare_sampling(out, model, rows);
    return g_string_free(out, FALSE);
}

int main(int count, char **arguments)
{
    (void)setlocale(LC_CTYPE, "");
    g_autofree char *path = NULL;
    const GOptionEntry entries[] = {
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &path, "Use this model, not the shipped one", "FILE"}, {0}};
    g_autoptr(GOptionContext) context = g_option_context_new("CORPUS...");
    g_autoptr(GError) error = NULL;
    g_option_context_set_summary(
        context, "Measure the model's uncertainty on the distinct loops of corpora that fit one window.");
    g_option_context_add_main_entries(context, entries, NULL);
    bool is_parsed = g_option_context_parse(context, &count, &arguments, &error) && count > 1;
    g_autoptr(Model) model = is_parsed ? model_named(path, &error) : NULL;
    g_autoptr(GArray) samples = model ? read_loops(model, (const char *const *)arguments + 1, &error) : NULL;
    if (!samples || model->settings.features == 0) {
        g_printerr("uncertainty: %s\n",
                   error ? error->message : "it needs corpora and a Bayesian model; see --help");
        return 2;
    }
    g_autofree char *text = measure(model, samples);
    g_print("%s", text);
    return 0;
}
