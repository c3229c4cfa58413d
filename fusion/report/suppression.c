/* `// loopjury: ignore[rule] reason`, and rules that the configuration turns off. */
#include "fusion/report/report.h"

#include <string.h>

/* The rules that a comment names. NULL if it is not in that form, or gives no reason. */
static char **ignored_rules(const Remark *remark)
{
    g_autoptr(GRegex) form =
        g_regex_new("^ignore\\s*\\[\\s*([^]\\s][^]]*?)\\s*\\][\\s:]*[^\\s:]", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *list =
        g_regex_match(form, remark->text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return list ? g_regex_split_simple("[\\s,]+", list, G_REGEX_RAW, 0) : NULL;
}

static bool stands_on(const Remark *remark, const Directive *directive)
{
    const Node *statement = directive->statement;
    unsigned last = statement && statement->place.file == remark->place.file ? statement->place.line : 0;
    return directive->place.file == remark->place.file && directive->place.line <= remark->line &&
           remark->line <= MAX(last, directive->place.line);
}

static bool silences(const Remark *remark, const cJSON *finding, const Directive *directive,
                     const GPtrArray *loops)
{
    bool is_near = stands_on(remark, directive) || remark->line == json_count(finding, "line");
    for (unsigned i = 0; loops && i < loops->len; i++)
        is_near |= stands_on(remark, loops->pdata[i]);
    g_auto(GStrv) rules = is_near ? ignored_rules(remark) : NULL;
    return list_has(rules, json_text(finding, "rule"));
}

void silence_finding(cJSON *entry, cJSON *finding, const char *by)
{
    json_add_text(finding, "silenced_by", by);
    cJSON_AddItemToArray(json_at(entry, "silenced"), finding);
}

void file_finding(const Filing *filing, cJSON *finding, const Directive *directive, const GPtrArray *loops)
{
    const GPtrArray *remarks = filing->file->remarks;
    bool is_ignored = false;
    for (unsigned i = 0; directive && i < remarks->len; i++) {
        if (silences(remarks->pdata[i], finding, directive, loops)) {
            g_hash_table_add(filing->used_remarks, remarks->pdata[i]);
            is_ignored = true;
        }
    }
    if (is_ignored || list_has(filing->config->disabled, json_text(finding, "rule")))
        silence_finding(filing->entry, finding, is_ignored ? "comment" : "configuration");
    else
        cJSON_AddItemToArray(json_at(filing->entry, "findings"), finding);
}

static const char *complaint(const Filing *filing, const Remark *remark)
{
    g_auto(GStrv) rules = ignored_rules(remark);
    if (!rules)
        return "expected `loopjury: ignore[rule] reason`";
    for (char **rule = rules; *rule; rule++)
        if (!rule_named(*rule))
            return arena_printf(filing->program->arena, "`%s` is not a rule", *rule);
    /* A compile error may have hidden the finding. */
    return g_hash_table_contains(filing->used_remarks, remark) || filing->program->errors->len > 0
               ? NULL
               : "this comment silences no finding";
}

void add_unused_ignores(const Filing *filing)
{
    for (unsigned i = 0; i < filing->file->remarks->len; i++) {
        const Remark *remark = filing->file->remarks->pdata[i];
        const char *message = complaint(filing, remark);
        Excerpt at = {remark->text, remark->place, remark->end, false};
        if (message)
            file_finding(
                filing, finding_new(filing, "unused-ignore", LEVEL_WARNING, &at, message, NULL, remark->text),
                NULL, NULL);
    }
}
