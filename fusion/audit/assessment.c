/* What an audit says of one loop and one tool. */
#include "fusion/audit/audit.h"

#include <math.h>

const char *const ruling_names[RULING_COUNT] = {"confirmed",    "assumed", "refuted",  "missed",
                                                "rightly-left", "open",    "unmatched"};

cJSON *ruling_new(RulingKind kind, const char *message)
{
    cJSON *ruling = cJSON_CreateObject();
    json_add_text(ruling, "status", ruling_names[kind]);
    json_add_text(ruling, "message", message);
    cJSON_AddNullToObject(ruling, "claim");
    cJSON_AddNullToObject(ruling, "witness");
    return ruling;
}

void add_claim(cJSON *ruling, const char *path, unsigned line, const char *text)
{
    cJSON *claim = cJSON_CreateObject();
    json_add_text(claim, "path", path);
    cJSON_AddNumberToObject(claim, "line", line);
    json_add_text(claim, "text", text);
    cJSON_ReplaceItemInObject(ruling, "claim", claim);
}

/* The witness is a finding or a reason. */
static cJSON *refutation(const cJSON *witness, const cJSON *file)
{
    cJSON *ruling = ruling_new(RULING_REFUTED, json_text(witness, "message")),
          *copy = cJSON_Duplicate(witness, true);
    json_add_text(copy, "path", json_text(file, "path"));
    cJSON_ReplaceItemInObject(ruling, "witness", copy);
    return ruling;
}

/* The loop's own finding, or else that of the innermost construct around it. */
static const cJSON *finding_of(const cJSON *file, const cJSON *loop, const char *rule)
{
    static const char *const lists[] = {"findings", "silenced"};
    const cJSON *best = NULL;
    unsigned line = json_count(loop, "directive.line");
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const cJSON *finding = json_first(file, lists[i]); finding; finding = finding->next) {
            unsigned begin = json_count(finding, "directive.line");
            if ((rule ? json_is(finding, "rule", rule) : json_is(finding, "level", "error")) &&
                begin <= line && line <= json_count(finding, "directive.end_line") &&
                begin > json_count(best, "directive.line"))
                best = finding;
        }
    }
    return best;
}

static cJSON *ruling_by(RulingKind kind, const cJSON *finding, const char *otherwise)
{
    return ruling_new(kind, finding ? json_text(finding, "message") : otherwise);
}

cJSON *rule_on_directive(const cJSON *output, const cJSON *loop)
{
    const char *status = json_text(loop, "directive.status");
    const cJSON *race = g_str_equal(status, "race") ? finding_of(output, loop, NULL) : NULL;
    cJSON *ruling =
        race ? refutation(race, output)
        : g_str_equal(status, "race")
            ? ruling_new(RULING_REFUTED, "it races with other code of the region that runs it")
        : g_str_equal(status, "safe") ? ruling_new(RULING_CONFIRMED, "the directive is proved safe")
        : g_str_equal(status, "conditional")
            ? ruling_by(RULING_ASSUMED, finding_of(output, loop, "conditional-directive"),
                        "safe under what its region assumes")
            : ruling_by(RULING_OPEN, finding_of(output, loop, "unproven-directive"), "not proved safe");
    add_claim(ruling, json_text(output, "path"), json_count(loop, "directive.line"),
              json_text(loop, "directive.text"));
    return ruling;
}

static cJSON *ruling_with_reasons(RulingKind kind, const char *lead, const cJSON *loop)
{
    g_autoptr(GString) text = g_string_new(lead);
    const cJSON *first = json_first(loop, "static.assumptions"), *reason = json_first(loop, "static.reasons");
    for (const cJSON *assumption = first; assumption; assumption = assumption->next)
        g_string_append_printf(text, "%s%s", assumption == first ? "" : "; and if ", assumption->valuestring);
    return ruling_new(kind, g_string_append(text, reason ? json_text(reason, "message") : "")->str);
}

static cJSON *rule_on_yes(const cJSON *file, const cJSON *loop)
{
    return json_is(loop, "static.verdict", "parallel")
               ? ruling_new(RULING_CONFIRMED, "the loop is proved parallel")
           : json_is(loop, "static.verdict", "conditional")
               ? ruling_with_reasons(RULING_ASSUMED, "parallel if ", loop)
           : json_is(loop, "static.verdict", "sequential")
               ? refutation(json_first(loop, "static.reasons"), file)
               : ruling_with_reasons(RULING_OPEN, "not proved parallel: ", loop);
}

cJSON *rule_on_vote(const cJSON *loop)
{
    return rule_on_yes(NULL, loop);
}

/* Lanes meet only if the iterations are closer than a vector is wide. */
static bool may_refute(const Claim *claim)
{
    const cJSON *earlier = json_first(json_first(claim->loop, "static.reasons"), "accesses");
    bool are_close = earlier && fabs(json_number(earlier, "iteration") -
                                     json_number(earlier->next, "iteration")) < claim->least_lanes;
    return !claim->by_compiler ||
           (claim->is_of_loop_as_written && cJSON_IsTrue(json_at(claim->loop, "shape.is_insuperable")) &&
            (claim->kind == CLAIM_THREADS || are_close));
}

cJSON *rule_on_claim(const Claim *claim)
{
    cJSON *ruling = NULL;
    if (g_strcmp0(claim->lane_status, "safe") == 0)
        ruling = ruling_new(RULING_CONFIRMED, "its lanes are proved not to disturb each other");
    else if (claim->lane_status)
        ruling = ruling_new(
            RULING_ASSUMED,
            "its lanes are proved not to disturb each other, under an assumption that the compiler may test");
    else if (json_is(claim->loop, "static.verdict", "sequential") && !may_refute(claim))
        ruling = ruling_with_reasons(
            RULING_OPEN, "the compiler may have guarded or transformed it; as written, ", claim->loop);
    else
        ruling = rule_on_yes(claim->entry, claim->loop);
    add_claim(ruling, claim->report, claim->report_line, claim->text);
    return ruling;
}

cJSON *rule_on_silence(const cJSON *loop, bool is_inside_claim, bool is_about_lanes)
{
    if (is_inside_claim)
        return ruling_new(RULING_LEFT, "it lies in a loop that the tool parallelized");
    if (is_about_lanes && json_count(loop->next, "depth") > json_count(loop, "depth"))
        return ruling_new(RULING_LEFT, "lanes are for innermost loops");
    if (json_is(loop, "static.verdict", "parallel")) {
        g_autofree char *message =
            g_strconcat("proved parallel with ", json_text(loop, "static.pragma"), NULL);
        return ruling_new(RULING_MISSED, message);
    }
    return json_is(loop, "static.verdict", "sequential")
               ? ruling_with_reasons(RULING_LEFT, "", loop)
               : ruling_with_reasons(RULING_OPEN,
                                     json_is(loop, "static.verdict", "conditional") ? "parallel only if "
                                                                                    : "not proved parallel: ",
                                     loop);
}
