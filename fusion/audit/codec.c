#include "fusion/audit/codec.h"

#include "fusion/audit/audit.h"
#include "fusion/audit/simd_claims.h"
#include "fusion/report/codec.h"

static const char *tool_kind_name(ToolKind kind)
{
    static const char *const names[TOOL_KINDS] = {"directives", "threads", "lanes"};
    return names[kind];
}

DEFINE_ENUM_SCHEMA(audit_status, AuditStatus, AUDIT_STATUSES);
DEFINE_ENUM_SCHEMA(status, DirectiveStatus, DIRECTIVE_STATUSES);
DEFINE_ENUM_SCHEMA(rewrite_status, RewriteStatus, REWRITE_STATUSES);
DEFINE_ENUM_SCHEMA(tool_kind, ToolKind, TOOL_KINDS);

// clang-format off
static const Schema claim_schema = STRUCT_OF(ClaimText,
    MEMBER("path", ClaimText, path, &text_schema),
    MEMBER("line", ClaimText, line, &count_schema),
    MEMBER("text", ClaimText, text, &text_schema));

static const Schema refutation_schema = STRUCT_OF(Refutation,
    INLINE(Refutation, finding, OPTIONAL(POINTER_TO(&finding_schema))),
    INLINE(Refutation, reason, OPTIONAL(POINTER_TO(&reason_report_schema))),
    MEMBER("path", Refutation, path, &text_schema));

#define ASSESSMENT_MEMBERS \
    MEMBER("status", Assessment, status, &audit_status_schema), \
    MEMBER("message", Assessment, message, &text_schema), \
    MEMBER("claim", Assessment, claim, OR_NULL(POINTER_TO(&claim_schema))), \
    MEMBER("witness", Assessment, witness, OR_NULL(POINTER_TO(&refutation_schema)))

static const Schema assessment_schema = STRUCT_OF(Assessment,
    ASSESSMENT_MEMBERS,
    MEMBER("tool", Assessment, tool, &text_schema));

static const Schema stray_schema = STRUCT_OF(Assessment,
    ASSESSMENT_MEMBERS,
    MEMBER("path", Assessment, path, &text_schema),
    MEMBER("line", Assessment, line, &count_schema));

const Schema loop_audit_schema = STRUCT_OF(LoopAudit,
    MEMBER("audit", LoopAudit, assessments, LIST_OF(&assessment_schema)));

static const Schema chosen_value_schema = STRUCT_OF(ChosenValue,
    MEMBER("name", ChosenValue, name, &text_schema),
    MEMBER("value", ChosenValue, value, &integer_schema));

static const Schema difference_schema = STRUCT_OF(OutputDifference,
    MEMBER("parameters", OutputDifference, parameters, MAP_OF(&chosen_value_schema)),
    MEMBER("element", OutputDifference, element, &text_schema),
    MEMBER("original", OutputDifference, original, &text_schema),
    MEMBER("rewritten", OutputDifference, rewritten, &text_schema));

static const Schema lines_schema = STRUCT_OF(LineRange,
    MEMBER("first", LineRange, first, &count_schema),
    MEMBER("last", LineRange, last, &count_schema));

static const Schema rewrite_schema = STRUCT_OF(Rewrite,
    MEMBER("line", Rewrite, line, &count_schema),
    MEMBER("function", Rewrite, function, &text_schema),
    MEMBER("status", Rewrite, status, &rewrite_status_schema),
    MEMBER("message", Rewrite, message, &text_schema),
    MEMBER("respelled", Rewrite, is_respelled, OPTIONAL(&bool_schema)),
    MEMBER("lines", Rewrite, rewritten, OPTIONAL(&lines_schema)),
    MEMBER("original_lines", Rewrite, original, OPTIONAL(&lines_schema)),
    MEMBER("witness", Rewrite, witness, OR_NULL(POINTER_TO(&difference_schema))));

static const Schema rewrite_report_schema = STRUCT_OF(RewriteReport,
    MEMBER("path", RewriteReport, path, &text_schema),
    MEMBER("original_path", RewriteReport, original_path, &text_schema),
    INLINE(RewriteReport, rewrite, &rewrite_schema));

const Schema file_rewrites_schema = STRUCT_OF(FileRewrites,
    INLINE(FileRewrites, file, &file_schema),
    MEMBER("rewrites", FileRewrites, rewrites, LIST_OF(&rewrite_schema)));

static const Schema scorecard_schema = STRUCT_OF(Scorecard,
    MEMBER("claims", Scorecard, claims, &count_schema),
    MEMBER("confirmed", Scorecard, counts[AUDIT_CONFIRMED], &count_schema),
    MEMBER("assumed", Scorecard, counts[AUDIT_ASSUMED], &count_schema),
    MEMBER("refuted", Scorecard, counts[AUDIT_REFUTED], &count_schema),
    MEMBER("missed", Scorecard, counts[AUDIT_MISSED], &count_schema),
    MEMBER("rightly-left", Scorecard, counts[AUDIT_RIGHTLY_LEFT], &count_schema),
    MEMBER("open", Scorecard, counts[AUDIT_OPEN], &count_schema),
    MEMBER("unmatched", Scorecard, counts[AUDIT_UNMATCHED], &count_schema),
    MEMBER("rewritten", Scorecard, counts[AUDIT_REWRITTEN], &count_schema),
    GROUP("rewrites", Scorecard,
        MEMBER("equivalent", Scorecard, rewrites[REWRITE_EQUIVALENT], &count_schema),
        MEMBER("assumed", Scorecard, rewrites[REWRITE_ASSUMED], &count_schema),
        MEMBER("differs", Scorecard, rewrites[REWRITE_DIFFERS], &count_schema),
        MEMBER("open", Scorecard, rewrites[REWRITE_OPEN], &count_schema)));

static const Schema tool_schema = STRUCT_OF(ToolReport,
    MEMBER("name", ToolReport, name, &text_schema),
    MEMBER("kind", ToolReport, kind, &tool_kind_schema),
    MEMBER("scorecard", ToolReport, scorecard, &scorecard_schema),
    MEMBER("model", ToolReport, model, OR_NULL(POINTER_TO(&scorecard_schema))),
    MEMBER("rewrites", ToolReport, rewrites, LIST_OF(&rewrite_report_schema)),
    MEMBER("unmatched", ToolReport, strays, LIST_OF(&stray_schema)),
    MEMBER("not_covered", ToolReport, not_covered, &text_list_schema),
    MEMBER("errors", ToolReport, errors, &text_list_schema));

const Schema audit_schema = STRUCT_OF(Audit,
    MEMBER("tools", Audit, tools, LIST_OF(&tool_schema)));

static const Schema lane_proof_schema = STRUCT_OF(LaneProof,
    MEMBER("claim", LaneProof, claim, &count_schema),
    MEMBER("status", LaneProof, status, &status_schema));

const Schema lane_proofs_schema = STRUCT_OF(LaneProofs,
    INLINE(LaneProofs, file, &file_schema),
    MEMBER("proofs", LaneProofs, proofs, LIST_OF(&lane_proof_schema)));
// clang-format on
