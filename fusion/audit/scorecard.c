/* An audit for a reader, and as tables. */
#include "fusion/audit/audit.h"

#include "fusion/io/table_writer.h"

/* A ruling with its place: in an original, or for a stray one, where the tool has it. */
typedef struct {
    const cJSON *tool, *ruling;
    const char *path;
    const cJSON *loop; /* NULL for a stray one */
} Case;

/* Tool by tool. */
static GArray *cases_of(const cJSON *report)
{
    GArray *cases = g_array_new(FALSE, FALSE, sizeof(Case));
    for (const cJSON *tool = json_first(report, "tools"); tool; tool = tool->next) {
        for (const cJSON *file = json_first(report, "files"); file; file = file->next)
            for (const cJSON *loop = json_first(file, "loops"); loop; loop = loop->next)
                for (const cJSON *ruling = json_first(loop, "audit"); ruling; ruling = ruling->next)
                    if (json_is(ruling, "tool", json_text(tool, "name")))
                        g_array_append_vals(cases, &(Case){tool, ruling, json_text(file, "path"), loop}, 1);
        for (const cJSON *ruling = json_first(tool, "unmatched"); ruling; ruling = ruling->next)
            g_array_append_vals(cases, &(Case){tool, ruling, json_text(ruling, "path"), NULL}, 1);
    }
    return cases;
}

static unsigned line_of(const Case *item)
{
    return json_count(item->loop ? item->loop : item->ruling, "line");
}

static void add_counts(Sheet *sheet, const cJSON *counts)
{
    for (const cJSON *count = counts->child; count; count = count->next)
        sheet_add(sheet, "%d", count->valueint);
}

static Sheet *scorecards(const cJSON *report)
{
    Sheet *sheet = sheet_new((const char *[]){"tool", "claims", "confirmed", "assumed", "refuted", "missed",
                                              "rightly left", "open", "unmatched", NULL});
    for (const cJSON *tool = json_first(report, "tools"); tool; tool = tool->next) {
        bool needs_kind =
            json_is(tool, "kind", "lanes") && !g_str_has_suffix(json_text(tool, "name"), "(lanes)");
        sheet_add_row(sheet);
        sheet_add(sheet, "%s%s", json_text(tool, "name"), needs_kind ? " (lanes)" : "");
        add_counts(sheet, json_at(tool, "scorecard"));
        if (!json_at(tool, "model") ||
            cJSON_Compare(json_at(tool, "model"), json_at(tool->next, "model"), true))
            continue;
        sheet_add_row(sheet);
        sheet_add(sheet, "the model, on the same loops");
        add_counts(sheet, json_at(tool, "model"));
    }
    return sheet;
}

static void put_refutation(const Page *page, const Case *item)
{
    const cJSON *claim = json_at(item->ruling, "claim"), *witness = json_at(item->ruling, "witness");
    put(page, FAINT, "%s:%u: %s: ", json_text(claim, "path"), json_count(claim, "line"),
        json_text(item->tool, "name"));
    put(page, NULL, "%s%s", json_is(item->tool, "kind", "directives") ? "#pragma " : "",
        json_text(claim, "text"));
    end_line(page);
    if (witness)
        put_excerpts(page, "", witness, json_first(witness, "accesses"));
    if (json_at(witness, "repair")) {
        put(page, FAINT, "      = ");
        put(page, NULL, "fix: %s", json_text(witness, "repair.message"));
        end_line(page);
    }
    if (json_at(item->loop, "mlm")) {
        put(page, FAINT, "      = the model votes %s, and the prover calls the loop %s",
            json_text(item->loop, "mlm.vote"), json_text(item->loop, "static.verdict"));
        end_line(page);
    }
    end_line(page);
}

static void put_case(const Page *page, const Case *item)
{
    const char *status = json_text(item->ruling, "status");
    bool is_refuted = g_str_equal(status, "refuted");
    put(page, BOLD, "%s:%u: ", item->path, line_of(item));
    put(page, is_refuted ? "1;31" : "1;33", "%s: %s%s: ", json_text(item->tool, "name"), status,
        item->loop || g_str_equal(status, "unmatched") ? "" : ", and unmatched");
    put(page, is_refuted ? BOLD : NULL, "%s", json_text(item->ruling, "message"));
    end_line(page);
    if (is_refuted)
        put_refutation(page, item);
}

static void put_gaps(const Page *page, const cJSON *report)
{
    for (const cJSON *tool = json_first(report, "tools"); tool; tool = tool->next) {
        unsigned absent = (unsigned)cJSON_GetArraySize(json_at(tool, "not_covered")),
                 errors = (unsigned)cJSON_GetArraySize(json_at(tool, "errors"));
        g_autoptr(GString) text = g_string_new(NULL);
        if (absent > 0)
            g_string_append_printf(text, "has nothing for %u original%s, which %s not counted", absent,
                                   plural(absent), absent == 1 ? "is" : "are");
        if (errors > 0)
            g_string_append_printf(text, "%shas %u input%s that could not be read in full",
                                   absent > 0 ? ", and " : "", errors, plural(errors));
        if (text->len == 0)
            continue;
        put(page, NULL, "%s %s", json_text(tool, "name"), text->str);
        end_line(page);
    }
}

/* Refutations come last, next to the scorecards, where a reader looks first. */
char *audit_as_text(const cJSON *report, bool has_colour, bool shows_notes)
{
    Page page = {g_string_new(NULL), has_colour};
    g_autoptr(GArray) cases = cases_of(report);
    unsigned notes = 0;
    for (unsigned round = 0; round < 2; round++) {
        for (unsigned i = 0; i < cases->len; i++) {
            const Case *item = &g_array_index(cases, Case, i);
            const char *status = json_text(item->ruling, "status");
            bool is_note = item->loop && json_at(item->ruling, "claim") &&
                           g_strv_contains((const char *[]){"assumed", "open", NULL}, status);
            bool is_listed =
                is_note ? shows_notes
                        : !item->loop ||
                              !g_strv_contains((const char *[]){"confirmed", "rightly-left", "open", NULL},
                                               status);
            notes += is_note && round == 0;
            if (is_listed && g_str_equal(status, "refuted") == (round == 1))
                put_case(&page, item);
        }
        if (round == 0 && page.out->len > 0)
            end_line(&page);
    }
    g_autoptr(Sheet) sheet = scorecards(report);
    put_sheet(&page, sheet);
    put_gaps(&page, report);
    if (notes > 0 && !shows_notes) {
        put(&page, FAINT, "`loopjury audit --notes` lists the %u claim%s that %s assumed or open", notes,
            plural(notes), notes == 1 ? "is" : "are");
        end_line(&page);
    }
    return g_string_free(page.out, FALSE);
}

static void add_text(Sheet *sheet, const cJSON *object, const char *path)
{
    sheet_add(sheet, "%s", json_text(object, path) ? json_text(object, path) : "");
}

static Sheet *rulings(const cJSON *report, bool is_whole)
{
    Sheet *sheet = sheet_new((const char *[]){"tool", "file", "line", "function", "status", "claim", "prover",
                                              "model", "message", NULL});
    g_autoptr(GArray) cases = cases_of(report);
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *item = &g_array_index(cases, Case, i);
        if (!is_whole && item->loop && !json_is(item->ruling, "status", "refuted") &&
            !json_is(item->ruling, "status", "unmatched"))
            continue;
        sheet_add_row(sheet);
        add_text(sheet, item->tool, "name");
        sheet_add(sheet, "%s", item->path);
        sheet_add(sheet, "%u", line_of(item));
        add_text(sheet, item->loop, "function");
        add_text(sheet, item->ruling, "status");
        add_text(sheet, item->ruling, "claim.text");
        add_text(sheet, item->loop, "static.verdict");
        add_text(sheet, item->loop, "mlm.vote");
        add_text(sheet, item->ruling, "message");
    }
    return sheet;
}

char *audit_as_markdown(const cJSON *report)
{
    g_autoptr(Sheet) cards = scorecards(report), listed = rulings(report, false);
    GString *out = g_string_new(NULL);
    append_markdown_sheet(out, cards);
    if (listed->len > 1)
        append_markdown_sheet(g_string_append(out, "\nRefuted and unmatched loops:\n\n"), listed);
    return g_string_free(out, FALSE);
}

char *audit_as_csv(const cJSON *report)
{
    g_autoptr(Sheet) sheet = rulings(report, true);
    GString *out = g_string_new(NULL);
    append_csv_sheet(out, sheet);
    return g_string_free(out, FALSE);
}
