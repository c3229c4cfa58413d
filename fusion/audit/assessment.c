#include "fusion/audit/assessment.h"

#include <math.h>

const char *audit_status_name(AuditStatus status)
{
    static const char *const names[AUDIT_STATUSES] = {"confirmed",    "assumed", "refuted",   "missed",
                                                      "rightly-left", "open",    "unmatched", "rewritten"};
    return names[status];
}

Assessment *assessment_new(Arena *arena, AuditStatus status, const char *message)
{
    return arena_copy(arena, &(Assessment){.status = status, .message = message}, sizeof(Assessment));
}

Assessment *with_claim(Arena *arena, Assessment *assessment, ClaimText claim)
{
    assessment->claim = arena_copy(arena, &claim, sizeof claim);
    return assessment;
}

static Assessment *refuted_by(Arena *arena, const char *message, Refutation witness)
{
    Assessment *assessment = assessment_new(arena, AUDIT_REFUTED, message);
    assessment->witness = arena_copy(arena, &witness, sizeof witness);
    return assessment;
}

static bool explains(const Finding *finding, DirectiveStatus status)
{
    return status == DIRECTIVE_RACE ? finding->level == LEVEL_ERROR
           : status == DIRECTIVE_UNPROVEN
               ? finding->rule == RULE_UNPROVEN_DIRECTIVE
               : status == DIRECTIVE_CONDITIONAL && finding->rule == RULE_CONDITIONAL_DIRECTIVE;
}

/* The directive's own finding, or else that of the innermost construct around it. */
static const Finding *finding_of(const FileReport *file, const LoopDirective *directive)
{
    const GPtrArray *lists[] = {file->findings, file->silenced};
    const Finding *best = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (unsigned j = 0; j < lists[i]->len; j++) {
            const Finding *finding = lists[i]->pdata[j];
            const FindingDirective *own = finding->directive;
            if (own && explains(finding, directive->status) && own->at.line <= directive->line &&
                directive->line <= own->end_line && (!best || own->at.line > best->directive->at.line))
                best = finding;
        }
    }
    return best;
}

Assessment *assess_directive(Arena *arena, const FileReport *output, const LoopReport *loop)
{
    static const struct {
        AuditStatus status;
        const char *message; /* where no finding tells more */
    } outcomes[DIRECTIVE_STATUSES] = {
        [DIRECTIVE_SAFE] = {AUDIT_CONFIRMED, "the directive is proved safe"},
        [DIRECTIVE_CONDITIONAL] = {AUDIT_ASSUMED, "safe under what its region assumes"},
        [DIRECTIVE_UNPROVEN] = {AUDIT_OPEN, "not proved safe"},
        [DIRECTIVE_RACE] = {AUDIT_REFUTED, "it races with other code of the region that runs it"},
    };
    const LoopDirective *directive = loop->directive;
    const Finding *finding = finding_of(output, directive);
    const char *message = finding ? finding->message : outcomes[directive->status].message;
    Assessment *assessment =
        finding && directive->status == DIRECTIVE_RACE
            ? refuted_by(arena, message, (Refutation){.finding = finding, .path = output->path})
            : assessment_new(arena, outcomes[directive->status].status, message);
    return with_claim(arena, assessment, (ClaimText){output->path, directive->line, directive->text});
}

static Assessment *with_reasons(Arena *arena, AuditStatus status, const char *lead,
                                const VerdictReport *verdict)
{
    g_autoptr(GString) text = g_string_new(lead);
    for (unsigned i = 0; i < verdict->assumptions->len; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? "; and if " : "",
                               (const char *)verdict->assumptions->pdata[i]);
    if (verdict->reasons->len > 0)
        g_string_append(text, ((const ReasonReport *)verdict->reasons->pdata[0])->message);
    return assessment_new(arena, status, arena_printf(arena, "%s", text->str));
}

Assessment *refuted_by_run(Arena *arena, const FileReport *file, const LoopReport *loop)
{
    const ReasonReport *witness =
        loop->observed && loop->verdict->kind != VERDICT_SEQUENTIAL ? loop->observed->witness : NULL;
    return witness ? refuted_by(arena, arena_printf(arena, "in a run, %s", witness->message),
                                (Refutation){.reason = witness, .path = file->path})
                   : NULL;
}

/* A compiler may test at run time what a run has broken, so only others are refuted by one. */
static Assessment *assess_yes(Arena *arena, const FileReport *file, const LoopReport *loop, bool by_compiler)
{
    const VerdictReport *verdict = loop->verdict;
    Assessment *refuted = by_compiler ? NULL : refuted_by_run(arena, file, loop);
    if (refuted)
        return refuted;
    if (verdict->kind == VERDICT_PARALLEL)
        return assessment_new(arena, AUDIT_CONFIRMED, "the loop is proved parallel");
    if (verdict->kind == VERDICT_CONDITIONAL)
        return with_reasons(arena, AUDIT_ASSUMED, "parallel if ", verdict);
    if (verdict->kind == VERDICT_UNKNOWN)
        return with_reasons(arena, AUDIT_OPEN, "not proved parallel: ", verdict);
    const ReasonReport *reason = verdict->reasons->pdata[0];
    return refuted_by(arena, reason->message, (Refutation){.reason = reason, .path = file->path});
}

Assessment *assess_vote(Arena *arena, const FileReport *file, const LoopReport *loop)
{
    return with_claim(arena, assess_yes(arena, file, loop, false),
                      (ClaimText){file->path, loop->line, "parallel"});
}

/* Lanes meet only if the iterations are closer than a vector is wide. */
static bool share_a_vector(const ReasonReport *reason, unsigned lanes)
{
    if (reason->accesses->len < 2)
        return false;
    const AccessReport *earlier = reason->accesses->pdata[0], *later = reason->accesses->pdata[1];
    return earlier->iteration && later->iteration &&
           fabs((double)*earlier->iteration - (double)*later->iteration) < lanes;
}

/* Of a claim whose loop is sequential. */
static bool may_refute(const Claim *claim)
{
    return !claim->by_compiler ||
           (claim->is_of_loop_as_written && claim->loop->signature->is_insuperable &&
            (claim->kind == CLAIM_THREADS ||
             share_a_vector(claim->loop->verdict->reasons->pdata[0], claim->least_lanes)));
}

Assessment *assess_claim(Arena *arena, const Claim *claim)
{
    const VerdictReport *verdict = claim->loop->verdict;
    Assessment *assessment = NULL;
    if (claim->has_lane_proof && claim->lane_status == DIRECTIVE_SAFE)
        assessment = assessment_new(arena, AUDIT_CONFIRMED, "its lanes are proved not to disturb each other");
    else if (claim->has_lane_proof)
        assessment = assessment_new(
            arena, AUDIT_ASSUMED,
            "its lanes are proved not to disturb each other, under an assumption that the compiler may test");
    else if (verdict->kind == VERDICT_SEQUENTIAL && !may_refute(claim))
        assessment = with_reasons(arena, AUDIT_OPEN,
                                  "the compiler may have guarded or transformed it; as written, ", verdict);
    else
        assessment = assess_yes(arena, claim->original, claim->loop, claim->by_compiler);
    return with_claim(arena, assessment, (ClaimText){claim->report, claim->report_line, claim->text});
}

Assessment *assess_silence(Arena *arena, const LoopReport *loop)
{
    const VerdictReport *verdict = loop->verdict;
    if (verdict->kind == VERDICT_PARALLEL)
        return assessment_new(arena, AUDIT_MISSED,
                              arena_printf(arena, "proved parallel with %s", verdict->pragma));
    if (verdict->kind == VERDICT_SEQUENTIAL)
        return with_reasons(arena, AUDIT_RIGHTLY_LEFT, "", verdict);
    if (loop->observed && loop->observed->witness)
        return assessment_new(arena, AUDIT_RIGHTLY_LEFT,
                              arena_printf(arena, "in a run, %s", loop->observed->witness->message));
    return with_reasons(
        arena, AUDIT_OPEN,
        verdict->kind == VERDICT_CONDITIONAL ? "parallel only if " : "not proved parallel: ", verdict);
}
