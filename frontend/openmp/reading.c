#include "frontend/openmp/reading.h"

#include <string.h>

void refuse_clause(Reading *reading, const char *subject, const char *fault)
{
    if (!reading->fault)
        reading->fault = arena_printf(reading->program->arena, "`%s` %s", subject, fault);
}

void leave_clause(const Reading *reading)
{
    leave_unmodelled(reading->program->arena, reading->directive, "`%s`", reading->text);
}

char *trimmed(const Reading *reading, const char *begin, const char *end)
{
    return g_strstrip((char *)arena_printf(reading->program->arena, "%.*s", (int)(end - begin), begin));
}

/* The last character of a string or character literal. */
static const char *literal_end(const char *text)
{
    const char *end = text + 1;
    while (*end && *end != *text)
        end += end[0] == '\\' && end[1] ? 2 : 1;
    return *end ? end : text;
}

static bool is_scope_operator(const char *start, const char *at)
{
    return at > start && g_str_has_prefix(at, "::") && (g_ascii_isalnum(at[-1]) || strchr("_>", at[-1])) &&
           (g_ascii_isalpha(at[2]) || at[2] == '_');
}

const char *find_outside(const char *text, const char *characters)
{
    const char *start = text;
    int depth = 0, choices = 0;
    for (; *text; text++) {
        if (is_scope_operator(start, text) && !strchr(characters, ']')) { /* a section may have two colons */
            text++;
            continue;
        }
        if (depth == 0 && strchr(characters, *text) && (*text != ':' || choices == 0))
            break;
        bool separates_digits = text > start && g_ascii_isxdigit(text[-1]) && g_ascii_isxdigit(text[1]);
        if (*text == '"' || (*text == '\'' && !separates_digits))
            text = literal_end(text);
        depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
        choices += depth == 0 ? (*text == '?') - (*text == ':' && choices > 0) : 0;
    }
    return text;
}

Node *read_clause_expression(const Reading *reading, const char *text)
{
    return read_operand(reading->program, reading->directive, text);
}

GPtrArray *split_outside(const Reading *reading, const char *text, const char *separator)
{
    GPtrArray *parts = arena_list(reading->program->arena);
    for (const char *end = NULL; !end || *end; text = end + 1) {
        end = find_outside(text, separator);
        g_ptr_array_add(parts, trimmed(reading, text, end));
    }
    return parts;
}

static bool is_block(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_BLOCK;
}

Node *read_statements(const Reading *reading, const char *text)
{
    g_autofree char *code = g_strdup_printf("0 ? ({ %s 0; }) : 0", text);
    const Node *value = read_clause_expression(reading, code);
    return value->variable && value->variable->is_hidden
               ? (Node *)node_find(value->variable->initializer, is_block, NULL)
               : NULL;
}
