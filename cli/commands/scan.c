/* loopjury scan */
#include "cli/commands/commands.h"
#include "cli/driver/project_run.h"
#include "cli/support/output.h"

int command_scan(char **arguments)
{
    g_auto(ProjectRun) run = {.has_shards = true};
    int status = STATUS_DONE;
    gboolean explains = FALSE, if_unknown = FALSE;
    const GOptionEntry entries[] = {
        {"explain", 0, 0, G_OPTION_ARG_NONE, &explains, "Mark the tokens that moved the model's vote most",
         NULL},
        {"mlm-if-unknown", 0, 0, G_OPTION_ARG_NONE, &if_unknown,
         "Let the model vote only where the prover says unknown", NULL},
        {0},
    };
    if (!project_run_parse(
            &run, arguments,
            "Give the prover's and the model's vote on every `for` loop, and show where they differ.\n"
            "Folders are searched for C and C++ files.",
            entries, &status))
        return status;
    if (if_unknown && run.has_no_model)
        return complain_of_usage("--mlm-if-unknown and --no-mlm exclude each other");
    if (explains && run.has_no_model)
        return complain_of_usage("--explain and --no-mlm exclude each other");
    if (!project_run_prepare(&run))
        return STATUS_TROUBLE;
    run.scanner->votes_if_unknown = if_unknown;
    if (explains)
        run.scanner->explained = G_MAXUINT;
    if (run.shard)
        return project_run_shard(&run, LEVEL_ERROR);
    const Report *report = project_run_report(&run);
    g_autofree char *text = project_run_text(&run, report);
    return project_run_write(&run, report, text);
}
