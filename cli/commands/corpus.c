/* loopjury corpus */
#include "mlm/tokens/corpus.h"
#include "cli/cli.h"
#include "fusion/eval/corpus_labels.h"
#include "mlm/tokens/normalise.h"

typedef struct {
    const char *const *flags;
    Labelling labelling;
} Request;

/* The line comes back as text, which takes far less memory than its tree. */
static cJSON *label_source(const Source *source, const void *data)
{
    const Request *request = data;
    cJSON *entry = NULL;
    g_autoptr(Program) program = entry_parse(source, request->flags, &entry);
    if (!program)
        return entry;
    g_autoptr(cJSON) record = label_program(program, source, &request->labelling);
    cJSON *labellers = cJSON_AddObjectToObject(entry, "labellers");
    for (const cJSON *loop = json_first(record, "loops"); loop; loop = loop->next)
        json_add_to(labellers, json_text(loop, "labelled_by"), 1);
    cJSON_AddItemToObject(entry, "excluded", cJSON_DetachItemFromObject(record, "excluded"));
    cJSON_AddNumberToObject(entry, "found", program->loops->len);
    g_autofree char *line = labellers->child ? cJSON_PrintUnformatted(record) : NULL;
    json_add_text(entry, "record", line);
    return entry;
}

static cJSON *list_keys(const Source *source, const void *flags)
{
    cJSON *entry = NULL;
    g_autoptr(Program) program = entry_parse(source, flags, &entry);
    if (program)
        add_loop_keys(cJSON_AddArrayToObject(entry, "keys"), program);
    return entry;
}

/* Loops that a compile error hides cannot be left out, so such files are named. NULL if one cannot be read.
 */
static GHashTable *read_exclusions(char **paths, const Arguments *arguments)
{
    g_autoptr(GPtrArray) sources = find_sources((const char *const *)paths, false);
    g_autoptr(cJSON) files = run_workers(sources, arguments, list_keys, arguments->flags);
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    tell_errors(files);
    for (const cJSON *file = files->child; file; file = file->next) {
        if (json_is(file, "status", "failed"))
            return NULL;
        for (const cJSON *key = json_first(file, "keys"); key; key = key->next)
            g_hash_table_add(keys, g_strdup(key->valuestring));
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

static int write_corpus(const cJSON *files, unsigned variant, const char *path)
{
    g_autoptr(cJSON) header = corpus_header(variant), labellers = cJSON_CreateObject();
    g_autofree char *first_line = cJSON_PrintUnformatted(header);
    g_autoptr(GString) text = g_string_append_c(g_string_new(first_line), '\n'), kinds = g_string_new(NULL);
    unsigned programs = 0, labelled = 0, found = 0, excluded = 0;
    for (const cJSON *file = files->child; file; file = file->next) {
        found += json_count(file, "found");
        excluded += json_count(file, "excluded");
        if (!json_text(file, "record"))
            continue;
        programs++;
        g_string_append_c(g_string_append(text, json_text(file, "record")), '\n');
        for (const cJSON *count = json_at(file, "labellers")->child; count; count = count->next)
            json_add_to(labellers, count->string, count->valuedouble);
    }
    for (const cJSON *count = labellers->child; count; count = count->next) {
        labelled += (unsigned)count->valueint;
        g_string_append_printf(kinds, "%s%d by %s", kinds->len > 0 ? ", " : "", count->valueint,
                               count->string);
    }
    int status = tell_errors(files);
    if (labelled == 0)
        return status == STATUS_DONE ? complain("no loop of these files has a label, so there is no corpus")
                                     : status;
    if (!output_write(path, text->str))
        return STATUS_TROUBLE;
    tell("labelled %u of %u loops (%s), in %u of %d files; %u excluded", labelled, found, kinds->str,
         programs, cJSON_GetArraySize(files), excluded);
    return status;
}

int command_corpus(char **arguments)
{
    int variant = OUTLINE_VARIANT, limit = G_MAXINT, status = STATUS_DONE;
    gboolean whole_program = FALSE;
    g_autofree char *group = NULL, *labels = NULL;
    g_auto(GStrv) exclusions = NULL;
    const GOptionEntry entries[] = {
        {"variant", 0, 0, G_OPTION_ARG_INT, &variant, "The normalisation, from 0 to 5 (5)", "N"},
        {"labels", 0, 0, G_OPTION_ARG_FILENAME, &labels, "Take labels from this table too", "FILE"},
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
    if (!variant_exists(variant) || (labels && !output_spares(parsed.output, labels)) ||
        !output_is_usable(parsed.output, sources))
        return STATUS_TROUBLE;
    g_autoptr(GError) error = NULL;
    g_autoptr(LabelTable) table =
        labels ? table_read(labels, (const char *const *)parsed.paths, NULL, &error) : NULL;
    if (error)
        return complain("%s", error->message);
    g_autoptr(GHashTable) excluded = exclusions ? read_exclusions(exclusions, &parsed) : NULL;
    if (exclusions && !excluded)
        return STATUS_TROUBLE;
    g_autoptr(GPtrArray) chosen = first_of_each_folder(sources, (unsigned)limit);
    Request request = {(const char *const *)parsed.flags,
                       {(unsigned)variant, whole_program, group, table, excluded}};
    g_autoptr(cJSON) files = run_workers(chosen, &parsed, label_source, &request);
    return write_corpus(files, (unsigned)variant, parsed.output);
}
