/* The arguments of `depend` and `doacross` (OpenMP 5.2, 15.9.5 and 15.9.6), with their iterators (3.2.6). */
#include "frontend/ast/pattern.h"
#include "frontend/openmp/reading.h"

#include <string.h>

/* `[type] name = begin : end [: step]`. The name goes onto `names`. */
static void read_iterator(Reading *reading, DirectiveClause *clause, const char *text, GString *names)
{
    const char *sign = find_outside(text, "="), *declarator = trimmed(reading, text, sign);
    const GPtrArray *range = *sign ? split_outside(reading, sign + 1, ":") : NULL;
    if (!range || range->len < 2 || range->len > 3 || strchr(declarator, '*') || !declarator[0]) {
        leave_clause(reading);
        return;
    }
    g_string_append_printf(names, "%s%s; ", strchr(declarator, ' ') ? "" : "int ", declarator);
    for (unsigned i = 0; i < 3; i++)
        g_ptr_array_add(clause->values,
                        read_clause_expression(reading, i < range->len ? range->pdata[i] : "1"));
}

const char *read_iterators(Reading *reading, DirectiveClause *clause, const char *modifiers)
{
    const GPtrArray *parts = split_outside(reading, modifiers, ",");
    for (unsigned i = 0; parts->len == 2 && i < 2; i++) {
        const char *part = parts->pdata[i];
        if (!matches_pattern("iterator*(*)", part))
            continue;
        const GPtrArray *iterators =
            split_outside(reading, trimmed(reading, strchr(part, '(') + 1, part + strlen(part) - 1), ",");
        g_autoptr(GString) names = g_string_new(NULL);
        clause->values = arena_list(reading->program->arena);
        for (unsigned j = 0; j < iterators->len; j++)
            read_iterator(reading, clause, iterators->pdata[j], names);
        clause->modifier = trimmed(reading, names->str, names->str + names->len);
        return parts->pdata[1 - i];
    }
    return modifiers;
}

/* The item with each section cut down to its first element. */
static char *first_element(const Reading *reading, const char *text)
{
    GString *element = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        g_string_append_c(element, *at);
        if (*at != '[')
            continue;
        const char *close = find_outside(at + 1, "]"),
                   *start = trimmed(reading, at + 1, find_outside(at + 1, ":]"));
        g_string_append(element, start[0] ? start : "0");
        at = close - 1;
    }
    return g_string_free(element, FALSE);
}

void read_locator(Reading *reading, Item *item)
{
    g_autofree char *element = first_element(reading, item->text);
    g_autofree char *code = g_strdup_printf("%s %s;", item->clause->modifier, element);
    item->locator = read_statements(reading, code);
}

/* An empty vector stands for the iteration before. */
void read_doacross(Reading *reading, DirectiveClause *clause, const char *kind)
{
    const char *vector = kind[0] ? clause->argument : "";
    kind = kind[0] ? kind : trimmed(reading, clause->argument, clause->argument + strlen(clause->argument));
    clause->name = OMPC_DOACROSS;
    if (g_str_equal(kind, "source") && (!vector[0] || g_str_equal(vector, "omp_cur_iteration")))
        return;
    if (!g_str_equal(kind, "sink") || !vector[0]) {
        refuse_clause(reading, reading->text, "is neither a source nor a sink");
        return;
    }
    const GPtrArray *entries = split_outside(reading, vector, ",");
    clause->values = arena_list(reading->program->arena);
    if (g_regex_match_simple("^omp_cur_iteration *- *1$", vector, G_REGEX_RAW, 0))
        return;
    for (unsigned i = 0; i < entries->len; i++)
        g_ptr_array_add(clause->values, read_clause_expression(reading, entries->pdata[i]));
}
