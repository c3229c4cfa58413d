/* An evaluation as tables. */
#include "fusion/eval/views.h"

#include <math.h>

enum { FIGURES = 4 };

static const char *const figure_names[FIGURES] = {"precision", "recall", "accuracy", "f1"};

static const Proportion *figure_at(const Scores *scores, size_t index)
{
    return (const Proportion *[FIGURES]){&scores->precision, &scores->recall, &scores->accuracy,
                                         &scores->f1}[index];
}

static void add_matrix(Table *table, const Confusion *confusion)
{
    table_add(table, "%u", confusion->counts[true][true]);
    table_add(table, "%u", confusion->counts[false][true]);
    table_add(table, "%u", confusion->counts[false][false]);
    table_add(table, "%u", confusion->counts[true][false]);
}

static Table *score_table(const LoopSet *set)
{
    Table *table = table_new(
        (const char *[]){"voter", "TP", "FP", "TN", "FN", "precision", "recall", "accuracy", "F1", NULL});
    for (unsigned i = 0; i < set->voters->len; i++) {
        const VoterScore *voter = set->voters->pdata[i];
        table_add_row(table);
        table_add(table, "%s", voter->name);
        add_matrix(table, &voter->scores.confusion);
        for (size_t j = 0; j < FIGURES; j++) {
            const Proportion *figure = figure_at(&voter->scores, j);
            if (isnan(figure->value))
                table_add(table, "none");
            else
                table_add(table, "%.3f (%.2f-%.2f)", figure->value, figure->interval.low,
                          figure->interval.high);
        }
    }
    return table;
}

static unsigned count_jurors(const LoopSet *set)
{
    unsigned jurors = 0;
    for (unsigned i = 0; i < set->voters->len; i++)
        jurors += ((const VoterScore *)set->voters->pdata[i])->kind == VOTER_KIND_JUROR;
    return jurors;
}

/* Each voter against each of ours. */
static Table *comparison_table(const LoopSet *set)
{
    Table *table = table_new((const char *[]){"voter", "answers", NULL});
    unsigned jurors = count_jurors(set);
    for (unsigned i = 0; i < jurors; i++)
        table_add(table, "against %s", ((const VoterScore *)set->voters->pdata[i])->name);
    for (unsigned i = 0; i < set->voters->len; i++) {
        const VoterScore *voter = set->voters->pdata[i];
        table_add_row(table);
        table_add(table, "%s", voter->name);
        table_add(table, "%u", voter->answers);
        for (unsigned j = 0; j < jurors; j++) {
            const Comparison *test = voter->comparisons->pdata[j];
            table_add(table, "%u to %u, p%s%.3f", test->only_this_right, test->only_other_right,
                      test->p < 0.001 ? "<" : "=", MAX(test->p, 0.001));
        }
    }
    return table;
}

static void section_free(void *section)
{
    g_free(((EvaluationSection *)section)->title);
    g_clear_pointer(&((EvaluationSection *)section)->table, g_ptr_array_unref);
    g_free(section);
}

static void add_section(GPtrArray *sections, const char *title, Table *taken)
{
    g_ptr_array_add(sections,
                    g_memdup2(&(EvaluationSection){g_strdup(title), taken}, sizeof(EvaluationSection)));
}

static void add_set(GPtrArray *sections, const LoopSet *set, const char *which)
{
    if (!set || set->loops == 0)
        return;
    g_autofree char *title =
        g_strdup_printf("%u loop%s %s, %u parallel; the commoner label is right for %.3f", set->loops,
                        plural(set->loops), which, set->parallel, set->majority);
    add_section(sections, title, score_table(set));
}

GPtrArray *evaluation_sections(const Evaluation *evaluation)
{
    GPtrArray *sections = g_ptr_array_new_with_free_func(section_free);
    bool has_labels = evaluation->labels != NULL;
    add_set(sections, evaluation->all, has_labels ? "with a label" : "that the prover decided");
    add_section(sections,
                "McNemar's test: the loops that only the row gets right, to those that only the column does",
                comparison_table(evaluation->all));
    add_set(sections, evaluation->open, "that the prover left open");
    add_set(sections, evaluation->open_confident, "of those with a confident vote");
    add_set(sections, evaluation->observed, "that ran, against what the runs showed");
    add_set(sections, evaluation->observed_open, "that ran and that the prover left open");
    add_set(sections, evaluation->observed_open_confident, "of those with a confident vote");
    if (evaluation->observed) {
        g_autofree char *note =
            g_strdup_printf("A run is evidence, and no proof. Left out there: %u loop%s that never ran two "
                            "iterations, and %u with accesses that were not seen.",
                            evaluation->never_ran, plural(evaluation->never_ran), evaluation->incomplete);
        add_section(sections, note, NULL);
    }
    g_autoptr(GString) notes = g_string_new("Intervals are at 95%. No answer counts as sequential.");
    if (evaluation->curves && !isnan(evaluation->curves->calibration_error))
        g_string_append_printf(notes, " The model's calibration error is %.3f.",
                               evaluation->curves->calibration_error);
    add_section(sections, notes->str, NULL);
    unsigned left_out = evaluation->without_truth + evaluation->unmatched->len;
    g_string_printf(
        notes,
        has_labels ? "Left out: %u row%s without a loop."
                   : "The prover is the truth here, so it and fusion cannot err. Left out: %u open loop%s.",
        left_out, plural(left_out));
    if (left_out > 0 || !has_labels)
        add_section(sections, notes->str, NULL);
    return sections;
}

static char *describe(const Evaluation *evaluation, bool has_colour, bool is_markdown)
{
    Terminal terminal = {g_string_new(NULL), has_colour};
    g_autoptr(GPtrArray) sections = evaluation_sections(evaluation);
    for (unsigned i = 0; i < sections->len; i++) {
        const EvaluationSection *section = sections->pdata[i];
        put(&terminal, section->table ? BOLD : NULL, "%s", section->title);
        end_line(&terminal);
        if (section->table && is_markdown)
            append_markdown_table(g_string_append_c(terminal.out, '\n'), section->table);
        else if (section->table)
            put_table(&terminal, section->table);
        end_line(&terminal);
    }
    return g_string_free(g_string_truncate(terminal.out, terminal.out->len - 1), FALSE);
}

char *evaluation_as_text(const Evaluation *evaluation, bool has_colour)
{
    return describe(evaluation, has_colour, false);
}

char *evaluation_as_markdown(const Evaluation *evaluation)
{
    return describe(evaluation, false, true);
}

static void add_number(Table *table, double number)
{
    if (isnan(number))
        table_add(table, "%s", "");
    else
        table_add(table, "%.4g", number);
}

static void add_records(Table *table, const char *name, const LoopSet *set)
{
    for (unsigned i = 0; set && i < set->voters->len; i++) {
        const VoterScore *voter = set->voters->pdata[i];
        table_add_row(table);
        table_add(table, "%s", name);
        table_add(table, "%s", voter->name);
        table_add(table, "%u", voter->answers);
        add_matrix(table, &voter->scores.confusion);
        for (size_t j = 0; j < FIGURES; j++) {
            const Proportion *figure = figure_at(&voter->scores, j);
            add_number(table, rounded(figure->value));
            add_number(table, rounded(figure->interval.low));
            add_number(table, rounded(figure->interval.high));
        }
        for (unsigned j = 0; voter->comparisons && j < count_jurors(set); j++)
            add_number(table, ((const Comparison *)voter->comparisons->pdata[j])->p);
    }
}

char *evaluation_as_csv(const Evaluation *evaluation)
{
    g_autoptr(Table) table =
        table_new((const char *[]){"loops", "voter", "answers", "tp", "fp", "tn", "fn", NULL});
    for (size_t i = 0; i < FIGURES; i++) {
        table_add(table, "%s", figure_names[i]);
        table_add(table, "%s_low", figure_names[i]);
        table_add(table, "%s_high", figure_names[i]);
    }
    table_add(table, "p_prover");
    table_add(table, "p_model");
    table_add(table, "p_fusion");
    add_records(table, "all", evaluation->all);
    add_records(table, "open", evaluation->open);
    add_records(table, "open_confident", evaluation->open_confident);
    add_records(table, "observed", evaluation->observed);
    add_records(table, "observed_open", evaluation->observed_open);
    add_records(table, "observed_open_confident", evaluation->observed_open_confident);
    GString *out = g_string_new(NULL);
    append_csv_table(out, table);
    return g_string_free(out, FALSE);
}
