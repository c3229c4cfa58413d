/* loopjury corpus */
#include "cli/commands/commands.h"
#include "cli/driver/workers.h"
#include "cli/support/inputs.h"
#include "cli/support/observed.h"
#include "cli/support/output.h"
#include "fusion/eval/corpus_labels.h"
#include "fusion/report/codec.h"
#include "fusion/scan/scanner.h"
#include "mlm/tokens/normalise.h"

typedef struct {
    const char *const *flags;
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
    MEMBER("line", Labelled, program.line, OR_NULL(&text_schema)),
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
    g_autoptr(Program) program = parse_source(arena, source, request->flags, &result->file);
    if (program)
        result->program = label_program(arena, program, source, &request->labelling);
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

static int write_corpus(const GPtrArray *files, unsigned variant, const char *path)
{
    g_autofree char *first_line = corpus_first_line(variant), *kinds = count_labellers(files);
    g_autoptr(GString) text = g_string_append_c(g_string_new(first_line), '\n');
    unsigned programs = 0, labelled = 0, found = 0, excluded = 0;
    for (unsigned i = 0; i < files->len; i++) {
        const LabelledProgram *program = &((const Labelled *)files->pdata[i])->program;
        found += program->found;
        excluded += program->excluded;
        labelled += program->labellers->len;
        programs += program->line != NULL;
        if (program->line)
            g_string_append_c(g_string_append(text, program->line), '\n');
    }
    int status = tell_errors(files);
    if (labelled == 0)
        return status == STATUS_DONE ? complain("no loop of these files has a label, so there is no corpus")
                                     : status;
    if (!output_write(path, text->str))
        return STATUS_TROUBLE;
    tell("labelled %u of %u loops (%s), in %u of %u files; %u excluded", labelled, found, kinds, programs,
         files->len, excluded);
    return status;
}

int command_corpus(char **arguments)
{
    int variant = OUTLINE_VARIANT, limit = G_MAXINT, status = STATUS_DONE;
    gboolean whole_program = FALSE;
    g_autofree char *group = NULL, *labels = NULL;
    g_auto(GStrv) exclusions = NULL, observed = NULL;
    const GOptionEntry entries[] = {
        {"variant", 0, 0, G_OPTION_ARG_INT, &variant, "The normalisation, from 0 to 5 (5)", "N"},
        {"labels", 0, 0, G_OPTION_ARG_FILENAME, &labels, "Take labels from this table too", "FILE"},
        OBSERVED_OPTION(&observed),
        {"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &exclusions,
         "Drop loops that match one in DIR after renaming", "DIR"},
        {"project", 0, 0, G_OPTION_ARG_STRING, &group,
         "Keep all files together in a split, not only each folder's", "NAME"},
        {"per-folder", 0, 0, G_OPTION_ARG_INT, &limit, "Read at most N files of each folder", "N"},
        {"whole-program", 0, 0, G_OPTION_ARG_NONE, &whole_program,
         "No other file uses a file's functions or globals", NULL},
        {0},
    };
    g_auto(Arguments) parsed = {0};
    if (!arguments_parse(&parsed, arguments,
                         "Label the loops of C programs, as a corpus for `loopjury train`.", entries,
                         &status))
        return status;
    if (limit < 1)
        return complain_of_usage("--per-folder must be at least 1");
    g_autoptr(GPtrArray) sources = find_sources((const char *const *)parsed.paths, false);
    inputs_add(labels);
    inputs_add_sources(sources);
    if (!variant_exists(variant) || !output_is_usable(parsed.output))
        return STATUS_TROUBLE;
    g_autoptr(GError) error = NULL;
    g_autoptr(LabelTable) table =
        labels ? label_table_read(labels, (const char *const *)parsed.paths, NULL, &error) : NULL;
    if (error)
        return complain("%s", error->message);
    g_autoptr(GHashTable) excluded = exclusions ? read_exclusions(exclusions, &parsed) : NULL;
    if (exclusions && !excluded)
        return STATUS_TROUBLE;
    g_autoptr(Traces) traces = observed ? read_observed(observed) : NULL;
    if (observed && !traces)
        return STATUS_TROUBLE;
    g_autoptr(GPtrArray) chosen = first_of_each_folder(sources, (unsigned)limit);
    Request request = {(const char *const *)parsed.flags,
                       {(unsigned)variant, whole_program, group, table, excluded, traces}};
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *files =
        run_workers(arena, chosen, &parsed, &(Job){label_source, &request, &labelled_schema});
    return write_corpus(files, (unsigned)variant, parsed.output);
}
