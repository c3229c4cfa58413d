#include "fusion/eval/codec.h"

#include "fusion/eval/evaluation.h"
#include "fusion/report/codec.h"
#include "fusion/report/wording.h"

static const char *voter_kind_name(VoterKind kind)
{
    static const char *const names[VOTER_KIND_COUNT] = {"juror", "tool", "baseline", "model"};
    return names[kind];
}

DEFINE_ENUM_SCHEMA(answer, Answer, ANSWER_COUNT);
DEFINE_ENUM_SCHEMA(voter_kind, VoterKind, VOTER_KIND_COUNT);

// clang-format off
const Schema loop_label_schema = STRUCT_OF(Answer, {"label", 0, sizeof(Answer), OR_NULL(&answer_schema)});

static const Schema scores_schema = STRUCT_OF(Scores,
    GROUP("confusion", Scores,
        MEMBER("true-positive", Scores, confusion.counts[true][true], &count_schema),
        MEMBER("false-positive", Scores, confusion.counts[false][true], &count_schema),
        MEMBER("true-negative", Scores, confusion.counts[false][false], &count_schema),
        MEMBER("false-negative", Scores, confusion.counts[true][false], &count_schema)),
    MEMBER("precision", Scores, precision, &proportion_schema),
    MEMBER("recall", Scores, recall, &proportion_schema),
    MEMBER("accuracy", Scores, accuracy, &proportion_schema),
    MEMBER("f1", Scores, f1, &proportion_schema));

static const Schema comparison_schema = STRUCT_OF(Comparison,
    MEMBER("voter", Comparison, other, &text_schema),
    MEMBER("only_voter_right", Comparison, only_other_right, &count_schema),
    MEMBER("only_this_right", Comparison, only_this_right, &count_schema),
    MEMBER("p", Comparison, p, &number_schema));

static const Schema voter_schema = STRUCT_OF(VoterScore,
    MEMBER("name", VoterScore, name, &text_schema),
    MEMBER("kind", VoterScore, kind, &voter_kind_schema),
    MEMBER("answers", VoterScore, answers, &count_schema),
    INLINE(VoterScore, scores, &scores_schema),
    MEMBER("mcnemar", VoterScore, comparisons, OPTIONAL(LIST_OF(&comparison_schema))));

static const Schema set_schema = STRUCT_OF(LoopSet,
    MEMBER("loops", LoopSet, loops, &count_schema),
    MEMBER("parallel", LoopSet, parallel, &count_schema),
    MEMBER("majority", LoopSet, majority, OR_NULL(&share_schema)),
    MEMBER("voters", LoopSet, voters, LIST_OF(&voter_schema)));

static const Schema unmatched_schema = STRUCT_OF(UnmatchedRow,
    MEMBER("row", UnmatchedRow, row.place, &count_schema),
    MEMBER("file", UnmatchedRow, row.file, &text_schema),
    MEMBER("line", UnmatchedRow, row.line, &count_schema),
    MEMBER("column", UnmatchedRow, row.column, OR_NULL(&count_schema)),
    MEMBER("message", UnmatchedRow, message, &text_schema));

static const Schema recall_point_schema = STRUCT_OF(RecallPoint,
    MEMBER("threshold", RecallPoint, threshold, OR_NULL(&number_schema)),
    MEMBER("precision", RecallPoint, precision, OR_NULL(&number_schema)),
    MEMBER("recall", RecallPoint, recall, OR_NULL(&number_schema)));

static const Schema coverage_point_schema = STRUCT_OF(CoveragePoint,
    MEMBER("uncertainty", CoveragePoint, uncertainty, OR_NULL(&number_schema)),
    MEMBER("coverage", CoveragePoint, coverage, OR_NULL(&number_schema)),
    MEMBER("precision", CoveragePoint, precision, OR_NULL(&number_schema)),
    MEMBER("accuracy", CoveragePoint, accuracy, OR_NULL(&number_schema)));

static const Schema bin_schema = STRUCT_OF(CalibrationBin,
    MEMBER("loops", CalibrationBin, loops, &count_schema),
    MEMBER("probability", CalibrationBin, probability, OR_NULL(&number_schema)),
    MEMBER("parallel", CalibrationBin, parallel, &proportion_schema));

static const Schema curves_schema = STRUCT_OF(Curves,
    MEMBER("precision_recall", Curves, precision_recall, LIST_OF(&recall_point_schema)),
    MEMBER("coverage", Curves, coverage, LIST_OF(&coverage_point_schema)),
    GROUP("calibration", Curves,
        MEMBER("bins", Curves, bins, LIST_OF(&bin_schema)),
        MEMBER("error", Curves, calibration_error, OR_NULL(&share_schema))));

const Schema evaluation_schema = STRUCT_OF(Evaluation,
    MEMBER("schema", Evaluation, version, &count_schema),
    MEMBER("labels", Evaluation, labels, OR_NULL(&text_schema)),
    MEMBER("unmatched", Evaluation, unmatched, LIST_OF(&unmatched_schema)),
    MEMBER("without_truth", Evaluation, without_truth, &count_schema),
    MEMBER("all", Evaluation, all, POINTER_TO(&set_schema)),
    MEMBER("open", Evaluation, open, OPTIONAL(POINTER_TO(&set_schema))),
    MEMBER("open_confident", Evaluation, open_confident, OPTIONAL(POINTER_TO(&set_schema))),
    MEMBER("observed", Evaluation, observed, OPTIONAL(POINTER_TO(&set_schema))),
    MEMBER("observed_open", Evaluation, observed_open, OPTIONAL(POINTER_TO(&set_schema))),
    MEMBER("observed_open_confident", Evaluation, observed_open_confident, OPTIONAL(POINTER_TO(&set_schema))),
    MEMBER("never_ran", Evaluation, never_ran, OPTIONAL(&count_schema)),
    MEMBER("incomplete", Evaluation, incomplete, OPTIONAL(&count_schema)),
    MEMBER("mlm", Evaluation, curves, OPTIONAL(POINTER_TO(&curves_schema))));
// clang-format on
