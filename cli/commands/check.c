/* loopjury check */
#include "cli/cli.h"
#include "fusion/gate/gate.h"
#include "fusion/io/terminal.h"

typedef struct {
    Review review;
    char *fail_on, *baseline, *new_baseline, *since;
    gboolean fixes, shows_diff, lists_rules;
    GHashTable *accepted;
    char *base;
} Check;

static void check_clear(Check *check)
{
    review_clear(&check->review);
    g_free(check->fail_on);
    g_free(check->baseline);
    g_free(check->new_baseline);
    g_free(check->since);
    g_clear_pointer(&check->accepted, g_hash_table_unref);
    g_free(check->base);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Check, check_clear)

static const char *misuse(const Check *check)
{
    const Review *review = &check->review;
    if (check->fail_on && level_named(check->fail_on) == LEVEL_COUNT)
        return "--fail-on must be error, warning or note";
    if (check->shows_diff && (check->fixes || review->format))
        return "--diff goes with neither --fix nor --format";
    if (check->new_baseline && (check->baseline || check->since || check->fixes || check->shows_diff ||
                                review->format || review->arguments.output))
        return "--write-baseline goes with none of --baseline, --changed-since, --fix, --diff, --format and "
               "-o";
    if (review->shard && (check->new_baseline || check->fixes || check->shows_diff))
        return "--shard goes with none of --write-baseline, --fix and --diff";
    if (review->shard && (check->baseline || check->since))
        return "give --baseline and --changed-since to `loopjury merge`, not to a shard";
    return NULL;
}

static int list_rules(const char *output)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; rule_at(i); i++)
        g_string_append_printf(text, "%-25s%-9s%s\n", rule_at(i)->name, level_name(rule_at(i)->level),
                               rule_at(i)->title);
    return output_write(output, text->str) ? STATUS_DONE : STATUS_TROUBLE;
}

/* A baseline that lacked some files would let their findings come back as new. */
static int write_baseline(const Check *check)
{
    g_autoptr(loopjury_report) report = report_new(review_files(&check->review), &check->review.omissions);
    const cJSON *files = json_at(report->tree, "files");
    if (tell_errors(files) != STATUS_DONE)
        return complain("%s is not written, as some code could not be analysed", check->new_baseline);
    g_autofree char *text = baseline_of(files, check->new_baseline);
    if (!output_write(check->new_baseline, text))
        return STATUS_TROUBLE;
    unsigned count = findings_from(report, LEVEL_NOTE);
    tell("%s now holds %u finding%s", check->new_baseline, count, plural(count));
    return STATUS_DONE;
}

static loopjury_report *run_check(const Check *check)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) files = review_files(&check->review);
    if (check->accepted)
        baseline_apply(check->accepted, files);
    if (!check->base || changes_apply(check->base, files, &error))
        return report_new(g_steal_pointer(&files), &check->review.omissions);
    complain("%s", error->message);
    return NULL;
}

/* Writes each file's repairs to it, or to `patch` if there is one. Returns whether all went well. */
static bool repair_files(const loopjury_report *report, GString *patch)
{
    bool is_good = true;
    for (const cJSON *file = json_first(report->tree, "files"); file; file = file->next) {
        const char *path = json_text(file, "path");
        g_autoptr(GError) error = NULL;
        g_auto(Fix) fix = {0};
        if (!fix_prepare(&fix, file, &error))
            is_good = !complain("%s", error->message);
        else if (fix.changes > 0 && patch)
            fix_as_diff(&fix, path, patch);
        else if (fix.changes > 0 && output_write(path, fix.after))
            tell("%s: applied %u repair%s", path, fix.changes, plural(fix.changes));
        else
            is_good &= fix.changes == 0;
    }
    return is_good;
}

static int gate(Check *check)
{
    Review *review = &check->review;
    Level failing = check->fail_on ? level_named(check->fail_on) : review->scanner->config.fail_on;
    if (review->shard)
        return review_shard(review, failing);
    g_autoptr(loopjury_report) report = run_check(check);
    g_autoptr(GString) patch = check->shows_diff ? g_string_new(NULL) : NULL;
    bool is_good = !report || !(check->fixes || patch) || repair_files(report, patch);
    if (report && check->fixes && json_count(report->tree, "summary.repairs") > 0) {
        loopjury_report_delete(report);
        report = run_check(check);
    }
    if (!report)
        return STATUS_TROUBLE;
    review->shows_notes |= failing == LEVEL_NOTE;
    g_autofree char *text = patch ? g_strdup(patch->str) : review_text(review, report);
    if (review_write(review, report, text) != STATUS_DONE || !is_good)
        return STATUS_TROUBLE;
    return findings_from(report, failing) > 0 ? STATUS_FOUND : STATUS_DONE;
}

int command_check(char **arguments)
{
    g_auto(Check) check = {.review.has_shards = true};
    const GOptionEntry entries[] = {
        {"fail-on", 0, 0, G_OPTION_ARG_FILENAME, &check.fail_on,
         "Fail on error (the default), warning or note", "LEVEL"},
        {"notes", 0, 0, G_OPTION_ARG_NONE, &check.review.shows_notes, "Show notes, not only their number",
         NULL},
        {"fix", 0, 0, G_OPTION_ARG_NONE, &check.fixes, "Apply the proved repairs, then report what is left",
         NULL},
        {"diff", 0, 0, G_OPTION_ARG_NONE, &check.shows_diff, "Print the proved repairs as a patch", NULL},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &check.baseline, "Leave out the findings in FILE", "FILE"},
        {"write-baseline", 0, 0, G_OPTION_ARG_FILENAME, &check.new_baseline,
         "Accept today's findings, in FILE", "FILE"},
        {"changed-since", 0, 0, G_OPTION_ARG_FILENAME, &check.since,
         "Report only on code that changed since this git commit", "REF"},
        {"rules", 0, 0, G_OPTION_ARG_NONE, &check.lists_rules, "List the rules", NULL},
        {0},
    };
    int status = STATUS_DONE;
    if (!review_parse(
            &check.review, arguments,
            "Find races and wrong results in OpenMP directives. Folders are searched for *.c files.\n"
            "The status is 1 for a finding at the failing level, and 2 if some code could not be analysed.",
            entries, &status))
        return status;
    if (misuse(&check))
        return complain_of_usage(misuse(&check));
    if (check.lists_rules)
        return list_rules(check.review.arguments.output);
    if (!review_prepare(&check.review) || !output_is_usable(check.new_baseline, check.review.sources))
        return STATUS_TROUBLE;
    check.review.scanner->only_directed = true;
    /* Only these show each loop's verdict and vote. */
    check.review.scanner->skips_verdicts =
        !check.review.shard && !review_is(&check.review, "json") && !review_is(&check.review, "html");
    g_autoptr(GError) error = NULL;
    check.accepted = check.baseline ? baseline_read(check.baseline, &error) : NULL;
    check.base = check.since && !error ? changes_base(check.since, &error) : NULL;
    if (error)
        return complain("%s", error->message);
    return check.new_baseline ? write_baseline(&check) : gate(&check);
}
