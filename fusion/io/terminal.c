#include "fusion/io/terminal.h"

#include "fusion/io/escape.h"

void put(const Terminal *terminal, const char *style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (style && terminal->has_colour)
        g_string_append_printf(terminal->out, "\033[%sm", style);
    append_plain(terminal->out, text);
    if (style && terminal->has_colour)
        g_string_append(terminal->out, "\033[0m");
}

void end_line(const Terminal *terminal)
{
    g_string_append_c(terminal->out, '\n');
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

static void underline(GString *marks, const Snippet *excerpt, char head)
{
    const char *line = excerpt->source;
    size_t column = excerpt->column - 1;
    unsigned begin = shown_width(line, column),
             end = MAX(shown_width(line, column + excerpt->length), begin + 1);
    while (marks->len < end)
        g_string_append_c(marks, ' ');
    for (unsigned i = begin; i < end; i++)
        marks->str[i] = (char)(i == begin ? head : '~');
}

void put_source(const Terminal *terminal, const char *indent, const Snippet *excerpt)
{
    if (!excerpt->source)
        return;
    put(terminal, FAINT, "%s%5u | ", indent, excerpt->line);
    put(terminal, NULL, "%s", excerpt->source);
    end_line(terminal);
}

void put_carets(const Terminal *terminal, const char *indent, const Snippet *excerpt, const Snippet *other,
                const char *note)
{
    g_autoptr(GString) marks = g_string_new(NULL);
    if (excerpt->source && other)
        underline(marks, other, '~');
    if (excerpt->source)
        underline(marks, excerpt, '^');
    if (marks->len == 0 && !note)
        return;
    put(terminal, FAINT, "%s      | ", indent);
    put(terminal, ALERT, "%s", marks->str);
    if (note)
        put(terminal, NULL, "%s%s", marks->len > 0 ? " " : "", note);
    end_line(terminal);
}

static void put_excerpt(const Terminal *terminal, const char *indent, const Snippet *excerpt,
                        const Snippet *other)
{
    put_source(terminal, indent, excerpt);
    put_carets(terminal, indent, excerpt, other, NULL);
}

const char *plural(unsigned count)
{
    return count == 1 ? "" : "s";
}

static void put_lines(const Terminal *terminal, const char *indent, const Snippet *main, const Snippet *other)
{
    int order = other ? (int)other->line - (int)main->line : 0;
    if (order < 0)
        put_excerpt(terminal, indent, other, NULL);
    put_excerpt(terminal, indent, main, order == 0 ? other : NULL);
    if (order > 0)
        put_excerpt(terminal, indent, other, NULL);
}

/* The snippet's step of that number, if it stands on the same line as this one. */
static const TrailStep *step_beside(const Snippet *snippet, unsigned number, const TrailStep *step)
{
    const TrailStep *own =
        snippet && snippet->trail && number < snippet->trail->len ? snippet->trail->pdata[number] : NULL;
    return own && own->at.line == step->at.line && g_str_equal(own->path, step->path) ? own : NULL;
}

static void put_step(const Terminal *terminal, const char *indent, const TrailStep *step,
                     const TrailStep *beside)
{
    put(terminal, FAINT, "%s      = ", indent);
    if (step->function)
        put(terminal, NULL, "in %s(), ", step->function);
    put(terminal, NULL, "at ");
    put(terminal, BOLD, "%s:%u:%u", step->path, step->at.line, step->at.column);
    end_line(terminal);
    put_excerpt(terminal, indent, &step->at, beside ? &beside->at : NULL);
}

/* A line that both trails pass is shown once. */
void put_excerpts(const Terminal *terminal, const char *indent, const Snippet *main, const Snippet *other)
{
    put_lines(terminal, indent, main, other);
    for (unsigned i = 0; main->trail && i < main->trail->len; i++)
        put_step(terminal, indent, main->trail->pdata[i], step_beside(other, i, main->trail->pdata[i]));
    for (unsigned i = 0; other && other->trail && i < other->trail->len; i++)
        if (!step_beside(main, i, other->trail->pdata[i]))
            put_step(terminal, indent, other->trail->pdata[i], NULL);
}
