/* An audit for a reader, and as tables. */
#include "fusion/audit/audit.h"

#include "fusion/io/table_writer.h"
#include "fusion/report/wording.h"

#include <string.h>

static unsigned assessment_count(const ToolReport *tool)
{
    return tool->assessments->len + tool->strays->len;
}

/* The stray ones come last. */
static const Assessment *assessment_at(const ToolReport *tool, unsigned index)
{
    unsigned placed = tool->assessments->len;
    return index < placed ? tool->assessments->pdata[index] : tool->strays->pdata[index - placed];
}

static void add_counts(Table *table, const Scorecard *scorecard)
{
    table_add(table, "%u", scorecard->claims);
    for (AuditStatus status = 0; status < AUDIT_STATUSES; status++)
        table_add(table, "%u", scorecard->counts[status]);
}

/* The model's row is left to the next tool if it is the same there. */
static bool has_model_row(const GPtrArray *tools, unsigned index)
{
    const Scorecard *model = ((const ToolReport *)tools->pdata[index])->model;
    return model && (index + 1 == tools->len ||
                     memcmp(model, ((const ToolReport *)tools->pdata[index + 1])->model, sizeof *model) != 0);
}

static Table *scorecards(const Audit *audit)
{
    Table *table = table_new((const char *[]){"tool", "claims", "confirmed", "assumed", "refuted", "missed",
                                              "rightly left", "open", "unmatched", "rewritten", NULL});
    for (unsigned i = 0; i < audit->tools->len; i++) {
        const ToolReport *tool = audit->tools->pdata[i];
        bool needs_kind = tool->kind == TOOL_LANES && !g_str_has_suffix(tool->name, "(lanes)");
        table_add_row(table);
        table_add(table, "%s%s", tool->name, needs_kind ? " (lanes)" : "");
        add_counts(table, &tool->scorecard);
        if (!has_model_row(audit->tools, i))
            continue;
        table_add_row(table);
        table_add(table, "the model, on the same loops");
        add_counts(table, tool->model);
    }
    return table;
}

/* NULL if no tool has changed a function. */
static Table *rewrite_cards(const Audit *audit)
{
    g_autoptr(Table) table = table_new(
        (const char *[]){"tool", "changed functions", "equivalent", "assumed", "differs", "open", NULL});
    for (unsigned i = 0; i < audit->tools->len; i++) {
        const ToolReport *tool = audit->tools->pdata[i];
        if (tool->rewrites->len == 0)
            continue;
        table_add_row(table);
        table_add(table, "%s", tool->name);
        table_add(table, "%u", tool->rewrites->len);
        for (RewriteStatus status = 0; status < REWRITE_STATUSES; status++)
            table_add(table, "%u", tool->scorecard.rewrites[status]);
    }
    return table->len > 1 ? g_steal_pointer(&table) : NULL;
}

static void put_rewrites(const Terminal *terminal, const Audit *audit, RewriteStatus status)
{
    for (unsigned i = 0; i < audit->tools->len; i++) {
        const ToolReport *tool = audit->tools->pdata[i];
        for (unsigned j = 0; j < tool->rewrites->len; j++) {
            const RewriteReport *report = tool->rewrites->pdata[j];
            const Rewrite *rewrite = &report->rewrite;
            if (rewrite->status != status)
                continue;
            put(terminal, BOLD, "%s:%u: ", report->path, rewrite->line);
            put(terminal, status == REWRITE_DIFFERS ? "1;31" : "1;33", "%s: %s: ", tool->name,
                rewrite_status_name(status));
            put(terminal, status == REWRITE_DIFFERS ? BOLD : NULL, "%s%s%s", rewrite->function,
                rewrite->function[0] ? "(): " : "", rewrite->message);
            end_line(terminal);
        }
    }
}

static void put_refutation(const Terminal *terminal, const ToolReport *tool, const Assessment *item)
{
    const Finding *finding = item->witness ? item->witness->finding : NULL;
    const ReasonReport *reason = item->witness ? item->witness->reason : NULL;
    put(terminal, FAINT, "%s:%u: %s: ", item->claim->path, item->claim->line, tool->name);
    put(terminal, NULL, "%s%s", tool->kind == TOOL_DIRECTIVES ? "#pragma " : "", item->claim->text);
    end_line(terminal);
    if (reason)
        put_excerpts(terminal, "", &reason->at, earlier_access(reason->accesses));
    if (finding)
        put_excerpts(terminal, "", &finding->at, earlier_access(finding->accesses));
    if (finding && finding->fix_it) {
        put(terminal, FAINT, "      = ");
        put(terminal, NULL, "fix: %s", finding->fix_it->message);
        end_line(terminal);
    }
    if (item->loop && item->loop->vote) {
        put(terminal, FAINT, "      = the model votes %s, and the prover calls the loop %s",
            answer_name(item->loop->vote->answer), verdict_name(item->loop->verdict->kind));
        end_line(terminal);
    }
    end_line(terminal);
}

static void put_assessment(const Terminal *terminal, const ToolReport *tool, const Assessment *item)
{
    bool is_refuted = item->status == AUDIT_REFUTED;
    put(terminal, BOLD, "%s:%u: ", item->path, item->line);
    put(terminal, is_refuted ? "1;31" : "1;33", "%s: %s%s: ", tool->name, audit_status_name(item->status),
        item->loop || item->is_explained || item->status == AUDIT_UNMATCHED ? "" : ", and unmatched");
    put(terminal, is_refuted ? BOLD : NULL, "%s", item->message);
    end_line(terminal);
    if (is_refuted)
        put_refutation(terminal, tool, item);
}

static bool is_note(const Assessment *item)
{
    return (item->loop || item->is_explained) && item->claim &&
           (item->status == AUDIT_ASSUMED || item->status == AUDIT_OPEN);
}

static bool is_wrong_or_unmatched(const Assessment *item)
{
    return !(item->loop || item->is_explained) || item->status == AUDIT_REFUTED ||
           item->status == AUDIT_UNMATCHED;
}

/* Those that are refuted, or all others that are listed. Returns how many of them are notes. */
static unsigned put_assessments(const Terminal *terminal, const Audit *audit, bool are_refuted,
                                bool shows_notes)
{
    unsigned notes = 0;
    for (unsigned i = 0; i < audit->tools->len; i++) {
        const ToolReport *tool = audit->tools->pdata[i];
        for (unsigned j = 0; j < assessment_count(tool); j++) {
            const Assessment *item = assessment_at(tool, j);
            if ((item->status == AUDIT_REFUTED) != are_refuted)
                continue;
            notes += is_note(item);
            if (is_note(item) ? shows_notes : is_wrong_or_unmatched(item) || item->status == AUDIT_MISSED)
                put_assessment(terminal, tool, item);
        }
    }
    return notes;
}

static void put_gaps(const Terminal *terminal, const ToolReport *tool)
{
    unsigned absent = tool->not_covered->len, errors = tool->errors->len;
    g_autoptr(GString) text = g_string_new(NULL);
    if (absent > 0)
        g_string_append_printf(text, "has nothing for %u original%s, which %s not counted", absent,
                               plural(absent), absent == 1 ? "is" : "are");
    if (errors > 0)
        g_string_append_printf(text, "%shas %u input%s that could not be read in full",
                               absent > 0 ? ", and " : "", errors, plural(errors));
    if (text->len == 0)
        return;
    put(terminal, NULL, "%s %s", tool->name, text->str);
    end_line(terminal);
}

/* Refutations come last, next to the scorecards, where a reader looks first. */
char *audit_as_text(const Audit *audit, bool has_colour, bool shows_notes)
{
    Terminal terminal = {g_string_new(NULL), has_colour};
    unsigned notes = put_assessments(&terminal, audit, false, shows_notes);
    if (shows_notes)
        put_rewrites(&terminal, audit, REWRITE_ASSUMED);
    put_rewrites(&terminal, audit, REWRITE_OPEN);
    if (terminal.out->len > 0)
        end_line(&terminal);
    put_assessments(&terminal, audit, true, shows_notes);
    size_t length = terminal.out->len;
    put_rewrites(&terminal, audit, REWRITE_DIFFERS);
    if (terminal.out->len > length)
        end_line(&terminal);
    g_autoptr(Table) table = scorecards(audit), changes = rewrite_cards(audit);
    put_table(&terminal, table);
    if (changes) {
        end_line(&terminal);
        put_table(&terminal, changes);
    }
    for (unsigned i = 0; i < audit->tools->len; i++)
        put_gaps(&terminal, audit->tools->pdata[i]);
    if (notes > 0 && !shows_notes) {
        put(&terminal, FAINT, "`loopjury audit --notes` lists the %u claim%s that %s assumed or open", notes,
            plural(notes), notes == 1 ? "is" : "are");
        end_line(&terminal);
    }
    return g_string_free(terminal.out, FALSE);
}

static void add_row(Table *table, const Assessment *item)
{
    const LoopReport *loop = item->loop;
    table_add_row(table);
    table_add(table, "%s", item->tool);
    table_add(table, "%s", item->path);
    table_add(table, "%u", item->line);
    table_add(table, "%s", loop && loop->function ? loop->function : "");
    table_add(table, "%s", audit_status_name(item->status));
    table_add(table, "%s", item->claim ? item->claim->text : "");
    table_add(table, "%s", loop ? verdict_name(loop->verdict->kind) : "");
    table_add(table, "%s", loop && loop->vote ? answer_name(loop->vote->answer) : "");
    table_add(table, "%s", item->message);
}

/* A function's row has the claim `rewrite`, and no votes. */
static void add_rewrites(Table *table, const ToolReport *tool, bool is_whole)
{
    for (unsigned i = 0; i < tool->rewrites->len; i++) {
        const RewriteReport *report = tool->rewrites->pdata[i];
        if (!is_whole && report->rewrite.status < REWRITE_DIFFERS)
            continue;
        table_add_row(table);
        table_add(table, "%s", tool->name);
        table_add(table, "%s", report->path);
        table_add(table, "%u", report->rewrite.line);
        const char *cells[] = {
            report->rewrite.function, rewrite_status_name(report->rewrite.status), "rewrite", "", "",
            report->rewrite.message};
        for (size_t j = 0; j < G_N_ELEMENTS(cells); j++)
            table_add(table, "%s", cells[j]);
    }
}

static Table *assessments(const Audit *audit, bool is_whole)
{
    Table *table = table_new((const char *[]){"tool", "file", "line", "function", "status", "claim", "prover",
                                              "model", "message", NULL});
    for (unsigned i = 0; i < audit->tools->len; i++) {
        const ToolReport *tool = audit->tools->pdata[i];
        for (unsigned j = 0; j < assessment_count(tool); j++)
            if (is_whole || is_wrong_or_unmatched(assessment_at(tool, j)))
                add_row(table, assessment_at(tool, j));
        add_rewrites(table, tool, is_whole);
    }
    return table;
}

char *audit_as_markdown(const Audit *audit)
{
    g_autoptr(Table) cards = scorecards(audit), changes = rewrite_cards(audit),
                     listed = assessments(audit, false);
    GString *out = g_string_new(NULL);
    append_markdown_table(out, cards);
    if (changes)
        append_markdown_table(g_string_append_c(out, '\n'), changes);
    if (listed->len > 1)
        append_markdown_table(
            g_string_append(out, "\nRefuted and unmatched loops, and rewrites that differ or are open:\n\n"),
            listed);
    return g_string_free(out, FALSE);
}

char *audit_as_csv(const Audit *audit)
{
    g_autoptr(Table) table = assessments(audit, true);
    GString *out = g_string_new(NULL);
    append_csv_table(out, table);
    return g_string_free(out, FALSE);
}
