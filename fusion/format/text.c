/* The report for a reader: one row a loop. Disagreements are marked in the margin, and only they and
 * reasons in other files quote the source. */
#include "fusion/format/diagnostics.h"
#include "fusion/format/format.h"
#include "fusion/report/wording.h"

#include <math.h>
#include <string.h>

#define DETAIL "          "

static const char *const styles[VERDICT_KINDS] = {[VERDICT_PARALLEL] = "32",
                                                  [VERDICT_CONDITIONAL] = "36",
                                                  [VERDICT_SEQUENTIAL] = "31",
                                                  [VERDICT_UNKNOWN] = "33"};

static void put_reason(const Terminal *terminal, const LoopReport *loop, const ReasonReport *reason)
{
    put(terminal, NULL, DETAIL "%s", reason->message);
    if (reason->at.line != loop->line)
        put(terminal, FAINT, " (line %u)", reason->at.line);
    end_line(terminal);
    const Snippet *earlier = earlier_access(reason->accesses);
    if (loop->fusion.outcome == OUTCOME_DISAGREE || reason->at.trail || (earlier && earlier->trail))
        put_excerpts(terminal, DETAIL, &reason->at, earlier);
}

static int compare_lines(const void *left, const void *right)
{
    return (int)(*(InfluenceReport *const *)left)->at.line - (int)(*(InfluenceReport *const *)right)->at.line;
}

static void put_influences(const Terminal *terminal, GPtrArray *influences)
{
    if (!influences || influences->len == 0)
        return;
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy(influences, NULL, NULL);
    g_ptr_array_sort(sorted, compare_lines);
    put(terminal, NULL, DETAIL "the tokens that moved the model most, with their log-odds:");
    end_line(terminal);
    for (unsigned i = 0, shown = 0; i < sorted->len; i++) {
        const InfluenceReport *influence = sorted->pdata[i];
        g_autofree char *note = g_strdup_printf("%s %.1f", influence->token, influence->shift);
        if (influence->at.line != shown)
            put_source(terminal, DETAIL, &influence->at);
        shown = influence->at.line;
        put_carets(terminal, DETAIL, &influence->at, NULL, note);
    }
}

static void put_observed(const Terminal *terminal, const LoopReport *loop)
{
    const ObservedReport *observed = loop->observed;
    bool is_surprise = observed->witness && loop->verdict->pragma;
    put(terminal, is_surprise ? ALERT : NULL, DETAIL "observed %s", observed_name(observed->verdict));
    if (observed->witness)
        put(terminal, NULL, "%s: %s (line %u)",
            !is_surprise                              ? ""
            : loop->verdict->kind == VERDICT_PARALLEL ? ", AGAINST THE PROOF"
                                                      : ", so a run broke an assumption",
            observed->witness->message, observed->witness->at.line);
    else
        put(terminal, NULL, " in %lld iterations of %lld entr%s, which is no proof", observed->iterations,
            observed->entries, observed->entries == 1 ? "y" : "ies");
    for (unsigned i = 0; i < observed->unseen->len; i++)
        put(terminal, FAINT, "%s%s", i == 0 ? "; not seen: the accesses of " : ", ",
            (const char *)observed->unseen->pdata[i]);
    end_line(terminal);
    if (observed->witness && observed->witness->at.trail && loop->verdict->kind != VERDICT_SEQUENTIAL)
        put_excerpts(terminal, DETAIL, &observed->witness->at, earlier_access(observed->witness->accesses));
}

static void put_details(const Terminal *terminal, const LoopReport *loop)
{
    const VerdictReport *verdict = loop->verdict;
    if (verdict->pragma) {
        put(terminal, NULL, DETAIL "%s", verdict->pragma);
        if (verdict->reassociates)
            put(terminal, FAINT, " (reorders floating-point arithmetic)");
        end_line(terminal);
    }
    for (unsigned i = 0; i < verdict->assumptions->len; i++) {
        put(terminal, NULL, DETAIL "assuming %s", (const char *)verdict->assumptions->pdata[i]);
        end_line(terminal);
    }
    for (unsigned i = 0; verdict->contracts && i < verdict->contracts->len; i++) {
        const ContractReport *contract = verdict->contracts->pdata[i];
        put(terminal, NULL, DETAIL "by the contract for `%s` (%s:%u)", contract->subject, contract->path,
            contract->line);
        end_line(terminal);
    }
    for (unsigned i = 0; i < verdict->reasons->len; i++)
        put_reason(terminal, loop, verdict->reasons->pdata[i]);
    if (loop->observed)
        put_observed(terminal, loop);
    if (loop->vote)
        put_influences(terminal, loop->vote->influences);
    if (loop->vote && loop->vote->windows > 1) {
        put(terminal, FAINT, DETAIL "the model read this long loop in %u parts", loop->vote->windows);
        end_line(terminal);
    }
    if (loop->directive) {
        put(terminal, FAINT, DETAIL "its own `#pragma %s` is %s%s", loop->directive->text,
            loop->directive->status == DIRECTIVE_RACE ? "a " : "", status_name(loop->directive->status));
        end_line(terminal);
    }
}

static void put_vote(const Terminal *terminal, const VoteReport *vote, FusionOutcome outcome)
{
    bool is_yes = vote->answer == ANSWER_PARALLEL;
    put(terminal, styles[is_yes ? VERDICT_PARALLEL : VERDICT_SEQUENTIAL], "%-11s", answer_name(vote->answer));
    put(terminal, NULL, "%3.0f%%  ", 100 * MAX(vote->probability, 1 - vote->probability));
    if (outcome == OUTCOME_DISAGREE)
        put(terminal, ALERT, "DISAGREE: the model alone %s", is_yes ? "would be wrong" : "would miss it");
    else
        put(terminal, FAINT, "%s", outcome == OUTCOME_AGREE ? "agree" : "undecided: only the model's word");
    put(terminal, FAINT, "%s", vote->is_confident ? "" : " (model unsure)");
}

static void put_loop(const Terminal *terminal, const LoopReport *loop, unsigned name_width)
{
    const char *name = loop->function ? loop->function : "";
    put(terminal, ALERT, "%s", loop->fusion.outcome == OUTCOME_DISAGREE ? ">>" : "  ");
    put(terminal, BOLD, "%4u  ", loop->line);
    put(terminal, NULL, "%s%*s  ", name, (int)(name_width - shown_width(name, strlen(name))), "");
    put(terminal, styles[loop->verdict->kind], "%-*s", loop->vote ? 13 : 0,
        verdict_name(loop->verdict->kind));
    if (loop->vote)
        put_vote(terminal, loop->vote, loop->fusion.outcome);
    end_line(terminal);
    put_details(terminal, loop);
}

static void put_file(const Terminal *terminal, const FileReport *file)
{
    unsigned name_width = (unsigned)strlen("function");
    bool has_votes = false;
    for (unsigned i = 0; i < file->loops->len; i++) {
        const LoopReport *loop = file->loops->pdata[i];
        name_width =
            MAX(name_width, loop->function ? shown_width(loop->function, strlen(loop->function)) : 0);
        has_votes |= loop->vote != NULL;
    }
    put(terminal, BOLD, "%s", file->path);
    put(terminal, NULL, "%s", file->status == FILE_OK ? "" : " (has compile errors)");
    end_line(terminal);
    put(terminal, FAINT, "  line  %-*s  prover%s", (int)name_width, "function",
        has_votes ? "       model            outcome" : "");
    end_line(terminal);
    for (unsigned i = 0; i < file->loops->len; i++)
        put_loop(terminal, file->loops->pdata[i], name_width);
    end_line(terminal);
}

static void put_verdict_counts(const Terminal *terminal, const unsigned *counts)
{
    static const VerdictKind order[VERDICT_KINDS] = {VERDICT_PARALLEL, VERDICT_CONDITIONAL,
                                                     VERDICT_SEQUENTIAL, VERDICT_UNKNOWN};
    put(terminal, NULL, "  %-13s", "prover");
    for (unsigned i = 0; i < VERDICT_KINDS; i++)
        put(terminal, NULL, "%s%u %s", i > 0 ? ", " : "", counts[order[i]], verdict_name(order[i]));
    end_line(terminal);
}

static void put_outcome_counts(const Terminal *terminal, const unsigned *counts)
{
    put(terminal, NULL, "  %-13s", "jurors");
    for (FusionOutcome outcome = OUTCOME_AGREE; outcome < OUTCOME_COUNT; outcome++) {
        bool is_alarming = outcome == OUTCOME_DISAGREE && counts[outcome] > 0;
        put(terminal, NULL, "%s", outcome > OUTCOME_AGREE ? ", " : "");
        put(terminal, is_alarming ? ALERT : NULL, "%u %s", counts[outcome], outcome_name(outcome));
    }
    end_line(terminal);
}

static void put_proportion(const Terminal *terminal, const char *title, const char *name,
                           const Proportion *proportion)
{
    put(terminal, NULL, "  %-13s%-9s ", title, name);
    if (isnan(proportion->value))
        put(terminal, NULL, "not defined for these loops");
    else
        put(terminal, NULL, "%.2f (95%% interval %.2f to %.2f)", proportion->value, proportion->interval.low,
            proportion->interval.high);
    end_line(terminal);
}

static void put_observed_counts(const Terminal *terminal, const char *title, const ObservedCounts *counts)
{
    put(terminal, NULL, "  %-13s%u independent", title, counts->verdicts[OBSERVED_INDEPENDENT]);
    if (counts->incomplete > 0)
        put(terminal, NULL, " (%u with accesses that were not seen)", counts->incomplete);
    put(terminal, NULL, ", %u dependent, %u never ran two iterations", counts->verdicts[OBSERVED_DEPENDENT],
        counts->never_ran);
    end_line(terminal);
    if (counts->model) {
        put_proportion(terminal, "  the model's", " precision", &counts->model->precision);
        put_proportion(terminal, "", " recall", &counts->model->recall);
    }
}

static void put_observed_summary(const Terminal *terminal, const ObservedSummary *observed)
{
    put_observed_counts(terminal, "observed", &observed->all);
    put_observed_counts(terminal, "those open", &observed->open);
    if (observed->broken_assumptions > 0) {
        put(terminal, NULL, "  %-13sa run broke those of %u loop%s", "assumptions",
            observed->broken_assumptions, plural(observed->broken_assumptions));
        end_line(terminal);
    }
    if (observed->contradictions > 0) {
        put(terminal, ALERT, "  %-13sa run contradicts the proof of %u loop%s", "FAULT",
            observed->contradictions, plural(observed->contradictions));
        end_line(terminal);
    }
}

static void put_summary(const Terminal *terminal, const Summary *summary)
{
    unsigned loops = summary->loops, files = summary->files[FILE_OK] + summary->files[FILE_PARTIAL];
    put(terminal, BOLD, "%u loop%s in %u file%s", loops, plural(loops), files, plural(files));
    put_failures(terminal, summary);
    if (loops > 0)
        put_verdict_counts(terminal, summary->verdicts);
    const ModelQuality *model = summary->model;
    if (!model)
        return;
    put_outcome_counts(terminal, summary->outcomes);
    put_proportion(terminal, "model alone", "precision", &model->precision.decided);
    put_proportion(terminal, "", "recall", &model->recall.decided);
    unsigned open = model->unverifiable_yes;
    if (open > 0) {
        put(terminal, NULL, "  %-13swith its %u unverifiable yes%s, precision lies between %.2f and %.2f", "",
            open, open == 1 ? "" : "es", model->precision.bounds.low, model->precision.bounds.high);
        end_line(terminal);
    }
}

char *report_as_text(const Report *report, const ViewOptions *options)
{
    Terminal terminal = {g_string_new(NULL), options->has_colour};
    for (unsigned i = 0; i < report->files->len; i++) {
        const FileReport *file = report->files->pdata[i];
        if (file->loops->len > 0)
            put_file(&terminal, file);
        put_findings(&terminal, file, false);
    }
    put_summary(&terminal, &report->summary);
    if (report->summary.observed)
        put_observed_summary(&terminal, report->summary.observed);
    if (findings_from(report, LEVEL_NOTE) > 0) {
        put(&terminal, NULL, "  %-13s", "findings");
        put_levels(&terminal, &report->summary, NULL);
        end_line(&terminal);
    }
    put_gate_summary(&terminal, &report->summary, false);
    return g_string_free(terminal.out, FALSE);
}
