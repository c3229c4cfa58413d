#include "fusion/gate/regressions.h"

#include "fusion/io/escape.h"

typedef struct {
    Arena *arena;
    FileReport *file;
    const DirectiveReport *directive;
    const DirectiveRecord *then, *now;
} Comparison;

static gboolean are_alike(const void *left, const void *right)
{
    g_autofree char *a = without_spaces(left), *b = without_spaces(right);
    return g_str_equal(a, b);
}

/* The texts that are left when each of `others` has cancelled one that is like it. */
static GPtrArray *surplus(GPtrArray *texts, const GPtrArray *others)
{
    GPtrArray *left = g_ptr_array_new();
    g_ptr_array_extend(left, texts, NULL, NULL);
    for (unsigned i = 0, twin = 0; i < others->len; i++)
        if (g_ptr_array_find_with_equal_func(left, others->pdata[i], are_alike, &twin))
            g_ptr_array_remove_index(left, twin);
    return left;
}

/* How its OpenMP differs, as a phrase; NULL if it does not. */
static const char *openmp_change(const Comparison *comparison)
{
    const DirectiveRecord *then = comparison->then, *now = comparison->now;
    g_autoptr(GPtrArray) gone = surplus(then->within, now->within), come = surplus(now->within, then->within);
    Arena *arena = comparison->arena;
    if (!are_alike(then->text, now->text))
        return arena_printf(arena, "it was `%s` then", then->text);
    if (gone->len > 0 && come->len > 0)
        return arena_printf(arena, "`%s` in it has become `%s`", (char *)gone->pdata[0],
                            (char *)come->pdata[0]);
    if (gone->len + come->len > 0)
        return arena_printf(arena, "`%s` in it is %s", (char *)(gone->len > 0 ? gone : come)->pdata[0],
                            gone->len > 0 ? "gone" : "new");
    for (unsigned i = 0; i < now->within->len; i++)
        if (!are_alike(then->within->pdata[i], now->within->pdata[i]))
            return arena_printf(arena, "`%s` in it has moved", (char *)then->within->pdata[i]);
    return NULL;
}

static bool has_same_code(const Comparison *comparison)
{
    return g_str_equal(comparison->then->digest, comparison->now->digest);
}

static const char *change_of(const Comparison *comparison)
{
    const char *change = openmp_change(comparison);
    return change                      ? change
           : has_same_code(comparison) ? "its own code is the same, so look at what it calls or follows"
                                       : "its code has changed";
}

static Finding *finding_on(const GPtrArray *findings, const DirectiveReport *directive, Rule rule)
{
    for (unsigned i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        if (finding->rule == rule && finding->at.line == directive->at.line &&
            finding->at.column == directive->at.column)
            return finding;
    }
    return NULL;
}

/* Whether an error of the directive, or of a region around it, tells of the change already. */
static bool has_new_error(const GPtrArray *findings, const DirectiveReport *directive)
{
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->level == LEVEL_ERROR && finding->silenced_by != SILENCER_BASELINE &&
            finding->directive && finding->directive->at.line <= directive->at.line &&
            directive->at.line <= finding->directive->end_line &&
            (finding->rule != RULE_LOST_PROOF || finding->directive->at.line < directive->at.line))
            return true;
    }
    return false;
}

/* It takes the place of the directive's finding under the rule `plain`, unless a comment has dealt with that.
 */
static void add_regression(const Comparison *comparison, Rule plain, Level level, const char *message)
{
    const DirectiveReport *directive = comparison->directive;
    FileReport *file = comparison->file;
    Finding *shown = finding_on(file->findings, directive, plain),
            *hidden = finding_on(file->silenced, directive, plain), *old = shown ? shown : hidden;
    if (hidden && hidden->silenced_by == SILENCER_COMMENT)
        return;
    FindingDirective place = {comparison->now->text, directive->at, directive->end_line};
    Finding finding = {.rule = RULE_LOST_PROOF,
                       .level = level,
                       .at = directive->at,
                       .message = message,
                       .function = comparison->now->function,
                       .fingerprint = directive->fingerprint,
                       .accesses = arena_list(comparison->arena),
                       .directive = arena_copy(comparison->arena, &place, sizeof place),
                       .silenced_by = directive->unguarded_by};
    if (old && old->blockers && finding.silenced_by == SILENCER_NONE) {
        finding.cause = old->cause;
        finding.blockers = old->blockers;
        finding.message = arena_printf(comparison->arena, "%s; now %s", message,
                                       ((const Blocker *)old->blockers->pdata[0])->message);
    }
    if (old && finding.silenced_by == SILENCER_NONE)
        g_ptr_array_remove(shown ? file->findings : file->silenced, old);
    g_ptr_array_add(finding.silenced_by == SILENCER_NONE ? file->findings : file->silenced,
                    arena_copy(comparison->arena, &finding, sizeof finding));
}

static void check_proof(const Comparison *comparison)
{
    const FileReport *file = comparison->file;
    if (!has_new_error(file->findings, comparison->directive) &&
        !has_new_error(file->silenced, comparison->directive))
        add_regression(comparison, RULE_UNPROVEN_DIRECTIVE, LEVEL_ERROR,
                       arena_printf(comparison->arena, "proved in the baseline, and no longer: %s",
                                    change_of(comparison)));
}

/* Another version may word the same assumptions differently, so other words alone do not count. */
static void check_assumptions(const Comparison *comparison)
{
    const DirectiveRecord *then = comparison->then, *now = comparison->now;
    g_autoptr(GPtrArray) added = surplus(now->assumptions, then->assumptions);
    if (added->len > 0 && (now->assumptions->len > then->assumptions->len || !has_same_code(comparison) ||
                           openmp_change(comparison))) {
        g_ptr_array_add(added, NULL);
        g_autofree char *list = g_strjoinv("; and if ", (char **)added->pdata);
        add_regression(comparison, RULE_CONDITIONAL_DIRECTIVE, LEVEL_WARNING,
                       arena_printf(comparison->arena,
                                    "the proof assumes more than in the baseline: %s; now safe only if %s",
                                    change_of(comparison), list));
    }
}

static Finding *accepted_error(const GPtrArray *silenced, const DirectiveReport *directive)
{
    for (unsigned i = 0; i < silenced->len; i++) {
        Finding *finding = silenced->pdata[i];
        if (finding->level == LEVEL_ERROR && finding->directive &&
            finding->directive->at.line == directive->at.line)
            return finding;
    }
    return NULL;
}

static bool has_new_suspect(const GPtrArray *findings, const DirectiveReport *directive)
{
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->rule == RULE_POSSIBLE_RACE && finding->directive->at.line == directive->at.line)
            return true;
    }
    return false;
}

/* An error was accepted for the clauses and the synchronisation that were there, and a doubt also for the
 * code. No proof would notice that they changed, so it is raised again as a warning, whatever the model says.
 */
static void check_acceptance(const Comparison *comparison)
{
    FileReport *file = comparison->file;
    Finding *doubt = finding_on(file->silenced, comparison->directive, RULE_UNPROVEN_DIRECTIVE);
    bool is_edited =
        doubt && !has_same_code(comparison) && !has_new_suspect(file->findings, comparison->directive);
    const char *change = is_edited ? change_of(comparison) : openmp_change(comparison);
    if (!doubt && !has_new_error(file->findings, comparison->directive))
        doubt = accepted_error(file->silenced, comparison->directive);
    if (!change || !doubt || doubt->silenced_by != SILENCER_BASELINE)
        return;
    doubt->silenced_by = SILENCER_NONE;
    doubt->level = LEVEL_WARNING;
    doubt->message =
        arena_printf(comparison->arena, "%s; the baseline accepted that, but %s", doubt->message, change);
    g_ptr_array_remove(file->silenced, doubt);
    g_ptr_array_add(file->findings, doubt);
}

void add_regressions(Arena *arena, FileReport *file, GHashTable *pairs)
{
    for (unsigned i = 0; file->status == FILE_OK && file->directives && i < file->directives->len; i++) {
        const DirectiveReport *directive = file->directives->pdata[i];
        Comparison comparison = {arena, file, directive, g_hash_table_lookup(pairs, directive),
                                 &directive->record};
        if (!comparison.then)
            continue;
        if (comparison.then->status > DIRECTIVE_CONDITIONAL)
            check_acceptance(&comparison);
        else if (comparison.now->status > DIRECTIVE_CONDITIONAL)
            check_proof(&comparison);
        else
            check_assumptions(&comparison);
    }
    sort_findings(file);
}
