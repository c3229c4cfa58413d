/* Findings about OpenMP directives. Silence means proof, so all that is not proved gets one. */
#include "fusion/report/report.h"
#include "fusion/report/wording.h"

#include "frontend/ast/print.h"

#include <string.h>

enum { FINGERPRINT_DIGITS = 16 };

static Excerpt directive_excerpt(const Directive *directive)
{
    const char *text = directive->place.file->text + directive->place.offset;
    unsigned name = (unsigned)strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
    return (Excerpt){directive->text, directive->place, MAX(directive->end, directive->place.offset + name),
                     false};
}

/* Only code counts, not where it stands or how it is spaced. Twins are told apart by their order. */
static void add_fingerprint(cJSON *finding, const char *subject, GHashTable *counts)
{
    const char *function = json_text(finding, "function");
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s/%s/", json_text(finding, "rule"), function ? function : "");
    for (; *subject; subject++)
        if (!g_ascii_isspace(*subject))
            g_string_append_c(text, *subject);
    char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, hash)) + 1;
    g_autofree char *fingerprint = g_strdup_printf("%.*s:%u", FINGERPRINT_DIGITS, hash, count);
    g_hash_table_replace(counts, hash, GUINT_TO_POINTER(count));
    json_add_text(finding, "fingerprint", fingerprint);
}

cJSON *finding_new(const Filing *filing, const char *rule, Level level, const Excerpt *at,
                   const char *message, const Directive *directive, const char *subject)
{
    cJSON *finding = cJSON_CreateObject();
    json_add_text(finding, "rule", rule);
    json_add_text(finding, "level", level_name(level));
    add_excerpt(finding, at);
    json_add_text(finding, "message", message);
    json_add_text(finding, "function", directive && directive->function ? directive->function->name : NULL);
    add_fingerprint(finding, subject, filing->fingerprints);
    cJSON_AddArrayToObject(finding, "accesses");
    cJSON *construct = directive ? cJSON_AddObjectToObject(finding, "directive")
                                 : cJSON_AddNullToObject(finding, "directive");
    if (directive) {
        Excerpt own = directive_excerpt(directive);
        bool has_body = !directive->stands_alone && directive->statement &&
                        directive->statement->place.file == filing->file;
        json_add_text(construct, "text", directive->text);
        add_excerpt(construct, &own);
        cJSON_AddNumberToObject(
            construct, "end_line",
            MAX(has_body ? place_at(directive->statement->place, directive->statement->end).line : 0,
                directive->place.line));
    }
    cJSON_AddNullToObject(finding, "cause");
    cJSON_AddNullToObject(finding, "repair");
    return finding;
}

/* What tells a directive from the others of its function: its name, and its loop's test. */
static const char *directive_subject(const Filing *filing, const Directive *directive)
{
    Arena *arena = filing->program->arena;
    const Node *loop = directive_loop(directive, 0), *test = loop ? loop->children[LOOP_TEST] : NULL;
    return arena_printf(arena, "%s/%s", directive->name ? directive->name : "",
                        test ? spell_code(arena, test) : "");
}

static void add_race(const Filing *filing, const Directive *directive, const Flaw *flaw)
{
    const Reason *reason = &flaw->reason;
    bool is_here = reason->at.place.file == filing->file;
    Excerpt at = is_here ? reason->at : directive_excerpt(directive);
    const char *subject = arena_printf(filing->program->arena, "%s/%s", reason->at.text,
                                       reason->accesses[0].text ? reason->accesses[0].text : "");
    cJSON *finding =
        finding_new(filing, race_name(flaw->rule), LEVEL_ERROR, &at, reason->message, directive, subject);
    if (is_here)
        add_accesses(json_at(finding, "accesses"), reason);
    add_parameters(finding, reason);
    if (flaw->repair.clauses)
        cJSON_ReplaceItemInObject(finding, "repair", describe_repair(directive, &flaw->repair));
    file_finding(filing, finding, directive, flaw->loops);
}

static bool seems_parallel(const Filing *filing, const Directive *directive)
{
    const Loop *loop = directive->statement ? directive->statement->loop : NULL;
    return loop && (directive->constructs & OMP_ANY_LOOP) && filing->vouched[loop->index];
}

static void add_doubt(const Filing *filing, const Directive *directive, const Flaw *flaw)
{
    Excerpt at = directive_excerpt(directive);
    const char *message = arena_printf(filing->program->arena, "not proved safe: %s", flaw->reason.message);
    cJSON *finding = finding_new(filing, "unproven-directive",
                                 seems_parallel(filing, directive) ? LEVEL_NOTE : LEVEL_WARNING, &at, message,
                                 directive, directive_subject(filing, directive));
    cJSON *cause = cJSON_CreateObject();
    json_add_text(cause, "code", reason_name(flaw->reason.code));
    add_excerpt(cause, flaw->reason.at.place.file == filing->file ? &flaw->reason.at : &at);
    cJSON_ReplaceItemInObject(finding, "cause", cause);
    file_finding(filing, finding, directive, flaw->loops);
}

static void add_note(const Filing *filing, const Directive *directive, const char *rule, const char *message)
{
    Excerpt at = directive_excerpt(directive);
    file_finding(
        filing,
        finding_new(filing, rule, LEVEL_NOTE, &at, message, directive, directive_subject(filing, directive)),
        directive, NULL);
}

/* Every race is told. Without one, the first doubt is; and without that, the assumptions. */
static void add_flaws(const Filing *filing, const Directive *directive, const Judgement *judgement)
{
    const Flaw *doubt = NULL;
    bool has_race = false;
    g_autoptr(GString) assumptions = g_string_new(NULL);
    for (unsigned i = 0; i < judgement->flaws->len; i++) {
        const Flaw *flaw = judgement->flaws->pdata[i];
        g_autofree char *assumption = flaw->assumption ? assumption_text(flaw->assumption) : NULL;
        has_race |= flaw->status == DIRECTIVE_RACE;
        if (flaw->status == DIRECTIVE_RACE)
            add_race(filing, directive, flaw);
        else if (assumption)
            g_string_append_printf(assumptions, "%s%s", assumptions->len > 0 ? "; and if " : "safe if ",
                                   assumption);
        else if (!doubt)
            doubt = flaw;
    }
    if (doubt && !has_race)
        add_doubt(filing, directive, doubt);
    else if (assumptions->len > 0 && !has_race)
        add_note(filing, directive, "conditional-directive", assumptions->str);
}

void add_findings(const Filing *filing, const Judgement *judgements)
{
    const GPtrArray *directives = filing->program->directives;
    for (unsigned i = 0; i < directives->len; i++) {
        const Directive *directive = directives->pdata[i];
        if (directive->place.file != filing->file)
            continue;
        add_flaws(filing, directive, &judgements[i]);
        if (is_left_unjudged(directive))
            add_note(filing, directive, "unmodelled-construct",
                     directive->constructs == OMP_UNMODELLED ? "this directive is not analysed"
                                                             : "what runs beside this task is not analysed");
    }
    add_unused_ignores(filing);
}
