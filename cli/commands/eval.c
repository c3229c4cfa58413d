/* loopjury eval */
#include "cli/commands/commands.h"
#include "cli/driver/project_run.h"
#include "cli/support/inputs.h"
#include "cli/support/observed.h"
#include "cli/support/output.h"
#include "fusion/eval/codec.h"
#include "fusion/eval/views.h"
#include "fusion/html/html.h"

#include <errno.h>

static char **files_of(const LabelTable *table)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (unsigned i = 0; i < table->rows->len; i++) {
        const char *path = ((const Row *)table->rows->pdata[i])->path;
        if (g_hash_table_add(seen, (void *)path))
            g_strv_builder_add(builder, path);
    }
    return g_strv_builder_end(builder);
}

/* The table's files take the place of the folders in which they are sought. Says why if it cannot be read. */
static LabelTable *read_labels(Arguments *arguments, const char *path, const char *suite)
{
    for (char **folder = arguments->paths; folder && *folder; folder++) {
        if (!g_file_test(*folder, G_FILE_TEST_IS_DIR)) {
            complain("%s: not a folder; with --labels, name the folders that hold the table's files",
                     *folder);
            return NULL;
        }
    }
    inputs_add(path);
    g_autoptr(GError) error = NULL;
    LabelTable *table = label_table_read(path, (const char *const *)arguments->paths, suite, &error);
    if (!table) {
        complain("%s", error->message);
        return NULL;
    }
    g_strfreev(arguments->paths);
    arguments->paths = files_of(table);
    return table;
}

static bool write_plots(const Evaluation *evaluation, const char *folder)
{
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return !complain("%s: %s", folder, g_strerror(errno));
    g_autofree char *curve_path = g_build_filename(folder, "precision-recall.svg", NULL),
                    *curve = plot_precision_recall(evaluation);
    g_autofree char *bins_path = g_build_filename(folder, "calibration.svg", NULL),
                    *bins = plot_calibration(evaluation);
    return output_is_usable(bins_path) && output_write(curve_path, curve) && output_write(bins_path, bins);
}

static char *evaluation_text(const ProjectRun *run, const Report *report, const Evaluation *evaluation)
{
    return project_run_has_format(run, "html")       ? report_as_html("eval", report, evaluation, NULL)
           : project_run_has_format(run, "json")     ? schema_print(&evaluation_schema, evaluation)
           : project_run_has_format(run, "markdown") ? evaluation_as_markdown(evaluation)
           : project_run_has_format(run, "csv")
               ? evaluation_as_csv(evaluation)
               : evaluation_as_text(evaluation, output_has_colour(run->arguments.output));
}

static int tell_unmatched(const Evaluation *evaluation, int status)
{
    for (unsigned i = 0; i < evaluation->unmatched->len; i++) {
        const UnmatchedRow *unmatched = evaluation->unmatched->pdata[i];
        const Row *row = &unmatched->row;
        g_autofree char *column = row->column > 0 ? g_strdup_printf(":%u", row->column) : g_strdup("");
        status = complain("%s:%u: the row for %s:%u%s is left out: %s", evaluation->labels, row->place,
                          row->file, row->line, column, unmatched->message);
    }
    return status;
}

int command_eval(char **arguments)
{
    g_autofree char *labels = NULL, *suite = NULL, *plots = NULL;
    const GOptionEntry entries[] = {
        {"labels", 0, 0, G_OPTION_ARG_FILENAME, &labels,
         "Take the truth, and other tools' votes, from this table", "FILE"},
        {"suite", 0, 0, G_OPTION_ARG_FILENAME, &suite, "Read only the table's rows of this suite", "NAME"},
        {"plots", 0, 0, G_OPTION_ARG_FILENAME, &plots,
         "Write precision-recall.svg and calibration.svg to DIR", "DIR"},
        {0},
    };
    g_auto(ProjectRun) run = {.formats = (const char *[]){"text", "markdown", "csv", "json", "html", NULL},
                              .has_rivals = true};
    int status = STATUS_DONE;
    if (!project_run_parse(
            &run, arguments,
            "Measure the prover, the model, their fusion and other tools against labelled loops.\n"
            "With --labels, each PATH is a folder in which the table's files are sought.\n"
            "Without, the prover's verdicts on the PATHs are the truth.",
            entries, &status))
        return status;
    if (suite && !labels)
        return complain_of_usage("--suite needs --labels");
    if (run.has_no_model && (plots || (!labels && !run.observed)))
        return complain_of_usage(plots ? "--plots needs the model"
                                       : "--no-mlm leaves nothing to measure without --labels");
    g_autoptr(LabelTable) table = labels ? read_labels(&run.arguments, labels, suite) : NULL;
    if ((labels && !table) || !project_run_prepare(&run))
        return STATUS_TROUBLE;
    run.scanner->describes = add_printing;
    const Report *report = project_run_report(&run);
    const Evaluation *evaluation = evaluation_new(run.arena, report, table, run.scanner->rival_names);
    status = tell_unmatched(evaluation, tell_errors(report->files));
    if (evaluation->all->loops == 0 && !(evaluation->observed && evaluation->observed->loops > 0))
        return complain("there is no loop whose truth is known");
    tell_contradictions(report);
    g_autofree char *text = evaluation_text(&run, report, evaluation);
    bool is_written = output_write(run.arguments.output, text) &&
                      (!plots || !evaluation->curves || write_plots(evaluation, plots));
    return is_written ? status : STATUS_TROUBLE;
}
