#include "fusion/format/diagnostics.h"

#include "fusion/format/format.h"
#include "fusion/report/tallies.h"

enum { MAX_CAUSES = 10 };

static void put_finding(const Terminal *terminal, const char *path, const Finding *finding)
{
    static const char *const styles[LEVEL_COUNT] = {"1;36", "1;33", "1;31"};
    put(terminal, BOLD, "%s:%u:%u: ", path, finding->at.line, finding->at.column);
    put(terminal, styles[finding->level], "%s: ", level_name(finding->level));
    put(terminal, BOLD, "%s", finding->message);
    put(terminal, FAINT, " [%s]", rule_name(finding->rule));
    end_line(terminal);
    const Snippet *directive = finding->directive ? &finding->directive->at : NULL;
    if (directive && directive->line < finding->at.line && directive->source) {
        put(terminal, FAINT, "%5u | %s", directive->line, directive->source);
        end_line(terminal);
    }
    put_excerpts(terminal, "", &finding->at,
                 finding->cause ? &finding->cause->at : earlier_access(finding->accesses));
    for (unsigned i = 1; finding->blockers && i < finding->blockers->len; i++) {
        const Blocker *blocker = finding->blockers->pdata[i];
        put(terminal, FAINT, "      = ");
        put(terminal, styles[finding->level], "also: ");
        put(terminal, NULL, "%s", blocker->message);
        end_line(terminal);
        put_excerpts(terminal, "", &blocker->at, NULL);
    }
    if (finding->fix_it) {
        put(terminal, FAINT, "      = ");
        put(terminal, "1;32", "fix: ");
        put(terminal, NULL, "%s", finding->fix_it->message);
        end_line(terminal);
    }
    end_line(terminal);
}

void put_findings(const Terminal *terminal, const FileReport *file, bool shows_notes)
{
    for (unsigned i = 0; i < file->findings->len; i++) {
        const Finding *finding = file->findings->pdata[i];
        if (shows_notes || finding->level != LEVEL_NOTE)
            put_finding(terminal, file->path, finding);
    }
}

static void put_tally(const Terminal *terminal, const Summary *summary, TallyKind kind)
{
    g_autofree char *text = tally_text(summary, kind);
    if (!text)
        return;
    put(terminal, NULL, "  %-13s%s", tally_title(kind), text);
    end_line(terminal);
}

static void put_cause(const Terminal *terminal, const char *title, const CauseGroup *group)
{
    unsigned count = group->loops > 0 ? group->loops : group->regions;
    put(terminal, NULL, "  %-13s", title);
    put(terminal, BOLD, "%u%s%s wait%s on %s", count, group->loops > 0 ? "" : " region",
        group->loops > 0 ? "" : plural(count), count == 1 ? "s" : "", group->description);
    if (group->alone > 0 && group->alone < group->loops)
        put(terminal, NULL, ", %u of them on nothing else", group->alone);
    else if (group->alone < group->loops)
        put(terminal, NULL, ", among other causes");
    if (group->loops > 0 && group->regions > 0)
        put(terminal, NULL, ", and so %s %u region%s", group->regions == 1 ? "does" : "do", group->regions,
            plural(group->regions));
    put(terminal, FAINT, " (%s%s:%u)", group->loops + group->regions > 1 ? "first at " : "", group->path,
        group->line);
    end_line(terminal);
    put(terminal, NULL, "  %-13s  %s", "", group->remedy);
    end_line(terminal);
}

static void put_causes(const Terminal *terminal, const GPtrArray *groups)
{
    for (unsigned i = 0; groups && i < MIN(groups->len, MAX_CAUSES); i++)
        put_cause(terminal, i == 0 ? "unproven" : "", groups->pdata[i]);
    if (groups && groups->len > MAX_CAUSES) {
        put(terminal, FAINT, "  %-13sand %u rarer cause%s, which `--format json` and `--format html` list",
            "", groups->len - MAX_CAUSES, plural(groups->len - MAX_CAUSES));
        end_line(terminal);
    }
}

void put_gate_summary(const Terminal *terminal, const Summary *summary, bool shows_notes)
{
    put_tally(terminal, summary, TALLY_DIRECTIVES);
    put_causes(terminal, summary->causes);
    for (TallyKind kind = TALLY_UNCHECKED; kind < TALLY_KINDS; kind++)
        put_tally(terminal, summary, kind);
    unsigned notes = summary->findings[LEVEL_NOTE], repairs = summary->repairs;
    if (notes > 0 && !shows_notes) {
        put(terminal, FAINT, "`loopjury check --notes` shows the note%s", plural(notes));
        end_line(terminal);
    }
    if (repairs > 0) {
        put(terminal, FAINT, "`loopjury check --fix` applies %u repair%s, and --diff shows %s", repairs,
            plural(repairs), repairs == 1 ? "it" : "them");
        end_line(terminal);
    }
}

void put_levels(const Terminal *terminal, const Summary *summary, const char *style)
{
    for (Level level = LEVEL_COUNT; level-- > 0;) {
        unsigned count = summary->findings[level];
        put(terminal, style, "%u %s%s%s", count, level_name(level), plural(count), level > 0 ? ", " : "");
    }
}

void put_outcome(const Terminal *terminal, const Summary *summary, bool shows_notes)
{
    unsigned files = summary->files[FILE_OK] + summary->files[FILE_PARTIAL];
    put_levels(terminal, summary, BOLD);
    put(terminal, BOLD, " in %u file%s", files, plural(files));
    put_failures(terminal, summary);
    put_gate_summary(terminal, summary, shows_notes);
}

void put_failures(const Terminal *terminal, const Summary *summary)
{
    unsigned broken = summary->files[FILE_PARTIAL] + summary->files[FILE_FAILED];
    if (broken > 0)
        put(terminal, NULL, "; %u input%s could not be analysed in full", broken, plural(broken));
    end_line(terminal);
}

char *report_as_diagnostics(const Report *report, const ViewOptions *options)
{
    Terminal terminal = {g_string_new(NULL), options->has_colour};
    for (unsigned i = 0; i < report->files->len; i++)
        put_findings(&terminal, report->files->pdata[i], options->shows_notes);
    put_outcome(&terminal, &report->summary, options->shows_notes);
    return g_string_free(terminal.out, FALSE);
}
