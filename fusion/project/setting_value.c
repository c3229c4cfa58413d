#include "fusion/project/setting_value.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

static bool is_quote(char character)
{
    return character == '"' || character == '\'';
}

/* A quote that nothing closes is an apostrophe. */
static const char *find_mark(const char *value, const char *marks)
{
    for (const char *at = value; *at; at++) {
        const char *closing =
            is_quote(*at) && (at == value || !g_ascii_isalnum(at[-1])) ? strchr(at + 1, *at) : NULL;
        if (closing)
            at = closing;
        else if (strchr(marks, *at) && (at == value || g_ascii_isspace(at[-1])))
            return at;
    }
    return NULL;
}

char *cut_comment(char *value, const char *marks)
{
    const char *mark = find_mark(value, marks);
    if (mark)
        value[mark - value] = '\0';
    return g_strstrip(value);
}

/* Elsewhere ` ;` begins a comment. It is taken for a separator unless other ones follow it, as in a sentence.
 */
static bool may_end_in_comment(const char *value, const char *separators)
{
    const char *mark = find_mark(value, ";");
    g_auto(GStrv) parts = g_strsplit(mark ? mark : "", ";", -1);
    for (char **part = parts; *part; part++)
        if (!is_quote(g_strstrip(*part)[0]) && strpbrk(*part, separators))
            return true;
    return false;
}

char **value_items(const char *value, const char *separators, const char **fault)
{
    const char *closing = is_quote(value[0]) ? strchr(value + 1, value[0]) : NULL;
    g_autofree char *inner =
        closing && !closing[1] ? g_strndup(value + 1, (size_t)(closing - value) - 1) : NULL;
    value = inner ? inner : value; /* the quotes are those of the whole list */
    if (may_end_in_comment(value, separators)) {
        *fault =
            "has a ` ;` that may begin a comment or the next item; begin a comment with `#`, or separate all "
            "items with `;`";
        return NULL;
    }
    g_autoptr(GStrvBuilder) items = g_strv_builder_new();
    for (const char *at = value; *(at += strspn(at, " \t"));) {
        const char *end = is_quote(*at) ? strchr(at + 1, *at) : at + strcspn(at, separators);
        if (!end) {
            *fault = "has a quotation mark that is not closed";
            return NULL;
        }
        at += is_quote(*at);
        g_autofree char *item = g_strndup(at, (size_t)(end - at));
        if (*g_strstrip(item))
            g_strv_builder_add(items, item);
        at = end + (*end != '\0');
    }
    return g_strv_builder_end(items);
}
