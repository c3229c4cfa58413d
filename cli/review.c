/* What the commands that analyse a project share: their options, the project's files, and the formats of a
 * report. */
#include "cli/cli.h"
#include "fusion/html/html.h"

/* An explanation costs a pass of the model for each token, so a page has only about so many unasked. */
enum { PAGE_EXPLANATIONS = 200 };

static const char *const report_formats[] = {"text", "json", "html", "sarif", "github", "gitlab", NULL};

static char *listed(const char *const *words)
{
    GString *text = g_string_new(*words);
    while (*++words)
        g_string_append_printf(text, "%s%s", words[1] ? ", " : " or ", *words);
    return g_string_free(text, FALSE);
}

bool review_is(const Review *review, const char *format)
{
    return g_str_equal(review->format ? review->format : review->formats[0], format);
}

bool review_parse(Review *review, char **arguments, const char *summary, const GOptionEntry *own, int *status)
{
    review->formats = review->formats ? review->formats : report_formats;
    g_autofree char *choices = listed(review->formats),
                    *complaint = g_strconcat("--format must be ", choices, NULL);
    const GOptionEntry shared[] = {
        {"build", 'p', 0, G_OPTION_ARG_FILENAME, &review->build,
         "Take files and flags from DIR/compile_commands.json", "DIR"},
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &review->config, "Read FILE, not the nearest .loopjury",
         "FILE"},
        {"whole-program", 0, 0, G_OPTION_ARG_NONE, &review->whole_program,
         "No other file uses a file's functions or globals", NULL},
        {0},
    };
    const GOptionEntry reporting[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &review->format, choices, "FORMAT"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &review->model, "Use this model, not the shipped one", "FILE"},
        {"no-mlm", 0, 0, G_OPTION_ARG_NONE, &review->has_no_model, "Let only the prover vote", NULL},
        {0},
    };
    review->has_no_model = review->writes_no_report;
    if (!arguments_parse_all(
            &review->arguments, arguments, summary,
            (const GOptionEntry *[]){own, shared, review->writes_no_report ? NULL : reporting, NULL}, status))
        return false;
    if (review->format && !g_strv_contains(review->formats, review->format))
        *status = complain_of_usage(complaint);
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
    if (review_is(review, "html"))
        review->scanner->explained = MAX(PAGE_EXPLANATIONS / MAX(review->sources->len, 1), 1);
    return output_is_usable(arguments->output, review->sources);
}

static cJSON *scan_source(const Source *source, const void *scanner)
{
    return entry_scan(scanner, source);
}

cJSON *review_sources(const Review *review, const GPtrArray *sources, const loopjury_scanner *scanner)
{
    return merge_entries(run_workers(sources, (unsigned)review->arguments.jobs, scan_source, scanner));
}

cJSON *review_files(const Review *review)
{
    return review_sources(review, review->sources, review->scanner);
}

char *review_text(const Review *review, const loopjury_report *report)
{

    bool has_colour = output_has_colour(review->arguments.output);
    if (review_is(review, "text"))
        return review->scanner->only_directed
                   ? report_as_diagnostics(report->tree, has_colour, review->shows_notes)
                   : loopjury_report_text(report, has_colour);
    return review_is(review, "html")
               ? report_as_html(review->scanner->only_directed ? "check" : "scan", report->tree, NULL)
           : review_is(review, "json")   ? loopjury_report_json(report)
           : review_is(review, "sarif")  ? report_as_sarif(report->tree)
           : review_is(review, "github") ? report_as_github(report->tree, review->shows_notes)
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
