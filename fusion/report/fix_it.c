#include "fusion/report/fix_it.h"

#include "fusion/io/escape.h"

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

bool edit_directive(GString *text, const Repair *repair)
{
    bool is_removed = false;
    while (remove_item(text, repair->variable))
        is_removed = true;
    add_clauses(text, repair->variable, repair->clauses);
    return is_removed == repair->replaces;
}

const FixIt *fix_it_new(Arena *arena, const Directive *directive, const Repair *repair)
{
    FixIt *fix_it = ARENA_NEW(arena, FixIt, 1);
    const char *clauses = valid_text(arena, repair->clauses);
    fix_it->message = arena_printf(arena, repair->replaces ? "use %s instead" : "add %s", clauses);
    fix_it->repair = (Repair){valid_text(arena, repair->variable), clauses, repair->replaces};
    const SourceFile *file = directive->place.file;
    unsigned length = directive->end > 0 ? directive->end - directive->place.offset : 0;
    g_autoptr(GString) text = g_string_new_len(file->text + directive->place.offset, length);
    if (length == 0 || !edit_directive(text, &fix_it->repair)) /* a macro spells it */
        return fix_it;
    g_autofree char *checksum =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, file->text, (gssize)file->size);
    FixItEdit edit = {directive->place.offset, length, valid_text(arena, checksum)};
    fix_it->edit = arena_copy(arena, &edit, sizeof edit);
    return fix_it;
}
