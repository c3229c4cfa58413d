/* loopjury merge */
#include "cli/commands/commands.h"
#include "cli/support/arguments.h"
#include "cli/support/formats.h"
#include "cli/support/inputs.h"
#include "cli/support/output.h"
#include "fusion/gate/filter.h"
#include "fusion/scan/shard.h"

int command_merge(char **arguments)
{
    g_autofree char *format = NULL, *output = NULL, *baseline = NULL, *since = NULL,
                    *choices = listed(report_formats());
    g_auto(GStrv) paths = NULL;
    gboolean shows_notes = FALSE, fails_on_unread = FALSE;
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, choices, "FORMAT"},
        {"notes", 0, 0, G_OPTION_ARG_NONE, &shows_notes, "Show notes, not only their number", NULL},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline, "Leave out the findings in FILE", "FILE"},
        {"changed-since", 0, 0, G_OPTION_ARG_FILENAME, &since,
         "Report only on code that changed since this git commit", "REF"},
        {"fail-on-unread", 0, 0, G_OPTION_ARG_NONE, &fails_on_unread,
         "Fail if a file is left out, or a directive by #if", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write to FILE", "FILE"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, NULL, "SHARD..."},
        {0},
    };
    int status = STATUS_DONE;
    if (!options_parse(
            arguments,
            "Join the shards of `scan --shard` or `check --shard` into the report and the status of one run.",
            (const GOptionEntry *[]){entries, NULL}, &status))
        return status;
    if (!paths)
        return complain_of_usage("name the shards");
    inputs_add_all(paths);
    inputs_add(baseline);
    if (!format_exists(format, report_formats()) || !output_is_usable(output))
        return STATUS_TROUBLE;
    g_autoptr(GError) error = NULL;
    RunSettings run = {0};
    g_autoptr(Arena) arena = arena_new();
    g_auto(FindingFilter) filter = {0};
    const GPtrArray *units = shards_read(arena, (const char *const *)paths, &run, &error);
    GPtrArray *files = units ? merge_files(arena, units) : NULL;
    if (!files || !filter_read(&filter, baseline, since, &error) || !filter_apply(&filter, files, &error))
        return complain("%s", error->message);
    inputs_add_list(run.inputs);
    for (unsigned i = 0; i < files->len; i++)
        inputs_add(file_on_disk(files->pdata[i]));
    const Report *report = report_new(arena, files, &run.omissions);
    ViewOptions options = {run.is_check, output_has_colour(output),
                           shows_notes || (run.is_check && run.fail_on == LEVEL_NOTE)};
    g_autofree char *text = report_text(report, format, &options);
    bool is_written = output_write(output, text);
    status =
        tell_errors(files) | tell_unread(report, fails_on_unread || run.fails_on_unread, run.allows_empty);
    if (status != STATUS_DONE || !is_written)
        return STATUS_TROUBLE;
    return run.is_check && findings_from(report, run.fail_on) > 0 ? STATUS_FOUND : STATUS_DONE;
}
