/* Findings as a compiler would print them, and the lines that sum a check up. */
#include "fusion/io/terminal.h"
#include "fusion/report/report.h"

static void put_finding(const Page *page, const char *path, const cJSON *finding)
{
    static const char *const styles[LEVEL_COUNT] = {"1;36", "1;33", "1;31"};
    const cJSON *cause = json_at(finding, "cause"), *directive = json_at(finding, "directive");
    const char *level = json_text(finding, "level");
    put(page, BOLD, "%s:%u:%u: ", path, json_count(finding, "line"), json_count(finding, "column"));
    put(page, styles[level_named(level)], "%s: ", level);
    put(page, BOLD, "%s", json_text(finding, "message"));
    put(page, FAINT, " [%s]", json_text(finding, "rule"));
    end_line(page);
    if (directive && json_count(directive, "line") < json_count(finding, "line") &&
        json_text(directive, "source")) {
        put(page, FAINT, "%5u | %s", json_count(directive, "line"), json_text(directive, "source"));
        end_line(page);
    }
    put_excerpts(page, "", finding, cause ? cause : json_first(finding, "accesses"));
    if (json_at(finding, "repair")) {
        put(page, FAINT, "      = ");
        put(page, "1;32", "fix: ");
        put(page, NULL, "%s", json_text(finding, "repair.message"));
        end_line(page);
    }
    end_line(page);
}

void put_findings(const Page *page, const cJSON *file, bool shows_notes)
{
    for (const cJSON *finding = json_first(file, "findings"); finding; finding = finding->next)
        if (shows_notes || !json_is(finding, "level", "note"))
            put_finding(page, json_text(file, "path"), finding);
}

typedef struct {
    const char *path, *noun, *rest;
} Tally;

/* A line with those of the counts that are not 0. */
static void put_tallies(const Page *page, const char *title, const cJSON *summary, const Tally *tallies)
{
    bool is_first = true;
    for (; tallies->path; tallies++) {
        unsigned count = json_count(summary, tallies->path);
        if (count == 0)
            continue;
        put(page, NULL, is_first ? "  %-13s" : "%s", is_first ? title : ", ");
        put(page, NULL, "%u %s%s%s", count, tallies->noun, tallies->rest[0] == ' ' ? plural(count) : "",
            tallies->rest);
        is_first = false;
    }
    if (!is_first)
        end_line(page);
}

void put_gate_summary(const Page *page, const cJSON *summary, bool shows_notes)
{
    put_tallies(page, "directives", summary,
                (const Tally[]){{"directives.safe", "safe", ""},
                                {"directives.conditional", "conditional", ""},
                                {"directives.unproven", "unproven", ""},
                                {"directives.race", "with a race", ""},
                                {0}});
    put_tallies(page, "silenced", summary,
                (const Tally[]){{"silenced.comment", "by comments", ""},
                                {"silenced.configuration", "by the configuration", ""},
                                {"silenced.baseline", "by the baseline", ""},
                                {"silenced.unchanged", "in unchanged code", ""},
                                {0}});
    put_tallies(page, "not read", summary,
                (const Tally[]){{"skipped.directives", "directive", " that #if leaves out"},
                                {"skipped.other_languages", "file", " in other languages"},
                                {"skipped.excluded", "file", " by `exclude`"},
                                {"skipped.not_built", "file", " with no compile command"},
                                {0}});
    unsigned notes = json_count(summary, "findings.note"), repairs = json_count(summary, "repairs");
    if (notes > 0 && !shows_notes) {
        put(page, FAINT, "`loopjury check --notes` shows the note%s", plural(notes));
        end_line(page);
    }
    if (repairs > 0) {
        put(page, FAINT, "`loopjury check --fix` applies %u repair%s, and --diff shows %s", repairs,
            plural(repairs), repairs == 1 ? "it" : "them");
        end_line(page);
    }
}

void put_levels(const Page *page, const cJSON *summary, const char *style)
{
    for (Level level = LEVEL_COUNT; level-- > 0;) {
        unsigned count = json_count(json_at(summary, "findings"), level_name(level));
        put(page, style, "%u %s%s%s", count, level_name(level), plural(count), level > 0 ? ", " : "");
    }
}

void put_outcome(const Page *page, const cJSON *summary, bool shows_notes)
{
    unsigned files = json_count(summary, "files.ok") + json_count(summary, "files.partial");
    put_levels(page, summary, BOLD);
    put(page, BOLD, " in %u file%s", files, plural(files));
    put_failures(page, summary);
    put_gate_summary(page, summary, shows_notes);
}

void put_failures(const Page *page, const cJSON *summary)
{
    unsigned broken = json_count(summary, "files.partial") + json_count(summary, "files.failed");
    if (broken > 0)
        put(page, NULL, "; %u input%s could not be analysed in full", broken, plural(broken));
    end_line(page);
}

char *report_as_diagnostics(const cJSON *report, bool has_colour, bool shows_notes)
{
    Page page = {g_string_new(NULL), has_colour};
    for (const cJSON *file = json_first(report, "files"); file; file = file->next)
        put_findings(&page, file, shows_notes);
    put_outcome(&page, json_at(report, "summary"), shows_notes);
    return g_string_free(page.out, FALSE);
}
