/* An evaluation as tables. */
#include "fusion/eval/evaluation.h"
#include "fusion/io/table_writer.h"

static const char *const cells[] = {"true-positive", "false-positive", "true-negative", "false-negative"};
static const char *const figures[] = {"precision", "recall", "accuracy", "f1"};
static const char *const sets[] = {"all", "open", "open_confident"};

static void add_matrix(Sheet *sheet, const cJSON *voter)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        sheet_add(sheet, "%u", json_count(json_at(voter, "confusion"), cells[i]));
}

static Sheet *scores_of(const cJSON *set)
{
    Sheet *sheet = sheet_new(
        (const char *[]){"voter", "TP", "FP", "TN", "FN", "precision", "recall", "accuracy", "F1", NULL});
    for (const cJSON *voter = json_first(set, "voters"); voter; voter = voter->next) {
        sheet_add_row(sheet);
        sheet_add(sheet, "%s", json_text(voter, "name"));
        add_matrix(sheet, voter);
        for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
            const cJSON *figure = json_at(voter, figures[i]);
            if (json_at(figure, "value"))
                sheet_add(sheet, "%.3f (%.2f-%.2f)", json_number(figure, "value"),
                          json_number(figure, "interval.low"), json_number(figure, "interval.high"));
            else
                sheet_add(sheet, "none");
        }
    }
    return sheet;
}

/* Each voter against each of ours. */
static Sheet *comparisons_of(const cJSON *set)
{
    Sheet *sheet = sheet_new((const char *[]){"voter", "answers", NULL});
    unsigned jurors = 0;
    for (const cJSON *voter = json_first(set, "voters"); json_is(voter, "kind", "juror");
         voter = voter->next, jurors++)
        sheet_add(sheet, "against %s", json_text(voter, "name"));
    for (const cJSON *voter = json_first(set, "voters"); voter; voter = voter->next) {
        sheet_add_row(sheet);
        sheet_add(sheet, "%s", json_text(voter, "name"));
        sheet_add(sheet, "%u", json_count(voter, "answers"));
        const cJSON *other = json_first(voter, "mcnemar");
        for (unsigned i = 0; i < jurors; i++, other = other->next) {
            double p = json_number(other, "p");
            sheet_add(sheet, "%u to %u, p%s%.3f", json_count(other, "only_this_right"),
                      json_count(other, "only_voter_right"), p < 0.001 ? "<" : "=", MAX(p, 0.001));
        }
    }
    return sheet;
}

typedef struct {
    Page page;
    bool is_markdown;
} View;

static void put_section(const View *view, const char *title, Sheet *taken)
{
    g_autoptr(Sheet) sheet = taken;
    put(&view->page, sheet ? BOLD : NULL, "%s", title);
    end_line(&view->page);
    if (sheet && view->is_markdown)
        append_markdown_sheet(g_string_append_c(view->page.out, '\n'), sheet);
    else if (sheet)
        put_sheet(&view->page, sheet);
    end_line(&view->page);
}

static void put_set(const View *view, const cJSON *set, const char *which)
{
    unsigned loops = json_count(set, "loops");
    g_autofree char *title =
        g_strdup_printf("%u loop%s %s, %u parallel; the commoner label is right for %.3f", loops,
                        plural(loops), which, json_count(set, "parallel"), json_number(set, "majority"));
    if (loops > 0)
        put_section(view, title, scores_of(set));
}

static char *describe(const cJSON *evaluation, View view)
{
    bool has_labels = json_at(evaluation, "labels") != NULL;
    put_set(&view, json_at(evaluation, "all"), has_labels ? "with a label" : "that the prover decided");
    put_section(&view,
                "McNemar's test: the loops that only the row gets right, to those that only the column does",
                comparisons_of(json_at(evaluation, "all")));
    put_set(&view, json_at(evaluation, "open"), "that the prover left open");
    put_set(&view, json_at(evaluation, "open_confident"), "of those with a confident vote");
    g_autoptr(GString) notes = g_string_new("Intervals are at 95%. No answer counts as sequential.");
    if (json_at(evaluation, "mlm.calibration.error"))
        g_string_append_printf(notes, " The model's calibration error is %.3f.",
                               json_number(evaluation, "mlm.calibration.error"));
    put_section(&view, notes->str, NULL);
    unsigned left_out = json_count(evaluation, "without_truth") +
                        (unsigned)cJSON_GetArraySize(json_at(evaluation, "unmatched"));
    g_string_printf(
        notes,
        has_labels ? "Left out: %u row%s without a loop."
                   : "The prover is the truth here, so it and fusion cannot err. Left out: %u open loop%s.",
        left_out, plural(left_out));
    if (left_out > 0 || !has_labels)
        put_section(&view, notes->str, NULL);
    return g_string_free(g_string_truncate(view.page.out, view.page.out->len - 1), FALSE);
}

char *evaluation_as_text(const cJSON *evaluation, bool has_colour)
{
    return describe(evaluation, (View){{g_string_new(NULL), has_colour}, false});
}

char *evaluation_as_markdown(const cJSON *evaluation)
{
    return describe(evaluation, (View){{g_string_new(NULL), false}, true});
}

static void add_number(Sheet *sheet, const cJSON *object, const char *path)
{
    if (json_at(object, path))
        sheet_add(sheet, "%.4g", json_number(object, path));
    else
        sheet_add(sheet, "%s", "");
}

static void add_record(Sheet *sheet, const char *set, const cJSON *voter, bool has_model)
{
    sheet_add_row(sheet);
    sheet_add(sheet, "%s", set);
    sheet_add(sheet, "%s", json_text(voter, "name"));
    sheet_add(sheet, "%u", json_count(voter, "answers"));
    add_matrix(sheet, voter);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        add_number(sheet, json_at(voter, figures[i]), "value");
        add_number(sheet, json_at(voter, figures[i]), "interval.low");
        add_number(sheet, json_at(voter, figures[i]), "interval.high");
    }
    for (int juror = 0; juror < (has_model ? 3 : 1); juror++)
        add_number(sheet, cJSON_GetArrayItem(json_at(voter, "mcnemar"), juror), "p");
}

char *evaluation_as_csv(const cJSON *evaluation)
{
    g_autoptr(Sheet) sheet =
        sheet_new((const char *[]){"loops", "voter", "answers", "tp", "fp", "tn", "fn", NULL});
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        sheet_add(sheet, "%s", figures[i]);
        sheet_add(sheet, "%s_low", figures[i]);
        sheet_add(sheet, "%s_high", figures[i]);
    }
    sheet_add(sheet, "p_prover");
    sheet_add(sheet, "p_model");
    sheet_add(sheet, "p_fusion");
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++)
        for (const cJSON *voter = json_first(json_at(evaluation, sets[i]), "voters"); voter;
             voter = voter->next)
            add_record(sheet, sets[i], voter, json_at(evaluation, "mlm") != NULL);
    GString *out = g_string_new(NULL);
    append_csv_sheet(out, sheet);
    return g_string_free(out, FALSE);
}
