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

/* Takes the variable out of the first such clause that lists it, and the clause too if nothing is left. */
static bool remove_item(GString *text, const char *clauses, const char *variable)
{
    g_autofree char *code = code_of(text->str), *name = g_regex_escape_string(variable, -1);
    g_autofree char *pattern = g_strdup_printf(
        "(?:,?[ "
        "\\t]*)\\b(?:%s)\\s*\\((?:[^():\\[]*:(?!\\s*\\d))?\\s*"
        "((?:[\\w$]+\\s*(?:\\[[^]]*\\]\\s*)*,\\s*)*?)(%s(?![\\w$])(?:\\s*\\[[^]]*\\])*)(\\s*,\\s*)?(?:[^()]|"
        "\\([^()]*\\))*\\)",
        clauses, name);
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

static bool is_own_line(const Repair *repair)
{
    return repair->clauses[0] == '#';
}

/* The text is a line's end, and the blanks that begin the next one. */
static bool insert_line(GString *text, const char *line)
{
    if (strstr(text->str, line))
        return true;
    g_autofree char *gap = g_strdup(text->str);
    g_string_append(g_string_append(text, line), gap);
    return true;
}

bool edit_directive(GString *text, const Repair *repair)
{
    if (is_own_line(repair))
        return insert_line(text, repair->clauses);
    const char *kin =
        g_str_has_prefix(repair->clauses, "map(") ? "map" : "shared|(?:first|last)?private|reduction|linear";
    bool is_removed = false;
    while (!g_str_has_prefix(repair->clauses, "depend(") && remove_item(text, kin, repair->variable))
        is_removed = true;
    add_clauses(text, repair->variable, repair->clauses);
    return is_removed == repair->replaces;
}

/* With its directives. */
static Place start_of(const Node *statement)
{
    return statement->directive ? statement->directive->place : statement->place;
}

/* From the end of the line before it. It is empty unless the statement begins its line. */
static FixItEdit gap_before(const Node *statement)
{
    Place place = start_of(statement);
    const char *text = place.file->text;
    unsigned at = place.offset;
    while (at > 0 && (text[at - 1] == ' ' || text[at - 1] == '\t'))
        at--;
    if (at < 2 || text[at - 1] != '\n' || statement->from_macro)
        return (FixItEdit){0};
    at -= text[at - 2] == '\r' ? 2 : 1;
    return (FixItEdit){at, at > 0 && text[at - 1] == '\\' ? 0 : place.offset - at, NULL};
}

static const char *repair_text(Arena *arena, const Directive *own, const Flaw *flaw, const char *clauses)
{
    if (flaw->repaired_before)
        return arena_printf(arena, "add %s before line %u", clauses, start_of(flaw->repaired_before).line);
    const char *where = flaw->repaired && flaw->repaired != own
                            ? arena_printf(arena, " on line %u", flaw->repaired->place.line)
                            : "";
    return arena_printf(arena, flaw->repair.replaces ? "use %s instead%s" : "add %s%s", clauses, where);
}

const FixIt *fix_it_new(Arena *arena, const Directive *own, const Flaw *flaw)
{
    const Directive *directive = flaw->repaired ? flaw->repaired : own;
    const SourceFile *file =
        flaw->repaired_before ? start_of(flaw->repaired_before).file : directive->place.file;
    if (file != own->place.file)
        return NULL;
    FixIt *fix_it = ARENA_NEW(arena, FixIt, 1);
    const char *clauses = valid_text(arena, flaw->repair.clauses);
    fix_it->message = repair_text(arena, own, flaw, clauses);
    fix_it->repair = (Repair){valid_text(arena, flaw->repair.variable), clauses, flaw->repair.replaces};
    FixItEdit edit =
        flaw->repaired_before
            ? gap_before(flaw->repaired_before)
            : (FixItEdit){directive->place.offset,
                          directive->end > 0 ? directive->end - directive->place.offset : 0, NULL};
    g_autoptr(GString) text = g_string_new_len(file->text + edit.offset, edit.length);
    if (edit.length == 0 || !edit_directive(text, &fix_it->repair)) /* a macro spells it */
        return fix_it;
    g_autofree char *checksum =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, file->text, (gssize)file->size);
    edit.sha256 = valid_text(arena, checksum);
    fix_it->edit = arena_copy(arena, &edit, sizeof edit);
    return fix_it;
}
