#include "fusion/scan/suppression.h"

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

static bool silences(const Remark *remark, const Finding *finding, const Directive *directive,
                     const GPtrArray *loops)
{
    bool is_near = stands_on(remark, directive) || remark->line == finding->at.line;
    for (unsigned i = 0; loops && i < loops->len; i++)
        is_near |= stands_on(remark, loops->pdata[i]);
    g_auto(GStrv) rules = is_near ? ignored_rules(remark) : NULL;
    return list_has(rules, rule_name(finding->rule));
}

Silencer silencer_of(const Suppressions *suppressions, const Finding *finding, const Directive *directive,
                     const GPtrArray *loops)
{
    const GPtrArray *remarks = suppressions->file->remarks;
    Silencer silencer = list_has(suppressions->config->disabled, rule_name(finding->rule))
                            ? SILENCER_CONFIGURATION
                            : SILENCER_NONE;
    for (unsigned i = 0; directive && i < remarks->len; i++) {
        if (silences(remarks->pdata[i], finding, directive, loops)) {
            g_hash_table_add(suppressions->used, remarks->pdata[i]);
            silencer = SILENCER_COMMENT;
        }
    }
    return silencer;
}

const char *remark_fault(const Suppressions *suppressions, const Remark *remark)
{
    g_auto(GStrv) rules = ignored_rules(remark);
    if (!rules)
        return "expected `loopjury: ignore[rule] reason`";
    for (char **rule = rules; *rule; rule++)
        if (rule_named(*rule) == RULE_COUNT)
            return arena_printf(suppressions->program->arena, "`%s` is not a rule", *rule);
    /* A compile error may have hidden the finding. */
    return g_hash_table_contains(suppressions->used, remark) || suppressions->program->errors->len > 0
               ? NULL
               : "this comment silences no finding";
}
