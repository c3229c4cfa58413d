/* Holds the findings of `loopjury check` on generated programs against their runs: those with tasks against
 * the exact order of a run, and those with mappings against a device with memory of its own. */
#include "bench/tasks/grammar.h"

#include <cJSON.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>

enum { BATCH = 100 };

typedef enum { PROVED, OPEN, REFUTED, ANSWERS } Answer;

typedef struct {
    const char *loopjury, *folder;
    gboolean shows_open;
    bool has_device;
    GPtrArray *texts;            /* of the batch's programs */
    unsigned counts[2][ANSWERS]; /* by whether the run shows a fault */
} Oracle;

static char *output_of(const Oracle *oracle, const char *command, int worst_status)
{
    char *output = NULL;
    int status = 0;
    g_autofree char *errors = NULL;
    g_auto(GStrv) arguments = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_shell_parse_argv(command, NULL, &arguments, &error) ||
        !g_spawn_sync(oracle->folder, arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &errors,
                      &status, &error))
        g_error("%s", error->message);
    if (!g_spawn_check_wait_status(status, &error) &&
        (error->domain != G_SPAWN_EXIT_ERROR || error->code > worst_status))
        g_error("%s failed in %s: %s", command, oracle->folder, errors);
    return output;
}

static void write_file(const Oracle *oracle, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(oracle->folder, name, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, &error))
        g_error("%s", error->message);
}

/* Every other program is the twin of the one before it. Returns the files' names. */
static char *write_batch(const Oracle *oracle, guint32 seed, unsigned first, unsigned count)
{
    g_autoptr(GString) all = g_string_new(NULL), table = g_string_new(NULL);
    GString *names = g_string_new(NULL);
    g_ptr_array_set_size(oracle->texts, 0);
    for (unsigned i = 0; i < count; i++) {
        Recipe recipe = {.seed = seed * 1000003 + (first + i) / 2, .twin = i % 2 ? (first + i) * 7919 : 0};
        g_autofree char *prefix = g_strdup_printf("p%u_", i), *name = g_strdup_printf("%u.c", i);
        char *text = expand_program(oracle->has_device ? &device_grammar : &task_grammar, recipe);
        g_autoptr(GString) own = g_string_new(text);
        g_string_replace(own, "@", prefix, 0);
        write_file(oracle, name, own->str);
        g_ptr_array_add(oracle->texts, text);
        g_string_append_printf(all, "#define main %smain\n#include \"%s\"\n#undef main\n", prefix, name);
        g_string_append_printf(table, "%smain, ", prefix);
        g_string_append_printf(names, " %s", name);
    }
    g_string_append_printf(all, "int (*const programs[])(int, char **) = {%s0};\nconst int max_size = %d;\n",
                           table->str, MAX_SIZE);
    write_file(oracle, "batch.c", all->str);
    return g_string_free(names, FALSE);
}

/* A line for each program. */
static GStrv results_of(const Oracle *oracle, const char *compile, const char *link)
{
    g_free(output_of(oracle, compile, 0));
    if (link)
        g_free(output_of(oracle, link, 0));
    g_autofree char *output = output_of(
        oracle,
        "env MALLOC_PERTURB_=90 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 "
        "LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=0 OMP_TARGET_OFFLOAD=mandatory KMP_BLOCKTIME=0 ./batch",
        0);
    return g_strsplit(output, "\n", -1);
}

static void find_faults(const Oracle *oracle, bool *is_faulty)
{
    g_auto(GStrv) results =
        oracle->has_device ? results_of(oracle,
                                        "'" ORACLE_CLANG "' -w -fopenmp -fopenmp-targets=" OFFLOAD_TARGET
                                        " -Wl,-rpath,'" OFFLOAD_LIBRARIES "' batch.c '" DRIVER "' -o batch",
                                        NULL)
                           : results_of(oracle, "gcc -w -O0 -fopenmp -fsanitize=thread -c batch.c",
                                        "gcc batch.o '" DRIVER "' '" TASK_RUNTIME "' -o batch");
    g_auto(GStrv) right =
        oracle->has_device ? results_of(oracle, "gcc -w batch.c '" DRIVER "' -o batch", NULL) : NULL;
    for (unsigned i = 0; i < oracle->texts->len; i++)
        is_faulty[i] = right ? !g_str_equal(right[i], results[i]) : strstr(results[i], "fault") != NULL;
}

/* The assumptions that these programs can get are about the order of updates, which is no race. */
static Answer answer_of(const cJSON *file, GString *messages)
{
    Answer answer = PROVED;
    const cJSON *finding = NULL;
    cJSON_ArrayForEach(finding, cJSON_GetObjectItem(file, "findings"))
    {
        bool is_error = g_str_equal(cJSON_GetStringValue(cJSON_GetObjectItem(finding, "level")), "error");
        bool is_condition =
            g_str_equal(cJSON_GetStringValue(cJSON_GetObjectItem(finding, "rule")), "conditional-directive");
        answer = MAX(answer, is_error ? REFUTED : is_condition ? PROVED : OPEN);
        g_string_append_printf(messages, "/* line %d: %s */\n",
                               cJSON_GetObjectItem(finding, "line")->valueint,
                               cJSON_GetStringValue(cJSON_GetObjectItem(finding, "message")));
    }
    return answer;
}

static void judge_batch(Oracle *oracle, const char *names)
{
    bool is_faulty[BATCH] = {0};
    find_faults(oracle, is_faulty);
    g_autofree char *program = g_shell_quote(oracle->loopjury),
                    *command =
                        g_strdup_printf("%s check --no-mlm --no-cache --format json -j 1 %s", program, names);
    g_autofree char *output = output_of(oracle, command, 1);
    cJSON *report = cJSON_Parse(output);
    const cJSON *file = NULL;
    cJSON_ArrayForEach(file, cJSON_GetObjectItem(report, "files"))
    {
        guint64 number = g_ascii_strtoull(cJSON_GetStringValue(cJSON_GetObjectItem(file, "path")), NULL, 10);
        g_autoptr(GString) messages = g_string_new(NULL);
        Answer answer = answer_of(file, messages);
        bool is_wrong = answer == (is_faulty[number] ? PROVED : REFUTED);
        oracle->counts[is_faulty[number]][answer]++;
        if (is_wrong || (answer == OPEN && oracle->shows_open))
            printf("== %s\n%s%s",
                   !is_wrong          ? (is_faulty[number] ? "open, faulty" : "open, right")
                   : answer == PROVED ? "FALSE PROOF"
                                      : "FALSE ALARM",
                   (char *)oracle->texts->pdata[number], messages->str);
    }
    cJSON_Delete(report);
}

static bool run_oracle(Oracle oracle, unsigned count, guint32 seed)
{
    for (unsigned first = 0; first < count; first += BATCH) {
        g_autofree char *names = write_batch(&oracle, seed, first, MIN(BATCH, count - first));
        judge_batch(&oracle, names);
    }
    const unsigned *right = oracle.counts[false], *faulty = oracle.counts[true];
    if (count > 0)
        printf(
            "%u programs with %s: %u proved, %u open, %u false alarms; %u caught, %u open, %u false proofs\n",
            count, oracle.has_device ? "mappings" : "tasks", right[PROVED], right[OPEN], right[REFUTED],
            faulty[REFUTED], faulty[OPEN], faulty[PROVED]);
    return right[PROVED] + right[OPEN] + faulty[REFUTED] + faulty[OPEN] == count;
}

static void remove_folder(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_remove(path);
    }
    g_rmdir(folder);
}

int main(int argc, char **argv)
{
    int tasks = 0, mappings = 0, seed = 1;
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    Oracle oracle = {.loopjury = g_getenv("LOOPJURY") ? g_getenv("LOOPJURY") : LOOPJURY, .texts = texts};
    GOptionEntry entries[] = {
        {"tasks", 0, 0, G_OPTION_ARG_INT, &tasks, "How many programs with tasks", "N"},
        {"mappings", 0, 0, G_OPTION_ARG_INT, &mappings, "How many programs with mappings", "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "Which programs", "N"},
        {"show-open", 0, 0, G_OPTION_ARG_NONE, &oracle.shows_open, "Print what is undecided", NULL},
        G_OPTION_ENTRY_NULL};
    g_autoptr(GOptionContext) options = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_option_context_add_main_entries(options, entries, NULL);
    bool is_parsed = g_option_context_parse(options, &argc, &argv, &error) && MIN(tasks, mappings) >= 0 &&
                     MAX(tasks, mappings) > 0;
    g_autofree char *folder = is_parsed ? g_dir_make_tmp("task-oracle-XXXXXX", &error) : NULL;
    if (!folder) {
        g_printerr("task-oracle: %s\n",
                   error ? error->message : "give --tasks or --mappings a positive number");
        return 2;
    }
    oracle.folder = folder;
    bool holds = run_oracle(oracle, (unsigned)tasks, (guint32)seed);
    oracle.has_device = true;
    holds &= run_oracle(oracle, (unsigned)mappings, (guint32)seed);
    remove_folder(folder);
    return !holds;
}
