#include "bench/oracle/assumptions.h"

#include <glib.h>
#include <string.h>

/* All entries of `key` have what is assumed of some of them. */
#define KEYS "(?:entries of key|values of key\\[[^]]*\\]) (?:that are [^;]*? )?"

/* Each is a pattern, and the need that it shows. */
static const char *const needs[][2] = {
    {"overlap", "NEEDS_APART"},
    {"entries of starts never decrease", "NEEDS_RISING"},
    {KEYS "are distinct", "NEEDS_DISTINCT"},
    {KEYS "lie in", "NEEDS_BOUNDED"},
};

/* Each is a pattern for a whole assumption, and its C. */
static const char *const conditions[][2] = {
    {"^the " KEYS "lie in (.*)\\.\\.(.*)$", "keys_lie_in(\\1, (\\2) + 1L)"},
    {"^the " KEYS "are distinct$", "keys_are_distinct()"},
    {"^(?!.*[a-z]{2} [a-z]{2}).*[<=>].*$", "\\0"},
};

char *needs_of(const char *said)
{
    GString *text = g_string_new("0");
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
        if (g_regex_match_simple(needs[i][0], said, 0, 0))
            g_string_append_printf(text, " | %s", needs[i][1]);
    return g_string_free(text, FALSE);
}

char *condition_of(const char *assumption)
{
    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++) {
        g_autoptr(GRegex) pattern = g_regex_new(conditions[i][0], 0, 0, NULL);
        if (g_regex_match(pattern, assumption, 0, NULL))
            return g_regex_replace(pattern, assumption, -1, 0, conditions[i][1], 0, NULL);
    }
    return NULL;
}
