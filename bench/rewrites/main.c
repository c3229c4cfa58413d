/* Holds the rulings of `loopjury audit` on generated rewrites against compiled runs of both versions. */
#include "bench/rewrites/kernel.h"

#include <cJSON.h>
#include <dlfcn.h>
#include <glib/gstdio.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { BATCH = 25, ELEMENTS = ROW * ROW, PADDING = 4 * ROW, STORAGE = 2 * (ELEMENTS + PADDING), SEEDS = 64 };

/* More than any other order of rounding explains, as all data are positive. */
#define TOLERANCE 1e-12

typedef enum { SAME, ROUNDED, DIFFERENT } Outcome;
typedef void Compiled(int n, int m, int ld, double *a, double *b, double *c, double *x, double *y);

static const char *const statuses[] = {"equivalent", "assumed", "differs", "open"}, *const versions[] = {
                                                                                        "original",
                                                                                        "rewritten"};
static const char macros[] =
    "#define min(x, y) ((x) < (y) ? (x) : (y))\n#define max(x, y) ((x) > (y) ? (x) : (y))\n"
    "#define floord(n, d) (((n) < 0) ? -((-(n) + (d) - 1) / (d)) : (n) / (d))\n";

static double memory[2][ARRAYS][STORAGE];

static Outcome outcome_of(double a, double b)
{
    return a == b || !isfinite(a) || !isfinite(b) ? SAME
           : fabs(a - b) <= TOLERANCE * fabs(a)   ? ROUNDED
                                                  : DIFFERENT;
}

static void run_both(Compiled *const functions[2], int n, int m, int ld, unsigned seed)
{
    static double data[SEEDS][ARRAYS][STORAGE];
    /* Only data of many magnitudes take both ways of each comparison. */
    double reach = seed % 2 == 0 ? 0.5 : 5;
    for (unsigned i = 0; data[seed][ARRAYS - 1][STORAGE - 1] == 0; i++)
        data[seed][i / STORAGE][i % STORAGE] = exp2(g_random_double_range(-reach, reach));
    for (unsigned version = 0; version < 2; version++) {
        double(*own)[STORAGE] = memory[version];
        memcpy(own, data[seed], sizeof data[seed]);
        functions[version](n, m, ld, own[0] + PADDING, own[1] + PADDING, own[2] + PADDING, own[3] + PADDING,
                           own[4] + PADDING);
    }
}

static Outcome worst_outcome(Compiled *const functions[2])
{
    static const int sizes[] = {0, 1, 2, 3, 5, 8, 9, 35};
    Outcome worst = SAME;
    for (unsigned run = 0; run < G_N_ELEMENTS(sizes) * G_N_ELEMENTS(sizes) && worst < DIFFERENT; run++) {
        run_both(functions, sizes[run / G_N_ELEMENTS(sizes)], sizes[run % G_N_ELEMENTS(sizes)], ROW,
                 (run + run / G_N_ELEMENTS(sizes)) % SEEDS);
        for (unsigned i = 0; i < ARRAYS * STORAGE; i++)
            worst = MAX(worst,
                        outcome_of(memory[0][i / STORAGE][i % STORAGE], memory[1][i / STORAGE][i % STORAGE]));
    }
    return worst;
}

static int parameter(const cJSON *witness, const char *name)
{
    const cJSON *value = cJSON_GetObjectItem(cJSON_GetObjectItem(witness, "parameters"), name);
    return value ? value->valueint : 0;
}

/* The data are the oracle's own, so a choice that data make may take a few tries. */
static bool replays(Compiled *const functions[2], const cJSON *witness)
{
    const char *element = cJSON_GetStringValue(cJSON_GetObjectItem(witness, "element")), *names = "abcxy";
    const char *second = strstr(element, "][");
    gint64 offset = g_ascii_strtoll(element + 2, NULL, 10);
    offset = PADDING + (second ? offset * ROW + g_ascii_strtoll(second + 2, NULL, 10) : offset);
    size_t array = strcspn(names, (char[]){element[0], 0});
    int n = parameter(witness, "n"), m = parameter(witness, "m"), ld = parameter(witness, "ld");
    for (unsigned seed = 0;
         seed < SEEDS && array < ARRAYS && offset >= 0 && offset < STORAGE && MAX(n, m) <= ROW; seed++) {
        run_both(functions, n, m, ld, seed);
        if (outcome_of(memory[0][array][offset], memory[1][array][offset]) == DIFFERENT)
            return true;
    }
    return false;
}

typedef struct {
    const char *loopjury, *folder;
    gboolean shows_open;
    unsigned counts[G_N_ELEMENTS(statuses)], faults;
    GPtrArray *texts[2]; /* of each kernel of the batch */
} Oracle;

static char *run_program(const Oracle *oracle, const char *const *arguments)
{
    char *output = NULL;
    int status = 0;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_sync(oracle->folder, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                      NULL, &status, &error))
        g_error("%s", error->message);
    return output;
}

static void *compile(const Oracle *oracle, unsigned version)
{
    g_autofree char *name = g_strdup_printf("%s.c", versions[version]),
                    *source = g_build_filename(oracle->folder, name, NULL),
                    *library = g_strdup_printf("%s/%s.so", oracle->folder, versions[version]);
    g_autoptr(GString) text = g_string_new(macros);
    for (unsigned i = 0; i < oracle->texts[version]->len; i++)
        g_string_append(text, oracle->texts[version]->pdata[i]);
    g_file_set_contents(source, text->str, -1, NULL);
    g_free(run_program(oracle, (const char *[]){"cc", "-shared", "-fPIC", "-ffp-contract=off", "-o", library,
                                                source, NULL}));
    void *handle = dlopen(library, RTLD_NOW);
    if (!handle)
        g_error("%s", dlerror());
    (void)g_remove(library);
    return handle;
}

static void judge(Oracle *oracle, const cJSON *rewrite, void *const libraries[2])
{
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(rewrite, "function"));
    Compiled *const functions[] = {(Compiled *)dlsym(libraries[0], name),
                                   (Compiled *)dlsym(libraries[1], name)};
    if (!functions[0] || !functions[1])
        g_error("%s", cJSON_GetStringValue(cJSON_GetObjectItem(rewrite, "message")));
    unsigned status = 0, number = (unsigned)g_ascii_strtoull(name + strlen("kernel"), NULL, 10);
    while (!g_str_equal(statuses[status], cJSON_GetStringValue(cJSON_GetObjectItem(rewrite, "status"))))
        status++;
    const char *message = cJSON_GetStringValue(cJSON_GetObjectItem(rewrite, "message"));
    bool is_wrong = status < DIFFERENT
                        ? worst_outcome(functions) > (strstr(message, "reordered") ? ROUNDED : SAME)
                        : status == DIFFERENT && !replays(functions, cJSON_GetObjectItem(rewrite, "witness"));
    oracle->counts[status]++;
    oracle->faults += is_wrong;
    if (is_wrong || (status > DIFFERENT && oracle->shows_open))
        printf("%s: %s\n%s%s\n",
               is_wrong                                ? "WRONG RULING"
               : worst_outcome(functions) == DIFFERENT ? "open, and differs"
                                                       : "open",
               message, (char *)oracle->texts[0]->pdata[number], (char *)oracle->texts[1]->pdata[number]);
}

static void generate(Oracle *oracle, GRand *random, unsigned count)
{
    for (unsigned version = 0; version < 2; version++)
        g_ptr_array_set_size(oracle->texts[version], 0);
    for (unsigned number = 0; number < count; number++) {
        Kernel kernel = kernel_new(random);
        for (unsigned version = 0; version < 2; version++) {
            GString *text = g_string_new(NULL);
            append_signature(text, &kernel, number);
            g_string_append(text, "{\n");
            if (version == 0)
                append_loops(text, &kernel);
            else
                append_rewrite(text, &kernel, random);
            g_ptr_array_add(oracle->texts[version], g_string_free(g_string_append(text, "}\n"), FALSE));
        }
        g_string_chunk_free(kernel.texts);
    }
}

static void run_batch(Oracle *oracle)
{
    void *const libraries[] = {compile(oracle, 0), compile(oracle, 1)};
    g_autofree char *text =
        run_program(oracle, (const char *[]){oracle->loopjury, "audit", "--no-mlm", "--no-cache", "--format",
                                             "json", "--original", "original.c", "rewritten.c", NULL});
    cJSON *report = cJSON_Parse(text);
    const cJSON *rewrites =
        cJSON_GetObjectItem(cJSON_GetArrayItem(cJSON_GetObjectItem(report, "tools"), 0), "rewrites");
    if (cJSON_GetArraySize(rewrites) != (int)oracle->texts[0]->len)
        g_error("not each kernel in %s has a ruling", oracle->folder);
    for (const cJSON *rewrite = rewrites->child; rewrite; rewrite = rewrite->next)
        judge(oracle, rewrite, libraries);
    cJSON_Delete(report);
    for (unsigned version = 0; version < 2; version++) {
        g_autofree char *source = g_strdup_printf("%s/%s.c", oracle->folder, versions[version]);
        (void)g_remove(source);
        dlclose(libraries[version]);
    }
}

int main(int count, char **arguments)
{
    enum { USUAL_COUNT = 200, LEAST_DECIDED = 90 };
    int total = USUAL_COUNT, seed = 1;
    g_autofree char *loopjury = NULL;
    Oracle oracle = {0};
    const GOptionEntry entries[] = {
        {"rewrites", 0, 0, G_OPTION_ARG_INT, &total, "How many to judge", "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "Chooses them", "N"},
        {"loopjury", 0, 0, G_OPTION_ARG_FILENAME, &loopjury, "The program to test, by its full path", "FILE"},
        {"show-open", 0, 0, G_OPTION_ARG_NONE, &oracle.shows_open, "Print the rewrites that stay open", NULL},
        {0}};
    g_autoptr(GOptionContext) options = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_option_context_add_main_entries(options, entries, NULL);
    g_autofree char *folder = g_option_context_parse(options, &count, &arguments, &error)
                                  ? g_dir_make_tmp("rewrites-XXXXXX", &error)
                                  : NULL;
    if (!folder) {
        g_printerr("%s\n", error->message);
        return 2;
    }
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)seed);
    g_autoptr(GPtrArray) originals = g_ptr_array_new_with_free_func(g_free),
                         rewritten = g_ptr_array_new_with_free_func(g_free);
    g_random_set_seed((guint32)seed);
    oracle =
        (Oracle){loopjury ? loopjury : LOOPJURY, folder, oracle.shows_open, .texts = {originals, rewritten}};
    for (int done = 0; done < total; done += BATCH) {
        generate(&oracle, random, (unsigned)MIN(BATCH, total - done));
        run_batch(&oracle);
    }
    (void)g_rmdir(folder);
    double decided = 100 - 100.0 * oracle.counts[G_N_ELEMENTS(statuses) - 1] / MAX(total, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++)
        printf("%u %s, ", oracle.counts[i], statuses[i]);
    printf("%.1f%% decided, %u wrong\n", decided, oracle.faults);
    return oracle.faults > 0 || decided < (double)LEAST_DECIDED;
}
