#include "fusion/scan/findings.h"

#include "analysis/contract_use.h"
#include "frontend/ast/print.h"
#include "fusion/io/escape.h"
#include "fusion/report/excerpt.h"
#include "fusion/report/fix_it.h"
#include "fusion/report/wording.h"
#include "fusion/scan/blockers.h"
#include "fusion/scan/directive_list.h"
#include "fusion/scan/instances.h"
#include "fusion/scan/suppression.h"

enum { FINGERPRINT_DIGITS = 16 };

static const Rule race_rules[RACE_COUNT] = {
    [RACE_LOOP_CARRIED_DEPENDENCE] = RULE_LOOP_CARRIED_DEPENDENCE,
    [RACE_SIMD_DEPENDENCE] = RULE_SIMD_DEPENDENCE,
    [RACE_MISSING_PRIVATE] = RULE_MISSING_PRIVATE,
    [RACE_MISSING_REDUCTION] = RULE_MISSING_REDUCTION,
    [RACE_MISSING_LINEAR] = RULE_MISSING_LINEAR,
    [RACE_UNINITIALISED_PRIVATE] = RULE_UNINITIALISED_PRIVATE,
    [RACE_CARRIED_PRIVATE] = RULE_CARRIED_PRIVATE,
    [RACE_LOST_LAST_VALUE] = RULE_LOST_LAST_VALUE,
    [RACE_WRONG_REDUCTION] = RULE_WRONG_REDUCTION,
    [RACE_WRONG_LINEAR_STEP] = RULE_WRONG_LINEAR_STEP,
    [RACE_ORDER_DEPENDENCE] = RULE_ORDER_DEPENDENCE,
    [RACE_INEFFECTIVE_LOCK] = RULE_INEFFECTIVE_LOCK,
    [RACE_MISSING_BARRIER] = RULE_MISSING_BARRIER,
    [RACE_DATA_RACE] = RULE_DATA_RACE,
    [RACE_TASK_RACE] = RULE_TASK_RACE,
    [RACE_UNSAFE_CALL] = RULE_UNSAFE_CALL,
    [RACE_LOOP_FORM] = RULE_LOOP_FORM,
    [RACE_SLICE_OVERFLOW] = RULE_SLICE_OVERFLOW,
    [RACE_STALE_MAPPING] = RULE_STALE_MAPPING,
};

/* One file's findings, while they are gathered. */
typedef struct {
    Arena *arena;
    FileReport *report;
    const JudgedUnit *unit;
    const SourceFile *file;
    GHashTable *fingerprints; /* hash -> how often it was given */
    Suppressions suppressions;
} Collector;

/* Only code counts, not where it stands or how it is spaced. Twins are told apart by their order. */
static const char *fingerprint_of(const Collector *collector, const Finding *finding, const char *subject)
{
    g_autofree char *code = without_spaces(subject);
    g_autofree char *text =
        g_strjoin("/", rule_name(finding->rule), finding->function ? finding->function : "", code, NULL);
    char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(collector->fingerprints, hash)) + 1;
    const char *fingerprint = arena_printf(collector->arena, "%.*s:%u", FINGERPRINT_DIGITS, hash, count);
    g_hash_table_replace(collector->fingerprints, hash, GUINT_TO_POINTER(count));
    return fingerprint;
}

static const FindingDirective *describe_directive(const Collector *collector, const Directive *directive)
{
    FindingDirective described = directive_extent(collector->arena, directive);
    return arena_copy(collector->arena, &described, sizeof described);
}

/* It has its rule's level. `subject` is the code that tells it from others of its rule and function. */
static Finding *finding_new(const Collector *collector, Rule rule, const Excerpt *at, const char *message,
                            const Directive *directive, const char *subject)
{
    Arena *arena = collector->arena;
    Finding *finding = ARENA_NEW(arena, Finding, 1);
    *finding = (Finding){
        .rule = rule,
        .level = rule_info(rule)->level,
        .at = snippet_of(arena, at),
        .message = valid_text(arena, with_instance(collector->unit->program, directive, message)),
        .function = valid_text(arena, directive && directive->function ? directive->function->name : NULL),
        .accesses = arena_list(arena),
        .directive = directive ? describe_directive(collector, directive) : NULL};
    finding->fingerprint = fingerprint_of(collector, finding, subject);
    return finding;
}

/* What silences the rule `kin` silences the finding too. */
static void silence_as(const Collector *collector, Finding *finding, Rule kin, const Directive *directive,
                       const GPtrArray *loops)
{
    Silencer silencer =
        silencer_of(&collector->suppressions, &(Finding){.rule = kin, .at = finding->at}, directive, loops);
    if (silencer != SILENCER_NONE && finding->silenced_by != SILENCER_COMMENT)
        finding->silenced_by = silencer;
}

static void add_finding(const Collector *collector, Finding *finding, const Directive *directive,
                        const GPtrArray *loops)
{
    FileReport *report = collector->report;
    silence_as(collector, finding, finding->rule, directive, loops);
    g_ptr_array_add(finding->silenced_by == SILENCER_NONE ? report->findings : report->silenced, finding);
}

/* The message, and the contracts that the directive's status rests on. */
static const char *with_contracts(const Collector *collector, const Directive *directive, const char *message)
{
    const Program *program = collector->unit->program;
    g_autoptr(GPtrArray) contracts = contracts_under(program, directive->statement);
    for (unsigned i = 0; i < contracts->len; i++) {
        const Contract *contract = contracts->pdata[i];
        message = arena_printf(program->arena, "%s%s `%s` (%s:%u)", message,
                               i == 0 ? ", by the contract for" : " and for", contract->subject,
                               contract->path, contract->line);
    }
    return message;
}

static GPtrArray *accesses_under(const Collector *collector, const Directive *directive, Reason shown)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shown.accesses) && shown.accesses[i].text; i++)
        shown.accesses[i] = excerpt_under(collector->arena, directive, &shown.accesses[i]);
    return accesses_of(collector->arena, &shown);
}

/* Stores of one value keep the fingerprint and the silencers of the wider rule that they also fall under. */
static void add_race(const Collector *collector, const Directive *directive, const Flaw *flaw)
{
    const Reason *reason = &flaw->reason;
    Excerpt at = excerpt_under(collector->arena, directive, &reason->at);
    g_autofree char *subject =
        g_strdup_printf("%s/%s", reason->at.text, reason->accesses[0].text ? reason->accesses[0].text : "");
    Finding *finding = finding_new(collector, race_rules[flaw->rule], &at,
                                   with_contracts(collector, directive, reason->message), directive, subject);
    if (flaw->stores_one_value) {
        silence_as(collector, finding, finding->rule, directive, flaw->loops);
        finding->rule = RULE_SAME_VALUE_STORE;
        finding->message = arena_printf(collector->arena, "%s; both store the same value", finding->message);
    }
    finding->accesses = accesses_under(collector, directive, *reason);
    finding->parameters = parameters_of(collector->arena, reason);
    if (flaw->repair.clauses)
        finding->fix_it = fix_it_new(collector->arena, directive, flaw);
    add_finding(collector, finding, directive, flaw->loops);
}

/* It takes the place of the directive's doubts and assumptions. Its fingerprint holds for every run. */
static void add_collision(const Collector *collector, const Directive *directive, const Collision *collision)
{
    Excerpt at = excerpt_under(collector->arena, directive, &collision->reason.at);
    Finding *finding = finding_new(collector, collision->rule, &at, collision->reason.message, directive,
                                   directive_subject(collector->unit->program->arena, directive));
    finding->accesses = accesses_under(collector, directive, collision->reason);
    add_finding(collector, finding, directive, NULL);
}

static void add_contradictions(const Collector *collector)
{
    const JudgedUnit *unit = collector->unit;
    for (unsigned i = 0; unit->traced && unit->verdicts && i < unit->program->loops->len; i++) {
        const Loop *loop = unit->program->loops->pdata[i];
        if (loop->place.file != collector->file || unit->verdicts[i].kind != VERDICT_PARALLEL ||
            traced_answer(unit->traced[i], &unit->verdicts[i]) != ANSWER_SEQUENTIAL)
            continue;
        Reason reason = conflict_reason(unit->program, loop, unit->traced[i],
                                        traced_dependence(unit->traced[i], &unit->verdicts[i]));
        g_autofree char *message = g_strdup_printf(CONTRADICTION, "loop was proved parallel", reason.message);
        Finding *finding =
            finding_new(collector, RULE_CONTRADICTED_PROOF, &reason.at, message, NULL, loop->function->name);
        finding->accesses = accesses_of(collector->arena, &reason);
        add_finding(collector, finding, NULL, NULL);
    }
}

static const Flaw *first_flaw(const GPtrArray *flaws, DirectiveStatus status)
{
    for (unsigned i = 0; i < flaws->len; i++)
        if (((const Flaw *)flaws->pdata[i])->status == status)
            return flaws->pdata[i];
    return NULL;
}

/* Whether the result has a race on the variable, or with `or_suspect` a suspect. */
static bool tells_of(const DirectiveResult *result, const Suspect *suspect, bool or_suspect)
{
    for (unsigned i = 0; i < result->flaws->len; i++) {
        const Flaw *flaw = result->flaws->pdata[i];
        if (flaw->status == DIRECTIVE_RACE && flaw->subject && flaw->subject == suspect->subject)
            return true;
        for (unsigned j = 0; or_suspect && flaw->suspects && j < flaw->suspects->len; j++)
            if (g_str_equal(((const Suspect *)flaw->suspects->pdata[j])->variable, suspect->variable))
                return true;
    }
    return false;
}

/* A region leaves a suspect to the loop that holds its write. */
static bool is_told_elsewhere(const Collector *collector, const Directive *directive, const Suspect *suspect)
{
    const GPtrArray *directives = collector->unit->program->directives;
    const Place *at = &suspect->accesses[1].place;
    for (unsigned i = directive->index + 1; i < directives->len; i++) {
        const Node *inner = ((const Directive *)directives->pdata[i])->statement;
        if (!inner || !node_contains(directive->statement, inner))
            break;
        if (at->file == inner->place.file && inner->place.offset <= at->offset && at->offset < inner->end &&
            tells_of(&collector->unit->results[i], suspect, true))
            return true;
    }
    return tells_of(&collector->unit->results[directive->index], suspect, false);
}

static const Finding *add_suspect(const Collector *collector, const Directive *directive, const Flaw *flaw,
                                  const Suspect *suspect)
{
    Excerpt at = excerpt_under(collector->arena, directive, &suspect->accesses[1]);
    g_autofree char *subject = g_strdup_printf(
        "%s/%s", directive_subject(collector->unit->program->arena, directive), suspect->variable);
    Finding *finding = finding_new(collector, RULE_POSSIBLE_RACE, &at, suspect->message, directive, subject);
    finding->accesses = accesses_under(collector, directive,
                                       (Reason){.accesses = {suspect->accesses[0], suspect->accesses[1]}});
    if (suspect->stores_one_value)
        silence_as(collector, finding, RULE_SAME_VALUE_STORE, directive, flaw->loops);
    add_finding(collector, finding, directive, flaw->loops);
    return finding;
}

/* One finding for each variable. Returns whether there is any whose rule is not disabled. Beside a race,
 * subscripts say little, as it may be what spoils them. */
static bool add_suspects(const Collector *collector, const Directive *directive,
                         const DirectiveResult *result)
{
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    bool has_any = false;
    for (unsigned i = 0; i < result->flaws->len; i++) {
        const Flaw *flaw = result->flaws->pdata[i];
        for (unsigned j = 0; flaw->suspects && j < flaw->suspects->len; j++) {
            const Suspect *suspect = flaw->suspects->pdata[j];
            if (!(suspect->is_element && first_flaw(result->flaws, DIRECTIVE_RACE)) &&
                !is_told_elsewhere(collector, directive, suspect) &&
                g_hash_table_add(told, (void *)suspect->variable))
                has_any |=
                    add_suspect(collector, directive, flaw, suspect)->silenced_by != SILENCER_CONFIGURATION;
        }
    }
    return has_any;
}

static bool seems_parallel(const Collector *collector, const Directive *directive)
{
    const Loop *loop = directive->statement ? directive->statement->loop : NULL;
    return loop && (directive->constructs & OMP_ANY_LOOP) && collector->unit->vouched[loop->index];
}

static void add_doubt(const Collector *collector, const Directive *directive, const DirectiveResult *result,
                      const Flaw *flaw, bool has_suspects)
{
    GPtrArray *blockers = own_blockers(collector->arena, collector->unit->program, directive, result);
    const Blocker *first = blockers->pdata[0];
    Excerpt at = directive_excerpt(directive);
    g_autofree char *message = g_strdup_printf("not proved safe: %s", first->message);
    Finding *finding = finding_new(collector, RULE_UNPROVEN_DIRECTIVE, &at, message, directive,
                                   directive_subject(collector->unit->program->arena, directive));
    if (has_suspects || seems_parallel(collector, directive))
        finding->level = LEVEL_NOTE;
    FindingCause cause = {first->cause.code, first->at};
    finding->blockers = blockers;
    finding->cause = arena_copy(collector->arena, &cause, sizeof cause);
    add_finding(collector, finding, directive, flaw->loops);
}

static void add_note(const Collector *collector, const Directive *directive, Rule rule, const char *message)
{
    Excerpt at = directive_excerpt(directive);
    Finding *finding = finding_new(collector, rule, &at, message, directive,
                                   directive_subject(collector->unit->program->arena, directive));
    add_finding(collector, finding, directive, NULL);
}

/* What the key `pure` lists gives no note, so that a gate which fails on notes stays green. */
static bool trusts_contract(const Collector *collector, const Directive *directive)
{
    g_autoptr(GPtrArray) contracts = contracts_under(collector->unit->program, directive->statement);
    for (unsigned i = 0; i < contracts->len; i++)
        if (!((const Contract *)contracts->pdata[i])->is_listed)
            return true;
    return false;
}

static void add_assumptions(GPtrArray *texts, const GPtrArray *flaws)
{
    for (unsigned i = 0; i < flaws->len; i++) {
        const Flaw *flaw = flaws->pdata[i];
        g_autofree char *text = flaw->assumption ? assumption_text(flaw->assumption) : NULL;
        if (text && !g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
            g_ptr_array_add(texts, g_steal_pointer(&text));
    }
}

/* A region that is not proved tells no assumptions, so those of its loops that are proved tell them. */
static void add_conditions(const Collector *collector, const Directive *directive,
                           const DirectiveResult *result)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    add_assumptions(texts, result->flaws);
    if (result->status == DIRECTIVE_CONDITIONAL)
        add_assumptions(texts, result->inherited);
    if (texts->len == 0)
        return;
    g_ptr_array_add(texts, NULL);
    g_autofree char *conditions = g_strjoinv("; and if ", (char **)texts->pdata);
    const char *opening = result->status == DIRECTIVE_CONDITIONAL ? ""
                          : first_flaw(result->inherited, DIRECTIVE_RACE)
                              ? "the region that runs it has a race; by itself it is "
                              : "the region that runs it is not proved safe; by itself it is ";
    g_autofree char *message = g_strdup_printf(
        "%ssafe if %s%s", opening, conditions,
        result->runs_in_place ? "; a call in sight passes one pointer twice, which does no harm there" : "");
    add_note(collector, directive, RULE_CONDITIONAL_DIRECTIVE, with_contracts(collector, directive, message));
}

/* One call of the library may race on a container and on its elements. */
static bool repeats_race(const GPtrArray *flaws, unsigned at)
{
    const Reason *own = &((const Flaw *)flaws->pdata[at])->reason;
    for (unsigned i = 0; i < at; i++) {
        const Flaw *other = flaws->pdata[i];
        if (other->status == DIRECTIVE_RACE && other->reason.at.place.file == own->at.place.file &&
            other->reason.at.place.offset == own->at.place.offset)
            return true;
    }
    return false;
}

/* Every race and every suspect is told. Without a race, the doubts are, in one finding; and without that, the
 * assumptions. */
static void add_flaws(const Collector *collector, const Directive *directive, const DirectiveResult *result)
{
    const Flaw *doubt = first_flaw(result->flaws, DIRECTIVE_UNPROVEN);
    for (unsigned i = 0; i < result->flaws->len; i++)
        if (((const Flaw *)result->flaws->pdata[i])->status == DIRECTIVE_RACE &&
            !(collector->unit->program->is_cxx && repeats_race(result->flaws, i)))
            add_race(collector, directive, result->flaws->pdata[i]);
    bool has_suspects = add_suspects(collector, directive, result);
    if (first_flaw(result->flaws, DIRECTIVE_RACE))
        return;
    if (doubt)
        add_doubt(collector, directive, result, doubt, has_suspects);
    else if (result->is_judged && result->status == DIRECTIVE_SAFE && trusts_contract(collector, directive))
        add_note(collector, directive, RULE_TRUSTED_CONTRACT, with_contracts(collector, directive, "safe"));
    else
        add_conditions(collector, directive, result);
}

/* Only a baseline shows whether it has lost a proof, but only here are the comments known. */
static void list_directive(const Collector *collector, const Directive *directive,
                           const DirectiveResult *result)
{
    DirectiveReport *report = directive_report(collector->arena, collector->unit->program, directive, result);
    if (!report)
        return;
    Finding loss = {.rule = RULE_LOST_PROOF, .at = report->at, .function = report->record.function};
    report->fingerprint = fingerprint_of(collector, &loss, report->record.subject);
    if (report->record.status != DIRECTIVE_SAFE)
        report->unguarded_by = silencer_of(&collector->suppressions, &loss, directive, NULL);
    g_ptr_array_add(collector->report->directives, report);
}

static void add_unused_ignores(const Collector *collector)
{
    for (unsigned i = 0; i < collector->file->remarks->len; i++) {
        const Remark *remark = collector->file->remarks->pdata[i];
        const char *message = remark_fault(&collector->suppressions, remark);
        Excerpt at = {.text = remark->text, .place = remark->place, .end = remark->end};
        if (message)
            add_finding(collector,
                        finding_new(collector, RULE_UNUSED_IGNORE, &at, message, NULL, remark->text), NULL,
                        NULL);
    }
}

static void add_breaches(const Collector *collector)
{
    const Program *program = collector->unit->program;
    for (unsigned i = 0; i < program->breaches->len; i++) {
        const Breach *breach = program->breaches->pdata[i];
        const Contract *contract = breach->contract;
        if (breach->node->place.file != collector->file)
            continue;
        Excerpt at = {.text = contract->subject, .place = breach->node->place, .end = breach->node->end};
        const char *message =
            arena_printf(program->arena, "the contract for `%s` (%s:%u) does not hold: %s", contract->subject,
                         contract->path, contract->line, breach->message);
        add_finding(collector,
                    finding_new(collector, RULE_BROKEN_CONTRACT, &at, message, NULL, contract->subject), NULL,
                    NULL);
    }
}

void add_findings(Arena *arena, FileReport *report, const JudgedUnit *unit, const SourceFile *file)
{
    g_autoptr(GHashTable) fingerprints = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          used = g_hash_table_new(NULL, NULL);
    Collector collector = {arena, report,       unit,
                           file,  fingerprints, {unit->program, file, unit->config, used}};
    const GPtrArray *directives = unit->program->directives;
    for (unsigned i = 0; i < directives->len; i++) {
        const Directive *directive = directives->pdata[i];
        if (directive->place.file != file || directive_is_outranked(unit->program, unit->results, directive))
            continue;
        list_directive(&collector, directive, &unit->results[i]);
        if (unit->collisions && unit->collisions[i].reason.message)
            add_collision(&collector, directive, &unit->collisions[i]);
        else
            add_flaws(&collector, directive, &unit->results[i]);
        if (why_unjudged(directive))
            add_note(&collector, directive, RULE_UNMODELLED_CONSTRUCT, why_unjudged(directive));
    }
    add_contradictions(&collector);
    add_breaches(&collector);
    add_unused_ignores(&collector);
}
