/* The report for a reader: one row a loop. Disagreements are marked in the margin, and only they quote the
 * source. */
#include "fusion/io/terminal.h"
#include "fusion/report/report.h"

#include <string.h>

#define DETAIL "          "

static const char *style_of(const char *verdict)
{
    static const char *const styles[][2] = {
        {"parallel", "32"}, {"conditional", "36"}, {"sequential", "31"}, {"unknown", "33"}};
    for (size_t i = 0; i < G_N_ELEMENTS(styles); i++)
        if (g_str_equal(styles[i][0], verdict))
            return styles[i][1];
    return NULL;
}

static void put_reason(const Page *page, const cJSON *loop, const cJSON *reason)
{
    put(page, NULL, DETAIL "%s", json_text(reason, "message"));
    if (json_count(reason, "line") != json_count(loop, "line"))
        put(page, FAINT, " (line %u)", json_count(reason, "line"));
    end_line(page);
    if (json_is(loop, "fusion.outcome", "disagree"))
        put_excerpts(page, DETAIL, reason, json_first(reason, "accesses"));
}

static int compare_lines(const cJSON *a, const cJSON *b)
{
    return (int)json_count(a, "line") - (int)json_count(b, "line");
}

static void put_influences(const Page *page, const cJSON *loop)
{
    g_autoptr(cJSON) list = cJSON_Duplicate(json_at(loop, "mlm.influences"), true);
    if (!list || !list->child)
        return;
    json_sort(list, compare_lines);
    put(page, NULL, DETAIL "the tokens that moved the model most, with their log-odds:");
    end_line(page);
    for (const cJSON *influence = list->child; influence; influence = influence->next) {
        g_autofree char *note =
            g_strdup_printf("%s %.1f", json_text(influence, "token"), json_number(influence, "shift"));
        if (influence == list->child || compare_lines(influence->prev, influence) != 0)
            put_source(page, DETAIL, influence);
        put_carets(page, DETAIL, influence, NULL, note);
    }
}

static void put_details(const Page *page, const cJSON *loop)
{
    if (json_text(loop, "static.pragma")) {
        put(page, NULL, DETAIL "%s", json_text(loop, "static.pragma"));
        if (cJSON_IsTrue(json_at(loop, "static.reassociates")))
            put(page, FAINT, " (reorders floating-point arithmetic)");
        end_line(page);
    }
    for (const cJSON *assumption = json_first(loop, "static.assumptions"); assumption;
         assumption = assumption->next) {
        put(page, NULL, DETAIL "assuming %s", assumption->valuestring);
        end_line(page);
    }
    for (const cJSON *reason = json_first(loop, "static.reasons"); reason; reason = reason->next)
        put_reason(page, loop, reason);
    put_influences(page, loop);
    if (json_count(loop, "mlm.windows") > 1) {
        put(page, FAINT, DETAIL "the model read this long loop in %u parts", json_count(loop, "mlm.windows"));
        end_line(page);
    }
    if (json_at(loop, "directive")) {
        put(page, FAINT, DETAIL "its own `#pragma %s` is %s%s", json_text(loop, "directive.text"),
            json_is(loop, "directive.status", "race") ? "a " : "", json_text(loop, "directive.status"));
        end_line(page);
    }
}

static void put_vote(const Page *page, const cJSON *loop)
{
    const char *vote = json_text(loop, "mlm.vote");
    double probability = json_number(loop, "mlm.probability");
    put(page, style_of(vote), "%-11s", vote);
    put(page, NULL, "%3.0f%%  ", 100 * MAX(probability, 1 - probability));
    if (json_is(loop, "fusion.outcome", "disagree"))
        put(page, ALERT, "DISAGREE: the model alone %s",
            g_str_equal(vote, "parallel") ? "would be wrong" : "would miss it");
    else
        put(page, FAINT, "%s",
            json_is(loop, "fusion.outcome", "agree") ? "agree" : "undecided: only the model's word");
    put(page, FAINT, "%s", cJSON_IsTrue(json_at(loop, "mlm.confident")) ? "" : " (model unsure)");
}

static void put_loop(const Page *page, const cJSON *loop, unsigned name_width)
{
    const char *verdict = json_text(loop, "static.verdict"), *name = json_text(loop, "function");
    name = name ? name : "";
    put(page, ALERT, "%s", json_is(loop, "fusion.outcome", "disagree") ? ">>" : "  ");
    put(page, BOLD, "%4u  ", json_count(loop, "line"));
    put(page, NULL, "%s%*s  ", name, (int)(name_width - shown_width(name, strlen(name))), "");
    put(page, style_of(verdict), "%-*s", json_at(loop, "mlm") ? 13 : 0, verdict);
    if (json_at(loop, "mlm"))
        put_vote(page, loop);
    end_line(page);
    put_details(page, loop);
}

static void put_file(const Page *page, const cJSON *file)
{
    unsigned name_width = (unsigned)strlen("function");
    bool has_votes = false;
    for (const cJSON *loop = json_first(file, "loops"); loop; loop = loop->next) {
        const char *name = json_text(loop, "function");
        name_width = MAX(name_width, name ? shown_width(name, strlen(name)) : 0);
        has_votes |= json_at(loop, "mlm") != NULL;
    }
    put(page, BOLD, "%s", json_text(file, "path"));
    put(page, NULL, "%s", json_is(file, "status", "ok") ? "" : " (has compile errors)");
    end_line(page);
    put(page, FAINT, "  line  %-*s  prover%s", (int)name_width, "function",
        has_votes ? "       model            outcome" : "");
    end_line(page);
    for (const cJSON *loop = json_first(file, "loops"); loop; loop = loop->next)
        put_loop(page, loop, name_width);
    end_line(page);
}

static void put_counts(const Page *page, const char *title, const cJSON *counts)
{
    put(page, NULL, "  %-13s", title);
    for (const cJSON *count = counts->child; count; count = count->next) {
        bool is_alarming = g_str_equal(count->string, "disagree") && count->valueint > 0;
        put(page, is_alarming ? ALERT : NULL, "%d %s", count->valueint, count->string);
        put(page, NULL, "%s", count->next ? ", " : "");
    }
    end_line(page);
}

static void put_proportion(const Page *page, const char *title, const char *name, const cJSON *proportion)
{
    put(page, NULL, "  %-13s%-10s", title, name);
    if (json_at(proportion, "value"))
        put(page, NULL, "%.2f (95%% interval %.2f to %.2f)", json_number(proportion, "value"),
            json_number(proportion, "interval.low"), json_number(proportion, "interval.high"));
    else
        put(page, NULL, "not defined for these loops");
    end_line(page);
}

static void put_summary(const Page *page, const cJSON *summary)
{
    unsigned loops = json_count(summary, "loops");
    unsigned files = json_count(summary, "files.ok") + json_count(summary, "files.partial");
    put(page, BOLD, "%u loop%s in %u file%s", loops, plural(loops), files, plural(files));
    put_failures(page, summary);
    if (loops > 0)
        put_counts(page, "prover", json_at(summary, "static"));
    if (!json_at(summary, "mlm"))
        return;
    put_counts(page, "jurors", json_at(summary, "outcome"));
    put_proportion(page, "model alone", "precision", json_at(summary, "mlm.precision"));
    put_proportion(page, "", "recall", json_at(summary, "mlm.recall"));
    unsigned open = json_count(summary, "mlm.unverifiable_yes");
    if (open > 0) {
        put(page, NULL, "  %-13swith its %u unverifiable yes%s, precision lies between %.2f and %.2f", "",
            open, open == 1 ? "" : "es", json_number(summary, "mlm.precision.bounds.low"),
            json_number(summary, "mlm.precision.bounds.high"));
        end_line(page);
    }
}

char *report_as_text(const cJSON *report, bool has_colour)
{
    Page page = {g_string_new(NULL), has_colour};
    const cJSON *summary = json_at(report, "summary");
    bool has_findings = false;
    for (const cJSON *file = json_first(report, "files"); file; file = file->next) {
        if (json_first(file, "loops"))
            put_file(&page, file);
        put_findings(&page, file, false);
        has_findings |= json_first(file, "findings") != NULL;
    }
    put_summary(&page, summary);
    if (has_findings) {
        put(&page, NULL, "  %-13s", "findings");
        put_levels(&page, summary, NULL);
        end_line(&page);
    }
    put_gate_summary(&page, summary, false);
    return g_string_free(page.out, FALSE);
}
