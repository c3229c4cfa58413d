#include "cli/driver/header_names.h"

#include <stdbool.h>
#include <string.h>

#define BLANKS " \t\r\n\\"

static bool is_word_part(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

static const char *after_blanks(const char *at)
{
    for (at += strspn(at, BLANKS); g_str_has_prefix(at, "/*") && strstr(at + 2, "*/");
         at += strspn(at, BLANKS))
        at = strstr(at + 2, "*/") + 2;
    return at;
}

/* Whether the word stands just before this place, but for blanks and a parenthesis. */
static bool follows(const char *text, const char *at, const char *word)
{
    while (at > text && strchr(" \t(", at[-1]))
        at--;
    return (size_t)(at - text) >= strlen(word) && g_str_has_prefix(at - strlen(word), word);
}

/* Whether this place is in a macro's replacement. */
static bool is_in_definition(const char *text, const char *at)
{
    const char *line = at;
    while (line > text && (!strchr("\r\n", line[-1]) || follows(text, line - 1, "\\") ||
                           (line[-1] == '\n' && follows(text, line - 1, "\\\r"))))
        line--;
    line += strspn(line, " \t");
    return *line == '#' && g_str_has_prefix(after_blanks(line + 1), "define");
}

static bool add_name(GPtrArray *names, const char *at)
{
    size_t length = *at == '<' ? strcspn(at + 1, ">\r\n") : *at == '"' ? strcspn(at + 1, "\"\r\n") : 0;
    if (length > 0)
        g_ptr_array_add(names, g_strndup(at + 1, length));
    return length > 0;
}

/* A name that a macro gives to #include shows in the path that was found, but one for __has_include nowhere.
 */
static bool read_mention(GPtrArray *names, const char *text, const char *word)
{
    const char *end = word;
    while (is_word_part(*end))
        end++;
    const char *next = after_blanks(end);
    if (!follows(text, word, "__has_")) {
        add_name(names, next);
        return true;
    }
    const char *question = word - strlen("__has_");
    if (follows(text, question, "define") || follows(text, question, "defined"))
        return true;
    return *next == '(' ? add_name(names, after_blanks(next + 1)) : !is_in_definition(text, question);
}

static bool embeds(const char *text)
{
    for (const char *at = strstr(text, "embed"); at; at = strstr(at + 1, "embed"))
        if (follows(text, at, "#") || follows(text, at, "%:") || follows(text, at, "__has_"))
            return true;
    return false;
}

GPtrArray *header_names(const char *text)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *at = strstr(text, "include"); at; at = strstr(at + 1, "include"))
        if (!read_mention(names, text, at))
            return NULL;
    return embeds(text) ? NULL : g_steal_pointer(&names);
}
