#include "fusion/io/terminal.h"

#include "fusion/report/report.h"

void put(const Page *page, const char *style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (style && page->has_colour)
        g_string_append_printf(page->out, "\033[%sm", style);
    append_plain(page->out, text);
    if (style && page->has_colour)
        g_string_append(page->out, "\033[0m");
}

void end_line(const Page *page)
{
    g_string_append_c(page->out, '\n');
}

unsigned shown_width(const char *line, size_t bytes)
{
    g_autofree char *part = g_strndup(line, bytes);
    g_autoptr(GString) shown = g_string_new(NULL);
    append_plain(shown, part);
    unsigned width = 0;
    for (const char *at = shown->str; *at; at = g_utf8_next_char(at))
        width += g_unichar_iswide(g_utf8_get_char(at)) ? 2 : !g_unichar_iszerowidth(g_utf8_get_char(at));
    return width;
}

static void underline(GString *marks, const cJSON *excerpt, char head)
{
    const char *line = json_text(excerpt, "source");
    size_t column = json_count(excerpt, "column") - 1;
    unsigned begin = shown_width(line, column),
             end = MAX(shown_width(line, column + json_count(excerpt, "length")), begin + 1);
    while (marks->len < end)
        g_string_append_c(marks, ' ');
    for (unsigned i = begin; i < end; i++)
        marks->str[i] = (char)(i == begin ? head : '~');
}

void put_source(const Page *page, const char *indent, const cJSON *excerpt)
{
    if (!json_text(excerpt, "source"))
        return;
    put(page, FAINT, "%s%5u | ", indent, json_count(excerpt, "line"));
    put(page, NULL, "%s", json_text(excerpt, "source"));
    end_line(page);
}

void put_carets(const Page *page, const char *indent, const cJSON *excerpt, const cJSON *other,
                const char *note)
{
    g_autoptr(GString) marks = g_string_new(NULL);
    if (json_text(excerpt, "source") && other)
        underline(marks, other, '~');
    if (json_text(excerpt, "source"))
        underline(marks, excerpt, '^');
    if (marks->len == 0 && !note)
        return;
    put(page, FAINT, "%s      | ", indent);
    put(page, ALERT, "%s", marks->str);
    if (note)
        put(page, NULL, "%s%s", marks->len > 0 ? " " : "", note);
    end_line(page);
}

static void put_excerpt(const Page *page, const char *indent, const cJSON *excerpt, const cJSON *other)
{
    put_source(page, indent, excerpt);
    put_carets(page, indent, excerpt, other, NULL);
}

const char *plural(unsigned count)
{
    return count == 1 ? "" : "s";
}

void put_excerpts(const Page *page, const char *indent, const cJSON *main, const cJSON *other)
{
    int order = other ? (int)json_count(other, "line") - (int)json_count(main, "line") : 0;
    if (order < 0)
        put_excerpt(page, indent, other, NULL);
    put_excerpt(page, indent, main, order == 0 ? other : NULL);
    if (order > 0)
        put_excerpt(page, indent, other, NULL);
}
