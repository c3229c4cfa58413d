/* An oracle for the prover, with which it shares no code: it writes random loops, asks loopjury about them,
 * and runs them. Status 1 means a false proof or a false witness. */
#include "bench/oracle/batch.h"

#include <glib/gstdio.h>
#include <locale.h>

enum { BATCH_LOOPS = 200, TWINS = 2 };

typedef struct {
    char *loopjury, *folder;
    int loops, seed, max_faults, faults, judged;
    GHashTable *verdicts; /* text -> count */
} Oracle;

/* Leaves out one statement after another, as long as the fault stays. Each round tries all at once. */
static void shrink(const Oracle *oracle, Sample *sample)
{
    for (bool has_shrunk = true; has_shrunk;) {
        Sample tries[MAX_STATEMENTS] = {0};
        unsigned count = 0;
        g_autofree char *text = plain_text(sample->recipe, 0);
        for (unsigned i = 0; i < MAX_STATEMENTS; i++) {
            Recipe recipe = sample->recipe;
            recipe.dropped |= (guint64)1 << i;
            g_autofree char *shorter = plain_text(recipe, 0);
            if (!g_str_equal(shorter, text))
                tries[count++].recipe = recipe;
        }
        if (count > 0)
            batch_run(tries, count, oracle->loopjury, oracle->folder);
        has_shrunk = false;
        for (unsigned i = 0; i < count; i++) {
            bool is_taken = tries[i].fault && !has_shrunk;
            sample_clear(is_taken ? sample : &tries[i]);
            *sample = is_taken ? tries[i] : *sample;
            has_shrunk |= is_taken;
        }
    }
}

static void run_batch(Oracle *oracle, unsigned count)
{
    Sample samples[BATCH_LOOPS] = {0};
    for (unsigned i = 0; i < count; i++) {
        guint32 number = (guint32)oracle->judged + i;
        samples[i].recipe = (Recipe){(guint32)oracle->seed * 1000003U + number / TWINS,
                                     number % TWINS ? number * 2654435761U >> 8 | 1U << 24 : 0, 0};
    }
    batch_run(samples, count, oracle->loopjury, oracle->folder);
    for (unsigned i = 0; i < count; i++) {
        Sample *sample = &samples[i];
        int seen = GPOINTER_TO_INT(g_hash_table_lookup(oracle->verdicts, sample->verdict));
        g_hash_table_insert(oracle->verdicts, g_strdup(sample->verdict), GINT_TO_POINTER(seen + 1));
        if (sample->fault && oracle->faults++ < oracle->max_faults) {
            shrink(oracle, sample);
            g_autofree char *text = plain_text(sample->recipe, 0);
            g_print("loop %u: %s\n%s: %s\n%s\n", (unsigned)oracle->judged + i, sample->fault, sample->verdict,
                    sample->statement, text);
        }
        sample_clear(sample);
    }
    oracle->judged += (int)count;
}

static void print_shares(const Oracle *oracle)
{
    static const char *const verdicts[] = {"parallel", "conditional", "sequential", "unknown"};
    g_print("%d loops:", oracle->judged);
    for (size_t i = 0; i < G_N_ELEMENTS(verdicts); i++)
        g_print(" %.1f%% %s,",
                100.0 * GPOINTER_TO_INT(g_hash_table_lookup(oracle->verdicts, verdicts[i])) / oracle->judged,
                verdicts[i]);
    g_print(" %.1f%% decided, %d faults\n",
            100 - 100.0 * GPOINTER_TO_INT(g_hash_table_lookup(oracle->verdicts, "unknown")) / oracle->judged,
            oracle->faults);
}

static void remove_folder(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        (void)g_remove(file);
    }
    (void)g_remove(path);
}

int main(int count, char **arguments)
{
    (void)setlocale(LC_CTYPE, "");
    g_autoptr(GHashTable) verdicts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *binary = NULL;
    Oracle oracle = {.loops = 100000, .seed = 1, .max_faults = 10, .verdicts = verdicts};
    const GOptionEntry entries[] = {
        {"loops", 0, 0, G_OPTION_ARG_INT, &oracle.loops, "How many loops to try (100000)", "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT, &oracle.seed, "Which loops to try (1)", "N"},
        {"max-faults", 0, 0, G_OPTION_ARG_INT, &oracle.max_faults, "Stop after this many faults (10)", "N"},
        {"loopjury", 0, 0, G_OPTION_ARG_FILENAME, &binary, "The program to test (the one built with this)",
         "FILE"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_option_context_set_summary(context,
                                 "Hold the prover's verdicts on random loops against their execution.");
    g_option_context_add_main_entries(context, entries, NULL);
    bool is_usable = g_option_context_parse(context, &count, &arguments, &error) && count == 1 &&
                     oracle.loops > 0 && oracle.max_faults > 0;
    g_autofree char *folder = is_usable ? g_dir_make_tmp("loopjury-oracle-XXXXXX", &error) : NULL;
    if (!folder) {
        g_printerr("oracle: %s\n", error ? error->message : "wrong usage; see --help");
        return 2;
    }
    g_autofree char *loopjury = g_canonicalize_filename(binary ? binary : LOOPJURY, NULL);
    oracle.loopjury = loopjury;
    oracle.folder = folder;
    while (oracle.judged < oracle.loops && oracle.faults < oracle.max_faults)
        run_batch(&oracle, (unsigned)MIN(BATCH_LOOPS, oracle.loops - oracle.judged));
    print_shares(&oracle);
    remove_folder(folder);
    return oracle.faults > 0;
}
