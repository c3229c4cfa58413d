/* A repair as a change to the text of one `#pragma` line. Comments and line breaks stay as they are. */
#include "fusion/report/report.h"

#include <string.h>

/* The text with blanks for its comments and its continuations. */
static char *code_of(const char *text)
{
    char *code = g_strdup(text);
    for (char *at = code; *at; at++) {
        const char *end = g_str_has_prefix(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (end)
            memset(at, '\v', (size_t)(end - at) + 2);
        else if (*at == '\\' || *at == '\n' || *at == '\r')
            *at = '\v';
    }
    return code;
}

static void erase(GString *text, const char *code, size_t begin, size_t end)
{
    for (size_t at = end; at-- > begin;)
        if (code[at] != '\v')
            g_string_erase(text, (gssize)at, 1);
}

/* Takes the variable out of the first data-sharing clause that lists it, and the clause too if nothing is
 * left. */
static bool remove_item(GString *text, const char *variable)
{
    g_autofree char *code = code_of(text->str), *name = g_regex_escape_string(variable, -1);
    g_autofree char *pattern = g_strdup_printf(
        "(?:,?[ "
        "\\t]*)\\b(?:shared|(?:first|last)?private|reduction|linear)\\s*\\((?:[^():\\[]*:(?!\\s*\\d))?\\s*"
        "((?:[\\w$]+\\s*(?:\\[[^]]*\\]\\s*)*,\\s*)*?)(%s(?![\\w$])(?:\\s*\\[[^]]*\\])*)(\\s*,\\s*)?(?:[^()]|"
        "\\([^()]*\\))*\\)",
        name);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int clause[2], before[2], item[2], comma[2] = {-1, -1};
    if (!g_regex_match(regex, code, 0, &match))
        return false;
    g_match_info_fetch_pos(match, 0, &clause[0], &clause[1]);
    g_match_info_fetch_pos(match, 1, &before[0], &before[1]);
    g_match_info_fetch_pos(match, 2, &item[0], &item[1]);
    g_match_info_fetch_pos(match, 3, &comma[0], &comma[1]);
    if (comma[0] >= 0)
        erase(text, code, (size_t)item[0], (size_t)comma[1]);
    else if (before[0] < before[1])
        erase(text, code, (size_t)(g_strrstr_len(code, item[0], ",") - code), (size_t)item[1]);
    else
        erase(text, code, (size_t)clause[0], (size_t)clause[1]);
    return true;
}

static void add_clauses(GString *text, const char *variable, const char *clauses)
{
    g_autofree char *code = code_of(text->str), *item = g_strconcat(", ", variable, NULL);
    g_autoptr(GRegex) regex = g_regex_new("\\bprivate\\s*\\([^()]*[\\w$]", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (g_str_has_prefix(clauses, "private(") && g_regex_match(regex, code, 0, &match) &&
        g_match_info_fetch_pos(match, 0, NULL, &end))
        g_string_insert(text, end, item);
    else
        g_string_append_printf(text, " %s", clauses);
}

bool edit_directive(GString *text, const cJSON *repair)
{
    const char *variable = json_text(repair, "variable");
    bool is_removed = false;
    while (remove_item(text, variable))
        is_removed = true;
    add_clauses(text, variable, json_text(repair, "clauses"));
    return is_removed == (bool)cJSON_IsTrue(json_at(repair, "replaces"));
}

cJSON *describe_repair(const Directive *directive, const Repair *repair)
{
    cJSON *object = cJSON_CreateObject();
    g_autofree char *message = repair->replaces ? g_strdup_printf("use %s instead", repair->clauses)
                                                : g_strdup_printf("add %s", repair->clauses);
    json_add_text(object, "message", message);
    json_add_text(object, "variable", repair->variable);
    json_add_text(object, "clauses", repair->clauses);
    cJSON_AddBoolToObject(object, "replaces", repair->replaces);
    const SourceFile *file = directive->place.file;
    size_t length = directive->end > 0 ? directive->end - directive->place.offset : 0;
    g_autoptr(GString) text = g_string_new_len(file->text + directive->place.offset, (gssize)length);
    if (length == 0 || !edit_directive(text, object)) { /* a macro spells it */
        cJSON_AddNullToObject(object, "edit");
        return object;
    }
    cJSON *edit = cJSON_AddObjectToObject(object, "edit");
    g_autofree char *checksum =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, file->text, (gssize)file->size);
    cJSON_AddNumberToObject(edit, "offset", directive->place.offset);
    cJSON_AddNumberToObject(edit, "length", (double)length);
    json_add_text(edit, "sha256", checksum);
    return object;
}
