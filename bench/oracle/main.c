/* An oracle for `scan` and `check`, with which it shares no code: it writes random loops and directives, asks
 * loopjury about them, and runs them. Status 1 means a false proof, a false witness or a false alarm. */
#include "bench/oracle/batch.h"

#include <glib/gstdio.h>
#include <locale.h>
#include <stdlib.h>

enum { BATCH_SAMPLES = 250, TWINS = 2, SPLIT_EVERY = 2, DEFAULT_LOOPS = 100000, MAX_JOBS = 256 };

typedef struct {
    char *loopjury;
    int seed, max_faults, jobs;
    gboolean splits_all, shows_worse, is_cxx;
} Settings;

/* The run of one subject, which the jobs share. */
typedef struct {
    const Settings *settings;
    const Subject *subject;
    int wanted;
    GMutex mutex; /* for the counts */
    int judged, faults, verdicts[VERDICT_COUNT];
    int compared, worse; /* of the split programs */
} Oracle;

/* Leaves out one statement after another, as long as the fault stays. Each round tries all at once. */
static void shrink(const Subject *subject, Batch batch, Sample *sample)
{
    for (bool has_shrunk = true; has_shrunk;) {
        Sample tries[MAX_STATEMENTS];
        batch.samples = tries;
        batch.count = 0;
        for (unsigned i = 0; i < MAX_STATEMENTS; i++) {
            Recipe recipe = sample->recipe;
            recipe.dropped |= (guint64)1 << i;
            sample_write(&tries[batch.count], subject, recipe);
            if (g_str_equal(tries[batch.count].text, sample->text))
                sample_clear(&tries[batch.count]);
            else
                batch.count++;
        }
        if (batch.count > 0)
            subject->judge(&batch);
        has_shrunk = false;
        for (unsigned i = 0; i < batch.count; i++) {
            bool is_taken = tries[i].fault && !has_shrunk;
            sample_clear(is_taken ? sample : &tries[i]);
            *sample = is_taken ? tries[i] : *sample;
            has_shrunk |= is_taken;
        }
    }
}

/* Counts the sample, and tells whether it is a fault to show. */
static bool count_sample(Oracle *oracle, const Sample *sample)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&oracle->mutex);
    oracle->verdicts[sample->verdict]++;
    return sample->fault && oracle->faults++ < oracle->settings->max_faults;
}

/* Counts a split sample, and tells whether its verdict is worse than in one file. A name that is defined
 * twice must make it so. */
static bool compare_sample(Oracle *oracle, const Sample *sample)
{
    if (has_word(sample->text, "disputed"))
        return false;
    bool is_worse = sample->verdict == UNDECIDED
                        ? sample->unsplit != UNDECIDED
                        : sample->verdict == CONDITIONAL && sample->unsplit == PROVED;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&oracle->mutex);
    oracle->compared++;
    oracle->worse += is_worse;
    return is_worse;
}

static void show_sample(const Oracle *oracle, const Batch *batch, const Sample *sample, unsigned number,
                        const char *what)
{
    g_autoptr(GString) text = plain_text(batch, sample, 0);
    g_print("%s %u%s: %s\n%s: %s\n%s\n", oracle->subject->noun, number, batch->is_split ? ", split" : "",
            what, oracle->subject->verdicts[sample->verdict], sample->statement, text->str);
}

static void run_batch(Oracle *oracle, Batch *batch, unsigned first)
{
    const Subject *subject = oracle->subject;
    batch->layout = first / BATCH_SAMPLES + (unsigned)oracle->settings->seed;
    batch->is_cxx = oracle->settings->is_cxx;
    batch->is_split = oracle->settings->splits_all || first / BATCH_SAMPLES % SPLIT_EVERY == SPLIT_EVERY - 1;
    for (unsigned i = 0; i < batch->count; i++) {
        guint32 number = first + i;
        sample_write(&batch->samples[i], subject,
                     (Recipe){(guint32)oracle->settings->seed * 1000003U + number / TWINS,
                              number % TWINS ? number * 2654435761U >> 8 | 1U << 24 : 0, 0});
    }
    subject->judge(batch);
    for (unsigned i = 0; i < batch->count; i++) {
        Sample *sample = &batch->samples[i];
        if (batch->is_split && compare_sample(oracle, sample) && oracle->settings->shows_worse)
            show_sample(oracle, batch, sample, first + i, "its verdict is better in one file");
        if (count_sample(oracle, sample)) {
            shrink(subject, *batch, sample);
            show_sample(oracle, batch, sample, first + i, sample->fault);
        }
        sample_clear(sample);
    }
}

/* How many samples the next batch has. */
static unsigned take_samples(Oracle *oracle, unsigned *first)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&oracle->mutex);
    int count = oracle->faults < oracle->settings->max_faults
                    ? MIN(BATCH_SAMPLES, oracle->wanted - oracle->judged)
                    : 0;
    *first = (unsigned)oracle->judged;
    oracle->judged += count;
    return (unsigned)count;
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

static void *run_job(void *data)
{
    Oracle *oracle = data;
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("loopjury-oracle-XXXXXX", &error);
    if (!folder) {
        g_printerr("oracle: %s\n", error->message);
        exit(2);
    }
    Sample samples[BATCH_SAMPLES];
    Batch batch = {.samples = samples, .loopjury = oracle->settings->loopjury, .folder = folder};
    for (unsigned first = 0; (batch.count = take_samples(oracle, &first)) > 0;)
        run_batch(oracle, &batch, first);
    remove_folder(folder);
    return NULL;
}

/* Returns the number of faults. */
static int run_subject(const Settings *settings, const Subject *subject, int wanted)
{
    static const Verdict order[] = {PROVED, CONDITIONAL, REFUTED, UNDECIDED};
    if (wanted == 0)
        return 0;
    Oracle oracle = {.settings = settings, .subject = subject, .wanted = wanted};
    GThread *jobs[MAX_JOBS];
    g_mutex_init(&oracle.mutex);
    for (int i = 1; i < settings->jobs; i++)
        jobs[i] = g_thread_new(NULL, run_job, &oracle);
    run_job(&oracle);
    for (int i = 1; i < settings->jobs; i++)
        g_thread_join(jobs[i]);
    g_mutex_clear(&oracle.mutex);
    g_print("%d %ss:", oracle.judged, subject->noun);
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        g_print(" %d %s (%.1f%%),", oracle.verdicts[order[i]], subject->verdicts[order[i]],
                100.0 * oracle.verdicts[order[i]] / oracle.judged);
    g_print(" %.1f%% decided, %d faults\n", 100 - 100.0 * oracle.verdicts[UNDECIDED] / oracle.judged,
            oracle.faults);
    if (oracle.compared > 0)
        g_print("  of %d that were split over files, %.1f%% have as good a verdict as in one file\n",
                oracle.compared, 100 - 100.0 * oracle.worse / oracle.compared);
    return oracle.faults;
}

int main(int count, char **arguments)
{
    (void)setlocale(LC_CTYPE, "");
    g_autofree char *binary = NULL;
    Settings settings = {.seed = 1, .max_faults = 10, .jobs = 1};
    int loops = 0, directives = 0;
    gboolean confirms = FALSE;
    const GOptionEntry entries[] = {
        {"loops", 0, 0, G_OPTION_ARG_INT, &loops, "How many loops to try (100000, if no directives)", "N"},
        {"directives", 0, 0, G_OPTION_ARG_INT, &directives, "How many directives to try (0)", "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT, &settings.seed, "Which ones to try (1)", "N"},
        {"confirm", 0, 0, G_OPTION_ARG_NONE, &confirms, "Have isl confirm each no of the solver's shortcut",
         NULL},
        {"split-all", 0, 0, G_OPTION_ARG_NONE, &settings.splits_all,
         "Split all programs over files, and not only half of them", NULL},
        {"cxx", 0, 0, G_OPTION_ARG_NONE, &settings.is_cxx, "Give loopjury the programs as C++", NULL},
        {"show-worse", 0, 0, G_OPTION_ARG_NONE, &settings.shows_worse,
         "Print those whose verdict is worse than in one file", NULL},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &settings.jobs, "How many batches to run at a time (1)", "N"},
        {"max-faults", 0, 0, G_OPTION_ARG_INT, &settings.max_faults, "Stop after this many faults (10)", "N"},
        {"loopjury", 0, 0, G_OPTION_ARG_FILENAME, &binary, "The program to test (the one built with this)",
         "FILE"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_option_context_set_summary(
        context, "Hold loopjury's verdicts on random loops and directives against their execution.");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &count, &arguments, &error) || count > 1 || loops < 0 ||
        directives < 0 || settings.max_faults < 1 || settings.jobs < 1 || settings.jobs > MAX_JOBS) {
        g_printerr("oracle: %s\n", error ? error->message : "wrong usage; see --help");
        return 2;
    }
    g_autofree char *loopjury = g_canonicalize_filename(binary ? binary : LOOPJURY, NULL);
    settings.loopjury = loopjury;
    g_setenv("OMP_WAIT_POLICY", "passive", TRUE);
    /* With work stealing, libomp 19 loses the last values of a dynamic loop in one run of ten. */
    g_setenv("KMP_FORCE_MONOTONIC_DYNAMIC_SCHEDULE", "1", TRUE);
    if (confirms)
        g_setenv("LOOPJURY_CONFIRM", "1", TRUE);
    int faults = run_subject(&settings, &loop_subject, loops > 0 || directives > 0 ? loops : DEFAULT_LOOPS);
    faults += run_subject(&settings, &directive_subject, directives);
    return faults > 0;
}
