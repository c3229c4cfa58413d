/* What `scan` and `check` share: their options, the project's files, and the formats of a report. */
#include "cli/cli.h"

static const char *const formats[] = {"text", "json", "sarif", "github", "gitlab", NULL};

bool review_parse(Review *review, char **arguments, const char *summary, const GOptionEntry *own, int *status)
{
    const GOptionEntry shared[] = {
        {"build", 'p', 0, G_OPTION_ARG_FILENAME, &review->build,
         "Take files and flags from DIR/compile_commands.json", "DIR"},
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &review->config, "Read FILE, not the nearest .loopjury",
         "FILE"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &review->format,
         "text (the default), json, sarif, github or gitlab", "FORMAT"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &review->model, "Use this model, not the shipped one", "FILE"},
        {"no-mlm", 0, 0, G_OPTION_ARG_NONE, &review->has_no_model, "Let only the prover vote", NULL},
        {"whole-program", 0, 0, G_OPTION_ARG_NONE, &review->whole_program,
         "No other file uses a file's functions or globals", NULL},
        {0},
    };
    if (!arguments_parse_all(&review->arguments, arguments, summary,
                             (const GOptionEntry *[]){own, shared, NULL}, status))
        return false;
    if (review->format && !g_strv_contains(formats, review->format))
        *status = complain_of_usage("--format must be text, json, sarif, github or gitlab");
    else if (review->model && review->has_no_model)
        *status = complain_of_usage("--model and --no-mlm exclude each other");
    return *status == STATUS_DONE;
}

static bool refuse(const char *message)
{
    complain("%s", message);
    return false;
}

bool review_prepare(Review *review)
{
    const Arguments *arguments = &review->arguments;
    if (!arguments->paths && !review->build) {
        complain_of_usage("name at least one C file or folder, or a build folder with -p");
        return false;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *fault = NULL;
    unsigned options =
        (review->has_no_model ? LOOPJURY_NO_MLM : 0) | (review->whole_program ? LOOPJURY_WHOLE_PROGRAM : 0);
    review->scanner =
        loopjury_scanner_new(options, review->model, (const char *const *)arguments->flags, &fault);
    if (!review->scanner)
        return refuse(fault);
    bool has_config = config_read(&review->scanner->config, review->config, &error);
    g_autoptr(GPtrArray) commands = has_config && review->build ? database_read(review->build, &error) : NULL;
    if (error)
        return refuse(error->message);
    review->sources = project_sources((const char *const *)arguments->paths, commands,
                                      &review->scanner->config, &review->omissions);
    if (review->sources->len == 0 && review->omissions.not_built > 0)
        return refuse("the compilation database lists none of these files");
    return output_is_usable(arguments->output, review->sources);
}

static cJSON *scan_source(const Source *source, const void *scanner)
{
    return entry_scan(scanner, source);
}

cJSON *review_files(const Review *review)
{
    return merge_entries(
        run_workers(review->sources, (unsigned)review->arguments.jobs, scan_source, review->scanner));
}

char *review_text(const Review *review, const loopjury_report *report)
{
    const char *format = review->format ? review->format : "text";
    bool has_colour = output_has_colour(review->arguments.output);
    if (g_str_equal(format, "text"))
        return review->scanner->only_directed
                   ? report_as_diagnostics(report->tree, has_colour, review->shows_notes)
                   : loopjury_report_text(report, has_colour);
    return g_str_equal(format, "json")     ? loopjury_report_json(report)
           : g_str_equal(format, "sarif")  ? report_as_sarif(report->tree)
           : g_str_equal(format, "github") ? report_as_github(report->tree, review->shows_notes)
                                           : report_as_gitlab(report->tree);
}

int review_write(const Review *review, const loopjury_report *report, const char *text)
{
    bool is_written = output_write(review->arguments.output, text);
    int status = tell_errors(json_at(report->tree, "files"));
    return is_written ? status : STATUS_TROUBLE;
}

void review_clear(Review *review)
{
    g_clear_pointer(&review->sources, g_ptr_array_unref);
    arguments_clear(&review->arguments);
    loopjury_scanner_delete(review->scanner);
    g_free(review->build);
    g_free(review->config);
    g_free(review->format);
    g_free(review->model);
}
