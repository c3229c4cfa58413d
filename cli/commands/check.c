/* loopjury check */
#include "cli/commands/commands.h"
#include "cli/driver/project_run.h"
#include "cli/support/inputs.h"
#include "cli/support/output.h"
#include "fusion/gate/baseline.h"
#include "fusion/gate/filter.h"
#include "fusion/gate/fix.h"
#include "fusion/io/terminal.h"

typedef struct {
    ProjectRun run;
    char *fail_on, *baseline, *new_baseline, *since;
    gboolean fixes, shows_diff, lists_rules, names_changes;
    FindingFilter filter;
} Check;

static void check_clear(Check *check)
{
    project_run_clear(&check->run);
    g_free(check->fail_on);
    g_free(check->baseline);
    g_free(check->new_baseline);
    g_free(check->since);
    filter_clear(&check->filter);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Check, check_clear)

static const char *misuse(const Check *check)
{
    const ProjectRun *run = &check->run;
    if (check->fail_on && level_named(check->fail_on) == LEVEL_COUNT)
        return "--fail-on must be error, warning or note";
    if (check->shows_diff && (check->fixes || run->format))
        return "--diff goes with neither --fix nor --format";
    if (check->new_baseline && (check->baseline || check->since || check->fixes || check->shows_diff ||
                                run->format || run->arguments.output))
        return "--write-baseline goes with none of --baseline, --changed-since, --fix, --diff, --format and "
               "-o";
    if (check->names_changes && (check->since || check->new_baseline || run->shard || !run->arguments.paths))
        return "--changed-files needs the files, and goes with none of --changed-since, --write-baseline and "
               "--shard";
    if (run->shard && (check->new_baseline || check->fixes || check->shows_diff))
        return "--shard goes with none of --write-baseline, --fix and --diff";
    if (run->shard && (check->baseline || check->since))
        return "give --baseline and --changed-since to `loopjury merge`, not to a shard";
    return NULL;
}

static int list_rules(const char *output)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        g_string_append_printf(text, "%-25s%-9s%s\n", rule_info(rule)->name,
                               level_name(rule_info(rule)->level), rule_info(rule)->title);
    return output_write(output, text->str) ? STATUS_DONE : STATUS_TROUBLE;
}

/* A baseline that lacked some files would let their findings come back as new. */
static int write_baseline(const Check *check)
{
    const Report *report = project_run_report(&check->run);
    if (tell_errors(report->files) != STATUS_DONE ||
        tell_unread(report, check->run.fails_on_unread, check->run.allows_empty) != STATUS_DONE)
        return complain("%s is not written, as some code could not be analysed", check->new_baseline);
    g_autofree char *text = baseline_of(report, check->new_baseline);
    if (!output_write(check->new_baseline, text))
        return STATUS_TROUBLE;
    unsigned count = findings_from(report, LEVEL_NOTE);
    tell("%s now holds %u finding%s", check->new_baseline, count, plural(count));
    return STATUS_DONE;
}

static const Report *run_check(const Check *check)
{
    const ProjectRun *run = &check->run;
    g_autoptr(GError) error = NULL;
    GPtrArray *files = project_run_files(run, run->sources, run->scanner);
    if (filter_apply(&check->filter, files, &error))
        return report_new(run->arena, files, &run->omissions);
    complain("%s", error->message);
    return NULL;
}

/* Writes each file's repairs to it, or to `patch` if there is one. Returns whether all went well. */
static bool repair_files(const Report *report, GString *patch)
{
    bool is_good = true;
    for (unsigned i = 0; i < report->files->len; i++) {
        const FileReport *file = report->files->pdata[i];
        const char *path = file_on_disk(file);
        g_autoptr(GError) error = NULL;
        g_auto(Fix) fix = {0};
        if (!fix_prepare(&fix, file, &error))
            is_good = !complain("%s", error->message);
        else if (fix.changes > 0 && patch)
            fix_as_diff(&fix, path, patch);
        else if (fix.changes > 0 && output_edit_source(path, fix.after))
            tell("%s: applied %u repair%s", path, fix.changes, plural(fix.changes));
        else
            is_good &= fix.changes == 0;
    }
    return is_good;
}

static int gate(Check *check)
{
    ProjectRun *run = &check->run;
    Level failing = check->fail_on ? level_named(check->fail_on) : run->scanner->config.fail_on;
    if (run->shard)
        return project_run_shard(run, failing);
    const Report *report = run_check(check);
    if (!output_is_usable(run->arguments.output)) /* the headers are known now, and nothing is repaired yet */
        return STATUS_TROUBLE;
    g_autoptr(GString) patch = check->shows_diff ? g_string_new(NULL) : NULL;
    bool is_good = !report || !(check->fixes || patch) || repair_files(report, patch);
    if (report && check->fixes && report->summary.repairs > 0)
        report = run_check(check);
    if (!report)
        return STATUS_TROUBLE;
    run->shows_notes |= failing == LEVEL_NOTE;
    g_autofree char *text = patch ? g_strdup(patch->str) : project_run_text(run, report);
    if (project_run_write(run, report, text) != STATUS_DONE || !is_good)
        return STATUS_TROUBLE;
    return findings_from(report, failing) > 0 ? STATUS_FOUND : STATUS_DONE;
}

int command_check(char **arguments)
{
    g_auto(Check) check = {.run.has_shards = true};
    const GOptionEntry entries[] = {
        {"fail-on", 0, 0, G_OPTION_ARG_FILENAME, &check.fail_on,
         "Fail on error (the default), warning or note", "LEVEL"},
        {"notes", 0, 0, G_OPTION_ARG_NONE, &check.run.shows_notes, "Show notes, not only their number", NULL},
        {"fix", 0, 0, G_OPTION_ARG_NONE, &check.fixes, "Apply the proved repairs, then report what is left",
         NULL},
        {"diff", 0, 0, G_OPTION_ARG_NONE, &check.shows_diff, "Print the proved repairs as a patch", NULL},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &check.baseline, "Leave out the findings in FILE", "FILE"},
        {"write-baseline", 0, 0, G_OPTION_ARG_FILENAME, &check.new_baseline,
         "Accept today's findings, in FILE", "FILE"},
        {"changed-since", 0, 0, G_OPTION_ARG_FILENAME, &check.since,
         "Report only on code that changed since this git commit", "REF"},
        {"changed-files", 0, 0, G_OPTION_ARG_NONE, &check.names_changes,
         "Report on the named files, and on what uses them", NULL},
        {"rules", 0, 0, G_OPTION_ARG_NONE, &check.lists_rules, "List the rules", NULL},
        {0},
    };
    int status = STATUS_DONE;
    if (!project_run_parse(
            &check.run, arguments,
            "Find races and wrong results in OpenMP directives. Folders are searched for C and C++ files.\n"
            "The status is 1 for a finding at the failing level, and 2 if some code could not be analysed.",
            entries, &status))
        return status;
    if (misuse(&check))
        return complain_of_usage(misuse(&check));
    inputs_add(check.baseline);
    if (check.lists_rules)
        return list_rules(check.run.arguments.output);
    check.run.adds_project = check.names_changes;
    if (!project_run_prepare(&check.run) || !output_is_usable(check.new_baseline))
        return STATUS_TROUBLE;
    check.run.scanner->only_directed = true;
    check.run.scanner->traces_reach = check.since || check.names_changes || check.run.shard;
    /* Only these show each loop's verdict and vote. */
    check.run.scanner->skips_verdicts = !check.run.shard && !project_run_has_format(&check.run, "json") &&
                                        !project_run_has_format(&check.run, "html");
    g_autoptr(GError) error = NULL;
    if (!filter_read(&check.filter, check.baseline, check.since, &error))
        return complain("%s", error->message);
    if (check.names_changes) {
        check.filter.changes = changes_of_files((const char *const *)check.run.arguments.paths);
        check.filter.drops_files = true;
    }
    return check.new_baseline ? write_baseline(&check) : gate(&check);
}
