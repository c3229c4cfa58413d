/* loopjury scan */
#include "cli/cli.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(loopjury_scanner, loopjury_scanner_delete)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(loopjury_report, loopjury_report_delete)

static cJSON *scan_source(const Source *source, const void *scanner)
{
    return entry_scan(scanner, source);
}

static int scan(const Arguments *arguments, const loopjury_scanner *scanner, bool as_json)
{
    g_autoptr(GPtrArray) sources = find_sources((const char *const *)arguments->paths);
    if (!output_is_usable(arguments->output, sources))
        return STATUS_TROUBLE;
    cJSON *entries = run_workers(sources, (unsigned)arguments->jobs, scan_source, scanner);
    g_autoptr(loopjury_report) report = report_new(entries);
    g_autofree char *text = as_json ? loopjury_report_json(report)
                                    : loopjury_report_text(report, output_has_colour(arguments->output));
    bool is_written = output_write(arguments->output, text);
    int status = tell_errors(entries);
    return is_written ? status : STATUS_TROUBLE;
}

int command_scan(char **arguments)
{
    g_autofree char *format = NULL, *model = NULL, *error = NULL;
    gboolean has_no_model = FALSE, whole_program = FALSE;
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, "text (the default) or json", "FORMAT"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &model, "Use this model, not the shipped one", "FILE"},
        {"no-mlm", 0, 0, G_OPTION_ARG_NONE, &has_no_model, "Let only the prover vote", NULL},
        {"whole-program", 0, 0, G_OPTION_ARG_NONE, &whole_program,
         "No other file uses a file's functions or globals", NULL},
        {0},
    };
    g_auto(Arguments) parsed = {0};
    int status = STATUS_DONE;
    if (!arguments_parse(
            &parsed, arguments,
            "Give the prover's and the model's vote on every `for` loop, and show where they differ.\n"
            "Folders are searched for *.c files.",
            entries, &status))
        return status;
    if (format && !g_str_equal(format, "text") && !g_str_equal(format, "json"))
        return complain_of_usage("--format must be text or json");
    if (model && has_no_model)
        return complain_of_usage("--model and --no-mlm exclude each other");
    unsigned options = (has_no_model ? LOOPJURY_NO_MLM : 0) | (whole_program ? LOOPJURY_WHOLE_PROGRAM : 0);
    g_autoptr(loopjury_scanner) scanner =
        loopjury_scanner_new(options, model, (const char *const *)parsed.flags, &error);
    return scanner ? scan(&parsed, scanner, g_strcmp0(format, "json") == 0) : complain("%s", error);
}
