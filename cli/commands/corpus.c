/* loopjury corpus */
#include "mlm/tokens/corpus.h"
#include "cli/commands/commands.h"
#include "cli/driver/project_run.h"
#include "cli/driver/workers.h"
#include "cli/support/inputs.h"
#include "cli/support/observed.h"
#include "cli/support/output.h"
#include "fusion/eval/corpus_labels.h"
#include "fusion/report/codec.h"
#include "fusion/scan/compile.h"
#include "mlm/tokens/normalise.h"

#include <string.h>

#define VARIANT_PLACE "{variant}"

typedef struct {
    const loopjury_scanner *scanner;
    const Archive *archive; /* or NULL */
    Labelling labelling;
} Request;

typedef struct {
    FileReport file;
    LabelledProgram program;
} Labelled;

typedef struct {
    FileReport file;
    GPtrArray *keys; /* text */
} LoopKeys;

// clang-format off
static const Schema labelled_schema = STRUCT_OF(Labelled,
    INLINE(Labelled, file, &file_schema),
    MEMBER("lines", Labelled, program.lines, &text_list_schema),
    MEMBER("labellers", Labelled, program.labellers, &bytes_list_schema),
    MEMBER("found", Labelled, program.found, &count_schema),
    MEMBER("excluded", Labelled, program.excluded, &count_schema));

static const Schema keys_schema = STRUCT_OF(LoopKeys,
    INLINE(LoopKeys, file, &file_schema),
    MEMBER("keys", LoopKeys, keys, &text_list_schema));
// clang-format on

static void *label_source(Arena *arena, const Source *source, const void *data)
{
    const Request *request = data;
    Labelled *result = schema_new(arena, &labelled_schema);
    g_autoptr(LinkPlan) plan = request->archive ? link_plan_new(request->archive, source) : NULL;
    g_autoptr(Program) program =
        linked_program(arena, request->scanner, source, request->archive, plan, &result->file);
    if (program) {
        apply_settings(program, &request->scanner->config);
        result->program = label_program(arena, program, source, &request->labelling);
    }
    return result;
}

static void *list_keys(Arena *arena, const Source *source, const void *flags)
{
    LoopKeys *result = schema_new(arena, &keys_schema);
    g_autoptr(Program) program = parse_source(arena, source, flags, &result->file);
    if (program)
        add_loop_keys(arena, result->keys, program);
    return result;
}

/* Loops that a compile error hides cannot be left out, so such files are named. NULL if one cannot be read.
 */
static GHashTable *read_exclusions(char **paths, const Arguments *arguments)
{
    g_autoptr(GPtrArray) sources = find_sources((const char *const *)paths, false);
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *files =
        run_workers(arena, sources, arguments, &(Job){list_keys, arguments->flags, &keys_schema});
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    tell_errors(files);
    for (unsigned i = 0; i < files->len; i++) {
        const LoopKeys *result = files->pdata[i];
        if (result->file.status == FILE_FAILED)
            return NULL;
        for (unsigned j = 0; j < result->keys->len; j++)
            g_hash_table_add(keys, g_strdup(result->keys->pdata[j]));
    }
    return g_steal_pointer(&keys);
}

/* The first sources of each folder. They still belong to `sources`. */
static GPtrArray *first_of_each_folder(const GPtrArray *sources, unsigned limit)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *chosen = g_ptr_array_new();
    for (unsigned i = 0; i < sources->len; i++) {
        char *folder = g_path_get_dirname(((const Source *)sources->pdata[i])->path);
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, folder)) + 1;
        g_hash_table_insert(counts, folder, GUINT_TO_POINTER(count));
        if (count <= limit)
            g_ptr_array_add(chosen, sources->pdata[i]);
    }
    return chosen;
}

/* As in "7 by prover, 2 by directive", in the order in which they first come. */
static char *count_labellers(const GPtrArray *files)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < files->len; i++) {
        const GPtrArray *labellers = ((const Labelled *)files->pdata[i])->program.labellers;
        for (unsigned j = 0; j < labellers->len; j++) {
            char *name = labellers->pdata[j];
            unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) + 1;
            if (g_hash_table_insert(counts, name, GUINT_TO_POINTER(count)))
                g_ptr_array_add(names, name);
        }
    }
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < names->len; i++)
        g_string_append_printf(text, "%s%u by %s", i > 0 ? ", " : "",
                               GPOINTER_TO_UINT(g_hash_table_lookup(counts, names->pdata[i])),
                               (const char *)names->pdata[i]);
    return g_string_free(text, FALSE);
}

/* NULL for standard output. */
static char *output_path(const char *pattern, unsigned variant)
{
    g_autofree char *number = g_strdup_printf("%u", variant);
    GString *path = g_string_new(pattern);
    g_string_replace(path, VARIANT_PLACE, number, 0);
    return g_string_free(path, !pattern);
}

static bool write_corpus(const GPtrArray *files, unsigned index, unsigned variant, double weight,
                         const char *pattern)
{
    g_autofree char *first_line = corpus_first_line(variant, weight), *path = output_path(pattern, variant);
    g_autoptr(GString) text = g_string_append_c(g_string_new(first_line), '\n');
    for (unsigned i = 0; i < files->len; i++) {
        const GPtrArray *lines = ((const Labelled *)files->pdata[i])->program.lines;
        if (lines->len > 0)
            g_string_append_c(g_string_append(text, lines->pdata[index]), '\n');
    }
    return output_write(path, text->str);
}

static int write_corpora(const GPtrArray *files, const GArray *variants, double weight, const char *pattern)
{
    unsigned programs = 0, labelled = 0, found = 0, excluded = 0;
    for (unsigned i = 0; i < files->len; i++) {
        const LabelledProgram *program = &((const Labelled *)files->pdata[i])->program;
        found += program->found;
        excluded += program->excluded;
        labelled += program->labellers->len;
        programs += program->lines->len > 0;
    }
    int status = tell_errors(files);
    if (labelled == 0)
        return status == STATUS_DONE ? complain("no loop of these files has a label, so there is no corpus")
                                     : status;
    for (unsigned i = 0; i < variants->len; i++)
        if (!write_corpus(files, i, g_array_index(variants, unsigned, i), weight, pattern))
            return STATUS_TROUBLE;
    g_autofree char *kinds = count_labellers(files);
    tell("labelled %u of %u loops (%s), in %u of %u files; %u excluded", labelled, found, kinds, programs,
         files->len, excluded);
    return status;
}

/* NULL after a complaint. */
static GArray *read_variants(const char *list, const char *pattern)
{
    g_autoptr(GArray) variants = g_array_new(FALSE, FALSE, sizeof(unsigned));
    g_auto(GStrv) numbers = g_strsplit(list, ",", -1);
    for (char **number = numbers; *number || number == numbers; number++) {
        gint64 variant = -1;
        g_ascii_string_to_signed(*number ? *number : "", 10, 0, G_MAXINT, &variant, NULL);
        g_autofree char *path = output_path(pattern, (unsigned)variant);
        if (!variant_exists((int)variant) || !output_is_usable(path))
            return NULL;
        g_array_append_vals(variants, &(unsigned){(unsigned)variant}, 1);
    }
    if (variants->len == 1 || (pattern && strstr(pattern, VARIANT_PLACE)))
        return g_steal_pointer(&variants);
    complain_of_usage("several variants need an -o with " VARIANT_PLACE " in it");
    return NULL;
}

typedef struct {
    ProjectRun run;
    char *variants, *group, *labels, **exclusions;
    int limit;
    double weight;
} CorpusOptions;

static void corpus_options_clear(CorpusOptions *options)
{
    project_run_clear(&options->run);
    g_free(options->variants);
    g_free(options->group);
    g_free(options->labels);
    g_strfreev(options->exclusions);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CorpusOptions, corpus_options_clear)

static int make_corpora(const CorpusOptions *options)
{
    const ProjectRun *run = &options->run;
    g_autoptr(GArray) variants =
        read_variants(options->variants ? options->variants : "6", run->arguments.output);
    if (!variants)
        return STATUS_TROUBLE;
    g_autoptr(GError) error = NULL;
    g_autoptr(LabelTable) table =
        options->labels
            ? label_table_read(options->labels, (const char *const *)run->arguments.paths, NULL, &error)
            : NULL;
    if (error)
        return complain("%s", error->message);
    g_autoptr(GHashTable) excluded =
        options->exclusions ? read_exclusions(options->exclusions, &run->arguments) : NULL;
    if (options->exclusions && !excluded)
        return STATUS_TROUBLE;
    g_autoptr(GPtrArray) chosen = first_of_each_folder(run->sources, (unsigned)options->limit);
    g_autoptr(Archive) archive = options->group || run->build ? project_run_archive(run, true) : NULL;
    Request request = {
        run->scanner, archive, {variants, run->whole_program, options->group, table, excluded, run->traces}};
    const GPtrArray *files =
        run_workers(run->arena, chosen, &run->arguments, &(Job){label_source, &request, &labelled_schema});
    return write_corpora(files, variants, options->weight, run->arguments.output);
}

int command_corpus(char **arguments)
{
    g_auto(CorpusOptions) options = {.run.writes_no_report = true, .limit = G_MAXINT, .weight = 1};
    const GOptionEntry entries[] = {
        {"variant", 0, 0, G_OPTION_ARG_STRING, &options.variants,
         "What the model reads, " VARIANTS " (6); or a list, for -o FILE-" VARIANT_PLACE, "N,..."},
        {"labels", 0, 0, G_OPTION_ARG_FILENAME, &options.labels, "Take labels from this table too", "FILE"},
        OBSERVED_OPTION(&options.run.observed),
        {"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.exclusions,
         "Drop loops that match one in DIR after renaming", "DIR"},
        {"project", 0, 0, G_OPTION_ARG_STRING, &options.group,
         "Read the files as one program, and keep them together in a split", "NAME"},
        {"per-folder", 0, 0, G_OPTION_ARG_INT, &options.limit, "Read at most N files of each folder", "N"},
        {"weight", 0, 0, G_OPTION_ARG_DOUBLE, &options.weight, "How much each loop counts in training (1)",
         "X"},
        {0},
    };
    int status = STATUS_DONE;
    if (!project_run_parse(&options.run, arguments,
                           "Label the loops of C programs, as a corpus for `loopjury train`.", entries,
                           &status))
        return status;
    if (options.limit < 1)
        return complain_of_usage("--per-folder must be at least 1");
    if (!(options.weight > 0 && options.weight <= MAX_CORPUS_WEIGHT))
        return complain_of_usage("--weight must be above 0, and at most 100");
    inputs_add(options.labels);
    return project_run_prepare(&options.run) ? make_corpora(&options) : STATUS_TROUBLE;
}
