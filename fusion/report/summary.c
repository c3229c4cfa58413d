/* Counts over all loops, and how the model would have done alone. */
#include "fusion/report/report.h"
#include "fusion/report/statistics.h"

static cJSON *add_counts(cJSON *summary, const char *name, const char *const *keys)
{
    cJSON *counts = cJSON_AddObjectToObject(summary, name);
    for (; *keys; keys++)
        cJSON_AddNumberToObject(counts, *keys, 0);
    return counts;
}

static void count(cJSON *counts, const char *key)
{
    cJSON *number = key ? json_at(counts, key) : NULL;
    if (number)
        cJSON_SetNumberHelper(number, number->valuedouble + 1);
}

/* The bounds are what the figures become if every unverifiable yes is wrong, or right. */
static void add_quality(cJSON *summary, unsigned open_yeses)
{
    unsigned hits = json_count(summary, "ml_alone.true-positive");
    unsigned yeses = hits + json_count(summary, "ml_alone.false-positive"),
             parallels = hits + json_count(summary, "ml_alone.false-negative");
    cJSON *model = cJSON_AddObjectToObject(summary, "mlm");
    cJSON_AddNumberToObject(model, "unverifiable_yes", open_yeses);
    add_range(add_proportion(model, "precision", hits, yeses), "bounds", share(hits, yeses + open_yeses),
              share(hits + open_yeses, yeses + open_yeses));
    add_range(add_proportion(model, "recall", hits, parallels), "bounds", share(hits, parallels),
              share(hits + open_yeses, parallels + open_yeses));
}

static void add_gate_counts(cJSON *summary, const cJSON *files, const Omissions *omissions)
{
    cJSON *statuses =
        add_counts(summary, "directives", (const char *[]){"safe", "conditional", "race", "unproven", NULL});
    cJSON *levels = add_counts(summary, "findings", (const char *[]){"error", "warning", "note", NULL});
    cJSON *silenced = add_counts(summary, "silenced",
                                 (const char *[]){"comment", "configuration", "baseline", "unchanged", NULL});
    cJSON *skipped = add_counts(summary, "skipped", (const char *[]){"directives", NULL});
    cJSON_AddNumberToObject(skipped, "other_languages", omissions->other_languages);
    cJSON_AddNumberToObject(skipped, "excluded", omissions->excluded);
    cJSON_AddNumberToObject(skipped, "not_built", omissions->not_built);
    cJSON_AddNumberToObject(summary, "repairs", 0);
    for (const cJSON *file = files->child; file; file = file->next) {
        for (const cJSON *loop = json_first(file, "loops"); loop; loop = loop->next)
            count(statuses, json_text(loop, "directive.status"));
        for (const cJSON *finding = json_first(file, "findings"); finding; finding = finding->next) {
            count(levels, json_text(finding, "level"));
            count(summary, json_at(finding, "repair.edit") ? "repairs" : NULL);
        }
        for (const cJSON *finding = json_first(file, "silenced"); finding; finding = finding->next)
            count(silenced, json_text(finding, "silenced_by"));
        for (const cJSON *line = json_first(file, "skipped_directives"); line; line = line->next)
            count(skipped, "directives");
    }
}

unsigned findings_from(const loopjury_report *report, Level level)
{
    unsigned total = 0;
    for (; level < LEVEL_COUNT; level++)
        total += json_count(json_at(report->tree, "summary.findings"), level_name(level));
    return total;
}

cJSON *summarise(const cJSON *files, const Omissions *omissions)
{
    cJSON *summary = cJSON_CreateObject();
    cJSON *statuses = add_counts(summary, "files", (const char *[]){"ok", "partial", "failed", NULL});
    cJSON_AddNumberToObject(summary, "loops", 0);
    cJSON *verdicts = add_counts(summary, "static",
                                 (const char *[]){"parallel", "conditional", "sequential", "unknown", NULL});
    cJSON *outcomes =
        add_counts(summary, "outcome", (const char *[]){"agree", "disagree", "undecided", NULL});
    cJSON *alone = add_counts(summary, "ml_alone",
                              (const char *[]){"true-positive", "false-positive", "true-negative",
                                               "false-negative", "unverifiable", NULL});
    add_gate_counts(summary, files, omissions);
    unsigned votes = 0, open_yeses = 0;
    for (const cJSON *file = files->child; file; file = file->next) {
        count(statuses, json_text(file, "status"));
        for (const cJSON *loop = json_first(file, "loops"); loop; loop = loop->next) {
            count(summary, "loops");
            count(verdicts, json_text(loop, "static.verdict"));
            count(outcomes, json_text(loop, "fusion.outcome"));
            count(alone, json_text(loop, "fusion.ml_alone"));
            votes += json_at(loop, "mlm") != NULL;
            open_yeses += json_is(loop, "fusion.basis", "model") && json_is(loop, "mlm.vote", "parallel");
        }
    }
    if (votes > 0)
        add_quality(summary, open_yeses);
    else
        cJSON_AddNullToObject(summary, "mlm");
    return summary;
}
