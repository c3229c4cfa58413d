/* loopjury corpus */
#include "cli/cli.h"

#include "mlm/corpus.h"
#include "mlm/normalise.h"

typedef struct {
    const char *const *flags;
    int variant;
    gboolean whole_program;
} Request;

/* The line comes back as text, which takes far less memory than its tree. */
static cJSON *label_source(const Source *source, const void *data)
{
    const Request *request = data;
    cJSON *entry = NULL;
    g_autoptr(Program) program = entry_parse(source, request->flags, &entry);
    g_autoptr(cJSON) record =
        program ? label_program(program, source, (unsigned)request->variant, request->whole_program) : NULL;
    if (json_first(record, "loops")) {
        g_autofree char *line = cJSON_PrintUnformatted(record);
        json_add_text(entry, "record", line);
        cJSON_AddNumberToObject(entry, "labelled", cJSON_GetArraySize(json_at(record, "loops")));
    }
    if (program)
        cJSON_AddNumberToObject(entry, "found", program->loops->len);
    return entry;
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
    g_autoptr(cJSON) header = corpus_header(variant);
    g_autofree char *first_line = cJSON_PrintUnformatted(header);
    g_autoptr(GString) text = g_string_append_c(g_string_new(first_line), '\n');
    unsigned programs = 0, labelled = 0, found = 0;
    for (const cJSON *file = files->child; file; file = file->next) {
        found += json_count(file, "found");
        labelled += json_count(file, "labelled");
        programs += json_text(file, "record") != NULL;
        if (json_text(file, "record"))
            g_string_append_c(g_string_append(text, json_text(file, "record")), '\n');
    }
    int status = tell_errors(files);
    if (labelled == 0)
        return status == STATUS_DONE
                   ? complain("the prover decided no loop of these files, so there is no corpus")
                   : status;
    if (!output_write(path, text->str))
        return STATUS_TROUBLE;
    g_printerr("labelled %u of %u loops, in %u of %d files\n", labelled, found, programs,
               cJSON_GetArraySize(files));
    return status;
}

int command_corpus(char **arguments)
{
    Request request = {.variant = DEFAULT_VARIANT};
    int limit = G_MAXINT, status = STATUS_DONE;
    const GOptionEntry entries[] = {
        {"variant", 0, 0, G_OPTION_ARG_INT, &request.variant, "The normalisation, from 0 to 4 (4)", "N"},
        {"per-folder", 0, 0, G_OPTION_ARG_INT, &limit, "Read at most N files of each folder", "N"},
        {"whole-program", 0, 0, G_OPTION_ARG_NONE, &request.whole_program,
         "No other file uses a file's functions or globals", NULL},
        {0},
    };
    g_auto(Arguments) parsed = {0};
    if (!arguments_parse(&parsed, arguments,
                         "Label the loops of C programs with the prover, as a corpus for `loopjury train`.",
                         entries, &status))
        return status;
    if (limit < 1)
        return complain_of_usage("--per-folder must be at least 1");
    g_autoptr(GPtrArray) sources = find_sources((const char *const *)parsed.paths, false);
    if (!variant_exists(request.variant) || !output_is_usable(parsed.output, sources))
        return STATUS_TROUBLE;
    g_autoptr(GPtrArray) chosen = first_of_each_folder(sources, (unsigned)limit);
    request.flags = (const char *const *)parsed.flags;
    g_autoptr(cJSON) files = run_workers(chosen, (unsigned)parsed.jobs, label_source, &request);
    return write_corpus(files, (unsigned)request.variant, parsed.output);
}
