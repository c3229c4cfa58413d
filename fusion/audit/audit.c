/* Each tool's rulings go to the loops of the originals, and are counted on its scorecard. */
#include "fusion/audit/audit.h"

typedef struct {
    cJSON *report, *tool;
    GHashTable *covered; /* the originals that the tool has seen */
    GHashTable *rulings; /* loop -> its ruling, where the tool made a claim or has no such loop */
} Sitting;

static void sitting_clear(Sitting *sitting)
{
    g_hash_table_unref(sitting->covered);
    g_hash_table_unref(sitting->rulings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sitting, sitting_clear)

static cJSON *list_in(cJSON *object, const char *name)
{
    return json_at(object, name) ? json_at(object, name) : cJSON_AddArrayToObject(object, name);
}

static cJSON *scorecard_new(void)
{
    cJSON *counts = cJSON_CreateObject();
    cJSON_AddNumberToObject(counts, "claims", 0);
    for (RulingKind kind = 0; kind < RULING_COUNT; kind++)
        cJSON_AddNumberToObject(counts, ruling_names[kind], 0);
    return counts;
}

static void score(cJSON *counts, const cJSON *ruling)
{
    json_add_to(counts, "claims", json_at(ruling, "claim") != NULL);
    json_add_to(counts, json_text(ruling, "status"), 1);
}

static Sitting sitting_new(cJSON *report, const char *name, const char *kind)
{
    cJSON *tool = json_append_object(list_in(report, "tools"));
    json_add_text(tool, "name", name);
    json_add_text(tool, "kind", kind);
    cJSON_AddItemToObject(tool, "scorecard", scorecard_new());
    cJSON_AddItemToObject(tool, "model",
                          json_at(report, "summary.mlm") ? scorecard_new() : cJSON_CreateNull());
    cJSON_AddArrayToObject(tool, "unmatched");
    cJSON_AddArrayToObject(tool, "not_covered");
    cJSON_AddArrayToObject(tool, "errors");
    return (Sitting){report, tool, g_hash_table_new(NULL, NULL),
                     g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)cJSON_Delete)};
}

/* What the tool has and the originals lack. A directive there is still judged and counted. */
static void add_stray(const Sitting *sitting, cJSON *ruling, const char *path, unsigned line)
{
    json_add_text(ruling, "path", path);
    cJSON_AddNumberToObject(ruling, "line", line);
    score(json_at(sitting->tool, "scorecard"), ruling);
    cJSON_AddItemToArray(json_at(sitting->tool, "unmatched"), ruling);
}

/* `*claimed` is the depth of the claimed loop around this one, or 0. Loops come in source order. */
static cJSON *complete(cJSON *ruling, const cJSON *loop, unsigned *claimed, bool is_about_lanes)
{
    unsigned depth = json_count(loop, "depth");
    *claimed = *claimed < depth ? *claimed : 0;
    if (!ruling)
        return rule_on_silence(loop, *claimed > 0, is_about_lanes);
    *claimed = *claimed == 0 && json_at(ruling, "claim") ? depth : *claimed;
    return ruling;
}

static void score_model(const Sitting *sitting, const cJSON *file)
{
    unsigned claimed = 0;
    for (const cJSON *loop = json_first(file, "loops"); loop; loop = loop->next) {
        cJSON *yes = json_is(loop, "mlm.vote", "parallel") ? rule_on_vote(loop) : NULL;
        if (yes)
            add_claim(yes, NULL, 0, NULL);
        g_autoptr(cJSON) ruling = complete(yes, loop, &claimed, false);
        score(json_at(sitting->tool, "model"), ruling);
    }
}

static void hand_down(const Sitting *sitting)
{
    for (const cJSON *file = json_first(sitting->report, "files"); file; file = file->next) {
        if (!g_hash_table_contains(sitting->covered, file)) {
            if (json_first(file, "loops"))
                json_add_text(json_at(sitting->tool, "not_covered"), NULL, json_text(file, "path"));
            continue;
        }
        unsigned claimed = 0;
        for (cJSON *loop = json_first(file, "loops"); loop; loop = loop->next) {
            void *made = NULL;
            g_hash_table_steal_extended(sitting->rulings, loop, NULL, &made);
            cJSON *ruling = complete(made, loop, &claimed, json_is(sitting->tool, "kind", "lanes"));
            json_add_text(ruling, "tool", json_text(sitting->tool, "name"));
            score(json_at(sitting->tool, "scorecard"), ruling);
            cJSON_AddItemToArray(list_in(loop, "audit"), ruling);
        }
        if (json_at(sitting->tool, "model"))
            score_model(sitting, file);
    }
}

static void hear_output(const Sitting *sitting, const cJSON *original, const cJSON *output)
{
    g_autoptr(GHashTable) twins = g_hash_table_new(NULL, NULL), matched = g_hash_table_new(NULL, NULL);
    match_loops(original, output, twins);
    for (const cJSON *loop = json_first(original, "loops"); loop; loop = loop->next) {
        const cJSON *twin = g_hash_table_lookup(twins, loop);
        g_hash_table_add(matched, (void *)twin);
        if (!twin || json_at(twin, "directive"))
            g_hash_table_insert(sitting->rulings, (void *)loop,
                                twin ? rule_on_directive(output, twin)
                                     : ruling_new(RULING_UNMATCHED, "the tool's output has no such loop"));
    }
    for (const cJSON *loop = json_first(output, "loops"); loop; loop = loop->next)
        if (!g_hash_table_contains(matched, loop))
            add_stray(sitting,
                      json_at(loop, "directive")
                          ? rule_on_directive(output, loop)
                          : ruling_new(RULING_UNMATCHED, original ? "the original has no such loop"
                                                                  : "no original was found for this file"),
                      json_text(output, "path"), json_count(loop, "line"));
}

void audit_outputs(cJSON *report, const char *tool, const cJSON *outputs)
{
    g_auto(Sitting) sitting = sitting_new(report, tool, "directives");
    g_autoptr(Originals) originals = originals_new(json_at(report, "files"));
    g_autoptr(GHashTable) pairs = g_hash_table_new(NULL, NULL);
    /* Files of the same name have the first choice. */
    for (unsigned round = 0; round < 2; round++) {
        for (const cJSON *output = outputs->child; output; output = output->next) {
            if (g_hash_table_contains(pairs, output) || json_is(output, "status", "failed"))
                continue;
            cJSON *original = round == 0 ? original_named(originals, json_text(output, "path"))
                                         : original_of(originals, output);
            if (original && g_hash_table_add(sitting.covered, original))
                g_hash_table_insert(pairs, (void *)output, original);
        }
    }
    for (const cJSON *output = outputs->child; output; output = output->next) {
        g_autoptr(GString) error = g_string_new(NULL);
        entry_tell_error(output, error);
        if (error->len > 0)
            json_add_text(json_at(sitting.tool, "errors"), NULL, g_strchomp(error->str));
        hear_output(&sitting, g_hash_table_lookup(pairs, output), output);
    }
    hand_down(&sitting);
}

static int severity(const cJSON *ruling)
{
    return json_is(ruling, "status", "refuted") ? 2 : json_is(ruling, "status", "open");
}

/* A compiler may speak of several copies of a loop. The worst ruling stands. */
static void hear_claim(const Sitting *sitting, const Claim *claim, GHashTable *strays)
{
    if (claim->loop) {
        g_autoptr(cJSON) ruling = rule_on_claim(claim);
        const cJSON *known = g_hash_table_lookup(sitting->rulings, claim->loop);
        if (!known || severity(ruling) > severity(known))
            g_hash_table_insert(sitting->rulings, (void *)claim->loop, g_steal_pointer(&ruling));
    } else if (g_hash_table_add(strays,
                                g_strdup_printf("%s:%u:%u",
                                                claim->entry ? json_text(claim->entry, "path") : claim->file,
                                                claim->line, claim->column))) {
        cJSON *ruling = ruling_new(RULING_UNMATCHED, claim->entry ? "there is no `for` loop at this place"
                                                                  : "no original was found for this file");
        add_claim(ruling, claim->report, claim->report_line, claim->text);
        add_stray(sitting, ruling, claim->entry ? json_text(claim->entry, "path") : claim->file, claim->line);
    }
}

static void hear_claims(cJSON *report, const char *tool, const Claims *claims, ClaimKind kind)
{
    g_auto(Sitting) sitting = sitting_new(report, tool, kind == CLAIM_LANES ? "lanes" : "threads");
    g_autoptr(GHashTable) strays = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool is_unread = claims->list->len == 0 && claims->faults->len > 0;
    for (cJSON *file = json_first(report, "files"); file && !claims->names_every_file && !is_unread;
         file = file->next)
        g_hash_table_add(sitting.covered, file);
    for (unsigned i = 0; i < claims->list->len; i++) {
        const Claim *claim = claims->list->pdata[i];
        g_hash_table_add(sitting.covered, (void *)claim->entry);
        if (claim->kind == kind)
            hear_claim(&sitting, claim, strays);
    }
    for (unsigned i = 0; i < claims->faults->len; i++)
        json_add_text(json_at(sitting.tool, "errors"), NULL, claims->faults->pdata[i]);
    hand_down(&sitting);
}

void audit_claims(cJSON *report, const char *tool, const Claims *claims)
{
    bool has[CLAIM_MENTION + 1] = {false};
    for (unsigned i = 0; i < claims->list->len; i++)
        has[((const Claim *)claims->list->pdata[i])->kind] = true;
    g_autofree char *second = g_strconcat(tool, has[CLAIM_THREADS] ? " (lanes)" : "", NULL);
    if (has[CLAIM_THREADS] || !has[CLAIM_LANES])
        hear_claims(report, tool, claims, CLAIM_THREADS);
    if (has[CLAIM_LANES])
        hear_claims(report, second, claims, CLAIM_LANES);
}

unsigned audit_finish(cJSON *report)
{
    for (const cJSON *file = json_first(report, "files"); file; file = file->next) {
        for (cJSON *loop = json_first(file, "loops"); loop; loop = loop->next) {
            cJSON_DeleteItemFromObject(loop, "shape");
            list_in(loop, "audit");
        }
    }
    unsigned refuted = 0;
    for (const cJSON *tool = json_first(report, "tools"); tool; tool = tool->next)
        refuted += json_count(tool, "scorecard.refuted");
    return refuted;
}
