/* Members are written in the order of their tables. Names are only ever added. One that is added to a file's
 * part must be OPTIONAL, so that stored shards still open. */
#include "fusion/report/codec.h"

#include "fusion/report/wording.h"

static const char *omission_name(OmissionCause cause)
{
    static const char *const names[OMISSION_CAUSES] = {"other-language", "excluded", "not-built"};
    return names[cause];
}

static const char *absence_name(BodyAbsence absence)
{
    static const char *const names[BODY_COUNT] = {NULL,        "undefined", "library",  "compile-errors",
                                                  "ambiguous", "too-large", "no-openmp"};
    return names[absence];
}

DEFINE_ENUM_SCHEMA(absence, BodyAbsence, BODY_COUNT);
DEFINE_ENUM_SCHEMA(access_kind, AccessReportKind, ACCESS_KIND_COUNT);
DEFINE_ENUM_SCHEMA(answer, Answer, ANSWER_COUNT);
DEFINE_ENUM_SCHEMA(basis, Basis, BASIS_COUNT);
DEFINE_ENUM_SCHEMA(file_status, FileStatus, FILE_STATUSES);
DEFINE_ENUM_SCHEMA(level, Level, LEVEL_COUNT);
DEFINE_ENUM_SCHEMA(ml_alone, ModelAlone, ALONE_COUNT);
DEFINE_ENUM_SCHEMA(observed, ObservedVerdict, OBSERVED_KINDS);
DEFINE_ENUM_SCHEMA(omission, OmissionCause, OMISSION_CAUSES);
DEFINE_ENUM_SCHEMA(outcome, FusionOutcome, OUTCOME_COUNT);
DEFINE_ENUM_SCHEMA(reason, ReasonCode, REASON_COUNT);
DEFINE_ENUM_SCHEMA(rule, Rule, RULE_COUNT);
DEFINE_ENUM_SCHEMA(silencer, Silencer, SILENCER_COUNT);
DEFINE_ENUM_SCHEMA(status, DirectiveStatus, DIRECTIVE_STATUSES);
DEFINE_ENUM_SCHEMA(verdict, VerdictKind, VERDICT_KINDS);

// clang-format off
static const Schema step_schema = STRUCT_OF(TrailStep,
    MEMBER("path", TrailStep, path, &text_schema),
    MEMBER("raw_path", TrailStep, raw_path, OPTIONAL(&path_schema)),
    MEMBER("function", TrailStep, function, OR_NULL(&text_schema)),
    MEMBER("text", TrailStep, text, &text_schema),
    MEMBER("line", TrailStep, at.line, &count_schema),
    MEMBER("column", TrailStep, at.column, &count_schema),
    MEMBER("length", TrailStep, at.length, &count_schema),
    MEMBER("source", TrailStep, at.source, OR_NULL(&text_schema)));

static const Schema snippet_schema = STRUCT_OF(Snippet,
    MEMBER("line", Snippet, line, &count_schema),
    MEMBER("column", Snippet, column, &count_schema),
    MEMBER("length", Snippet, length, &count_schema),
    MEMBER("source", Snippet, source, OR_NULL(&text_schema)),
    MEMBER("trail", Snippet, trail, OPTIONAL(LIST_OF(&step_schema))));

static const Schema task_schema = STRUCT_OF(TaskReport,
    MEMBER("text", TaskReport, text, &text_schema),
    MEMBER("line", TaskReport, line, OR_NULL(&count_schema)));

static const Schema access_schema = STRUCT_OF(AccessReport,
    MEMBER("text", AccessReport, text, &text_schema),
    MEMBER("kind", AccessReport, kind, &access_kind_schema),
    INLINE(AccessReport, at, &snippet_schema),
    MEMBER("iteration", AccessReport, iteration, OR_NULL(POINTER_TO(&integer_schema))),
    MEMBER("task", AccessReport, task, OPTIONAL(POINTER_TO(&task_schema))));

static const Schema binding_schema = STRUCT_OF(Binding,
    MEMBER("name", Binding, name, &bytes_schema),
    MEMBER("value", Binding, value, &integer_schema));

const Schema reason_report_schema = STRUCT_OF(ReasonReport,
    MEMBER("code", ReasonReport, code, &reason_schema),
    MEMBER("message", ReasonReport, message, &text_schema),
    INLINE(ReasonReport, at, &snippet_schema),
    MEMBER("accesses", ReasonReport, accesses, LIST_OF(&access_schema)),
    MEMBER("parameters", ReasonReport, parameters, MAP_OF(&binding_schema)));

static const Schema contract_schema = STRUCT_OF(ContractReport,
    MEMBER("subject", ContractReport, subject, &text_schema),
    MEMBER("path", ContractReport, path, &text_schema),
    MEMBER("line", ContractReport, line, &count_schema));

static const Schema verdict_report_schema = STRUCT_OF(VerdictReport,
    MEMBER("verdict", VerdictReport, kind, &verdict_schema),
    MEMBER("pragma", VerdictReport, pragma, OR_NULL(&text_schema)),
    MEMBER("reassociates", VerdictReport, reassociates, &bool_schema),
    MEMBER("calls_elsewhere", VerdictReport, calls_elsewhere, &bool_schema),
    MEMBER("assumptions", VerdictReport, assumptions, &text_list_schema),
    MEMBER("contracts", VerdictReport, contracts, OPTIONAL(LIST_OF(&contract_schema))),
    MEMBER("reasons", VerdictReport, reasons, LIST_OF(&reason_report_schema)));

static const Schema influence_schema = STRUCT_OF(InfluenceReport,
    MEMBER("token", InfluenceReport, token, &text_schema),
    MEMBER("shift", InfluenceReport, shift, OR_NULL(&number_schema)),
    INLINE(InfluenceReport, at, OPTIONAL(&snippet_schema)));

static const Schema vote_schema = STRUCT_OF(VoteReport,
    MEMBER("model", VoteReport, model, OPTIONAL(&text_schema)),
    MEMBER("vote", VoteReport, answer, &answer_schema),
    MEMBER("probability", VoteReport, probability, OR_NULL(&number_schema)),
    MEMBER("uncertainty", VoteReport, uncertainty, OR_NULL(&number_schema)),
    MEMBER("confident", VoteReport, is_confident, &bool_schema),
    MEMBER("windows", VoteReport, windows, &count_schema),
    MEMBER("influences", VoteReport, influences, OPTIONAL(LIST_OF(&influence_schema))));

static const Schema observed_report_schema = STRUCT_OF(ObservedReport,
    MEMBER("verdict", ObservedReport, verdict, &observed_schema),
    MEMBER("entries", ObservedReport, entries, &integer_schema),
    MEMBER("iterations", ObservedReport, iterations, &integer_schema),
    MEMBER("witness", ObservedReport, witness, OR_NULL(POINTER_TO(&reason_report_schema))),
    MEMBER("unseen", ObservedReport, unseen, &text_list_schema));

static const Schema fusion_schema = STRUCT_OF(Fusion,
    MEMBER("outcome", Fusion, outcome, OR_NULL(&outcome_schema)),
    MEMBER("ml_alone", Fusion, ml_alone, OR_NULL(&ml_alone_schema)),
    MEMBER("verdict", Fusion, verdict, OR_NULL(&answer_schema)),
    MEMBER("basis", Fusion, basis, OR_NULL(&basis_schema)),
    MEMBER("ml_observed", Fusion, ml_observed, ADDED(OR_NULL(&ml_alone_schema))));

static const Schema cause_schema = STRUCT_OF(Cause,
    MEMBER("code", Cause, code, OR_NULL(&reason_schema)),
    MEMBER("subject", Cause, subject, OR_NULL(&text_schema)),
    MEMBER("absence", Cause, absence, OPTIONAL(&absence_schema)),
    MEMBER("files", Cause, files, OPTIONAL(&text_list_schema)),
    MEMBER("contract", Cause, contract, OPTIONAL(&text_schema)));

static const Schema blocker_schema = STRUCT_OF(Blocker,
    INLINE(Blocker, cause, &cause_schema),
    MEMBER("message", Blocker, message, &text_schema),
    INLINE(Blocker, at, &snippet_schema));

static const Schema loop_directive_schema = STRUCT_OF(LoopDirective,
    MEMBER("text", LoopDirective, text, &text_schema),
    MEMBER("line", LoopDirective, line, &count_schema),
    MEMBER("status", LoopDirective, status, &status_schema),
    MEMBER("blockers", LoopDirective, blockers, OPTIONAL(LIST_OF(&blocker_schema))),
    MEMBER("contracts", LoopDirective, contracts, OPTIONAL(LIST_OF(&contract_schema))));

static const Schema position_schema = STRUCT_OF(Position,
    MEMBER("line", Position, line, &count_schema),
    MEMBER("column", Position, column, &count_schema));

static const Schema extent_schema = STRUCT_OF(Extent,
    INLINE(Extent, begin, &position_schema),
    MEMBER("end", Extent, end, &position_schema));

static const Schema signature_schema = STRUCT_OF(LoopSignature,
    MEMBER("names", LoopSignature, names, &text_schema),
    MEMBER("index", LoopSignature, index, &count_schema),
    MEMBER("header_end", LoopSignature, header_end, &position_schema),
    MEMBER("end", LoopSignature, end, &position_schema),
    MEMBER("whiles", LoopSignature, whiles, LIST_OF(&extent_schema)),
    MEMBER("is_insuperable", LoopSignature, is_insuperable, &bool_schema));

static const Schema loop_schema = STRUCT_OF(LoopReport,
    MEMBER("line", LoopReport, line, &count_schema),
    MEMBER("column", LoopReport, column, &count_schema),
    MEMBER("end_line", LoopReport, end_line, &count_schema),
    MEMBER("function", LoopReport, function, OR_NULL(&text_schema)),
    MEMBER("counter", LoopReport, counter, OR_NULL(&text_schema)),
    MEMBER("depth", LoopReport, depth, &count_schema),
    MEMBER("static", LoopReport, verdict, OR_NULL(POINTER_TO(&verdict_report_schema))),
    MEMBER("mlm", LoopReport, vote, OR_NULL(POINTER_TO(&vote_schema))),
    MEMBER("fusion", LoopReport, fusion, &fusion_schema),
    MEMBER("directive", LoopReport, directive, OR_NULL(POINTER_TO(&loop_directive_schema))),
    MEMBER("observed", LoopReport, observed, ADDED(OR_NULL(POINTER_TO(&observed_report_schema)))),
    MEMBER("signature", LoopReport, signature, OPTIONAL(POINTER_TO(&signature_schema))),
    MEMBER("prints", LoopReport, prints, OPTIONAL(POINTER_TO(&bool_schema))),
    MEMBER("simple", LoopReport, is_simple, OPTIONAL(POINTER_TO(&bool_schema))),
    MEMBER("rivals", LoopReport, rivals, OPTIONAL(LIST_OF(&vote_schema))),
    INLINE(LoopReport, extension, &extension_schema));

static const Schema finding_directive_schema = STRUCT_OF(FindingDirective,
    MEMBER("text", FindingDirective, text, &text_schema),
    INLINE(FindingDirective, at, &snippet_schema),
    MEMBER("end_line", FindingDirective, end_line, &count_schema));

static const Schema finding_cause_schema = STRUCT_OF(FindingCause,
    MEMBER("code", FindingCause, code, &reason_schema),
    INLINE(FindingCause, at, &snippet_schema));

static const Schema edit_schema = STRUCT_OF(FixItEdit,
    MEMBER("offset", FixItEdit, offset, &count_schema),
    MEMBER("length", FixItEdit, length, &count_schema),
    MEMBER("sha256", FixItEdit, sha256, &text_schema));

static const Schema fix_it_schema = STRUCT_OF(FixIt,
    MEMBER("message", FixIt, message, &text_schema),
    MEMBER("variable", FixIt, repair.variable, &text_schema),
    MEMBER("clauses", FixIt, repair.clauses, &text_schema),
    MEMBER("replaces", FixIt, repair.replaces, &bool_schema),
    MEMBER("edit", FixIt, edit, OR_NULL(POINTER_TO(&edit_schema))));

const Schema finding_schema = STRUCT_OF(Finding,
    MEMBER("rule", Finding, rule, &rule_schema),
    MEMBER("level", Finding, level, &level_schema),
    INLINE(Finding, at, &snippet_schema),
    MEMBER("message", Finding, message, &text_schema),
    MEMBER("function", Finding, function, OR_NULL(&text_schema)),
    MEMBER("fingerprint", Finding, fingerprint, &text_schema),
    MEMBER("accesses", Finding, accesses, LIST_OF(&access_schema)),
    MEMBER("directive", Finding, directive, OR_NULL(POINTER_TO(&finding_directive_schema))),
    MEMBER("cause", Finding, cause, OR_NULL(POINTER_TO(&finding_cause_schema))),
    MEMBER("blockers", Finding, blockers, OPTIONAL(LIST_OF(&blocker_schema))),
    MEMBER("repair", Finding, fix_it, OR_NULL(POINTER_TO(&fix_it_schema))),
    MEMBER("parameters", Finding, parameters, OPTIONAL(MAP_OF(&binding_schema))),
    MEMBER("silenced_by", Finding, silenced_by, OPTIONAL(&silencer_schema)));

const Schema directive_record_schema = STRUCT_OF(DirectiveRecord,
    MEMBER("function", DirectiveRecord, function, OR_NULL(&text_schema)),
    MEMBER("text", DirectiveRecord, text, &text_schema),
    MEMBER("status", DirectiveRecord, status, &status_schema),
    MEMBER("region", DirectiveRecord, is_region, &bool_schema),
    MEMBER("subject", DirectiveRecord, subject, &text_schema),
    MEMBER("digest", DirectiveRecord, digest, &text_schema),
    MEMBER("within", DirectiveRecord, within, &text_list_schema),
    MEMBER("assumptions", DirectiveRecord, assumptions, &text_list_schema));

static const Schema origin_schema = STRUCT_OF(Origin,
    MEMBER("path", Origin, path, OPTIONAL(&path_schema)),
    MEMBER("first", Origin, first, OPTIONAL(&count_schema)),
    MEMBER("last", Origin, last, OPTIONAL(&count_schema)),
    MEMBER("macro", Origin, macro, OPTIONAL(&text_schema)));

static const Schema directive_schema = STRUCT_OF(DirectiveReport,
    INLINE(DirectiveReport, at, &snippet_schema),
    MEMBER("end_line", DirectiveReport, end_line, &count_schema),
    INLINE(DirectiveReport, record, &directive_record_schema),
    MEMBER("fingerprint", DirectiveReport, fingerprint, &text_schema),
    MEMBER("unguarded_by", DirectiveReport, unguarded_by, OPTIONAL(&silencer_schema)),
    MEMBER("reach", DirectiveReport, reach, OPTIONAL(LIST_OF(&origin_schema))));

static const Schema error_schema = STRUCT_OF(ErrorReport,
    MEMBER("path", ErrorReport, path, &text_schema),
    MEMBER("line", ErrorReport, at.line, OR_NULL(&count_schema)),
    MEMBER("column", ErrorReport, at.column, OR_NULL(&count_schema)),
    MEMBER("message", ErrorReport, message, &text_schema));

const Schema file_schema = STRUCT_OF(FileReport,
    MEMBER("path", FileReport, path, &text_schema),
    MEMBER("raw_path", FileReport, raw_path, OPTIONAL(&path_schema)),
    MEMBER("status", FileReport, status, &file_status_schema),
    MEMBER("traced", FileReport, has_traces, OPTIONAL(&bool_schema)),
    MEMBER("errors", FileReport, errors, LIST_OF(&error_schema)),
    MEMBER("loops", FileReport, loops, LIST_OF(&loop_schema)),
    MEMBER("directives", FileReport, directives, OPTIONAL(LIST_OF(&directive_schema))),
    MEMBER("findings", FileReport, findings, LIST_OF(&finding_schema)),
    MEMBER("silenced", FileReport, silenced, LIST_OF(&finding_schema)),
    MEMBER("skipped_directives", FileReport, skipped_directives, LIST_OF(&count_schema)),
    MEMBER("unchecked_directives", FileReport, unchecked_directives, OPTIONAL(LIST_OF(&count_schema))),
    MEMBER("checked_elsewhere", FileReport, checked_elsewhere, OPTIONAL(LIST_OF(&origin_schema))),
    MEMBER("headers", FileReport, headers, OPTIONAL(LIST_OF(&file_schema))),
    MEMBER("inputs", FileReport, inputs, OPTIONAL(&path_list_schema)),
    MEMBER("excluded_headers", FileReport, excluded_headers, OPTIONAL(&path_list_schema)));

static const Schema omitted_schema = STRUCT_OF(OmittedFile,
    MEMBER("path", OmittedFile, path, &text_schema),
    MEMBER("cause", OmittedFile, cause, &omission_schema));

const Schema omissions_schema = STRUCT_OF(Omissions,
    MEMBER("other_languages", Omissions, counts[OMITTED_OTHER_LANGUAGE], &count_schema),
    MEMBER("excluded", Omissions, counts[OMITTED_EXCLUDED], &count_schema),
    MEMBER("not_built", Omissions, counts[OMITTED_NOT_BUILT], &count_schema),
    MEMBER("files", Omissions, files, OPTIONAL(LIST_OF(&omitted_schema))));

static const Schema range_schema = STRUCT_OF(Range,
    MEMBER("low", Range, low, OR_NULL(&share_schema)),
    MEMBER("high", Range, high, OR_NULL(&share_schema)));

const Schema proportion_schema = STRUCT_OF(Proportion,
    MEMBER("value", Proportion, value, OR_NULL(&share_schema)),
    MEMBER("interval", Proportion, interval, &range_schema));

static const Schema figure_schema = STRUCT_OF(ModelFigure,
    INLINE(ModelFigure, decided, &proportion_schema),
    MEMBER("bounds", ModelFigure, bounds, &range_schema));

static const Schema quality_schema = STRUCT_OF(ModelQuality,
    MEMBER("unverifiable_yes", ModelQuality, unverifiable_yes, &count_schema),
    MEMBER("precision", ModelQuality, precision, &figure_schema),
    MEMBER("recall", ModelQuality, recall, &figure_schema));

static const Schema observed_quality_schema = STRUCT_OF(ObservedQuality,
    MEMBER("true-positive", ObservedQuality, counts[ALONE_TRUE_POSITIVE], &count_schema),
    MEMBER("false-positive", ObservedQuality, counts[ALONE_FALSE_POSITIVE], &count_schema),
    MEMBER("true-negative", ObservedQuality, counts[ALONE_TRUE_NEGATIVE], &count_schema),
    MEMBER("false-negative", ObservedQuality, counts[ALONE_FALSE_NEGATIVE], &count_schema),
    MEMBER("precision", ObservedQuality, precision, &proportion_schema),
    MEMBER("recall", ObservedQuality, recall, &proportion_schema));

static const Schema observed_counts_schema = STRUCT_OF(ObservedCounts,
    MEMBER("independent", ObservedCounts, verdicts[OBSERVED_INDEPENDENT], &count_schema),
    MEMBER("dependent", ObservedCounts, verdicts[OBSERVED_DEPENDENT], &count_schema),
    MEMBER("incomplete", ObservedCounts, incomplete, &count_schema),
    MEMBER("never_ran", ObservedCounts, never_ran, &count_schema),
    MEMBER("mlm", ObservedCounts, model, OR_NULL(POINTER_TO(&observed_quality_schema))));

static const Schema observed_summary_schema = STRUCT_OF(ObservedSummary,
    INLINE(ObservedSummary, all, &observed_counts_schema),
    MEMBER("open", ObservedSummary, open, &observed_counts_schema),
    MEMBER("broken_assumptions", ObservedSummary, broken_assumptions, &count_schema),
    MEMBER("contradictions", ObservedSummary, contradictions, &count_schema));

static const Schema cause_group_schema = STRUCT_OF(CauseGroup,
    INLINE(CauseGroup, cause, &cause_schema),
    MEMBER("description", CauseGroup, description, &text_schema),
    MEMBER("loops", CauseGroup, loops, &count_schema),
    MEMBER("alone", CauseGroup, alone, &count_schema),
    MEMBER("regions", CauseGroup, regions, &count_schema),
    GROUP("first", CauseGroup,
        MEMBER("path", CauseGroup, path, &text_schema),
        MEMBER("line", CauseGroup, line, &count_schema)),
    MEMBER("remedy", CauseGroup, remedy, &text_schema));

#define COUNT(name, field) MEMBER(name, Summary, field, &count_schema)

static const Schema summary_schema = STRUCT_OF(Summary,
    GROUP("files", Summary,
        COUNT("ok", files[FILE_OK]),
        COUNT("partial", files[FILE_PARTIAL]),
        COUNT("failed", files[FILE_FAILED])),
    COUNT("loops", loops),
    GROUP("static", Summary,
        COUNT("parallel", verdicts[VERDICT_PARALLEL]),
        COUNT("conditional", verdicts[VERDICT_CONDITIONAL]),
        COUNT("sequential", verdicts[VERDICT_SEQUENTIAL]),
        COUNT("unknown", verdicts[VERDICT_UNKNOWN])),
    GROUP("outcome", Summary,
        COUNT("agree", outcomes[OUTCOME_AGREE]),
        COUNT("disagree", outcomes[OUTCOME_DISAGREE]),
        COUNT("undecided", outcomes[OUTCOME_UNDECIDED])),
    GROUP("ml_alone", Summary,
        COUNT("true-positive", ml_alone[ALONE_TRUE_POSITIVE]),
        COUNT("false-positive", ml_alone[ALONE_FALSE_POSITIVE]),
        COUNT("true-negative", ml_alone[ALONE_TRUE_NEGATIVE]),
        COUNT("false-negative", ml_alone[ALONE_FALSE_NEGATIVE]),
        COUNT("unverifiable", ml_alone[ALONE_UNVERIFIABLE])),
    GROUP("directives", Summary,
        COUNT("safe", directives[DIRECTIVE_SAFE]),
        COUNT("conditional", directives[DIRECTIVE_CONDITIONAL]),
        COUNT("race", directives[DIRECTIVE_RACE]),
        COUNT("unproven", directives[DIRECTIVE_UNPROVEN])),
    GROUP("regions", Summary,
        COUNT("safe", regions[DIRECTIVE_SAFE]),
        COUNT("conditional", regions[DIRECTIVE_CONDITIONAL]),
        COUNT("race", regions[DIRECTIVE_RACE]),
        COUNT("unproven", regions[DIRECTIVE_UNPROVEN])),
    MEMBER("causes", Summary, causes, OPTIONAL(LIST_OF(&cause_group_schema))),
    GROUP("findings", Summary,
        COUNT("error", findings[LEVEL_ERROR]),
        COUNT("warning", findings[LEVEL_WARNING]),
        COUNT("note", findings[LEVEL_NOTE])),
    GROUP("silenced", Summary,
        COUNT("comment", silenced[SILENCER_COMMENT]),
        COUNT("configuration", silenced[SILENCER_CONFIGURATION]),
        COUNT("baseline", silenced[SILENCER_BASELINE]),
        COUNT("unchanged", silenced[SILENCER_UNCHANGED])),
    GROUP("skipped", Summary,
        COUNT("directives", skipped_directives),
        INLINE(Summary, omissions, &omissions_schema)),
    COUNT("unchecked_directives", unchecked_directives),
    COUNT("repairs", repairs),
    MEMBER("mlm", Summary, model, OR_NULL(POINTER_TO(&quality_schema))),
    MEMBER("observed", Summary, observed, OPTIONAL(POINTER_TO(&observed_summary_schema))));

const Schema report_schema = STRUCT_OF(Report,
    MEMBER("schema", Report, version, &count_schema),
    MEMBER("files", Report, files, LIST_OF(&file_schema)),
    MEMBER("summary", Report, summary, &summary_schema),
    INLINE(Report, extension, &extension_schema));
// clang-format on
