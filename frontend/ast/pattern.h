/* Patterns with `*` and `?`. GLib's own abort on text that is not UTF-8, which any input may be. */
#ifndef FRONTEND_AST_PATTERN_H
#define FRONTEND_AST_PATTERN_H

#include <glib.h>

static inline gboolean matches_pattern(const char *pattern, const char *text)
{
    g_autofree char *own = g_utf8_validate(pattern, -1, NULL) ? NULL : g_utf8_make_valid(pattern, -1);
    g_autofree char *valid = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    return g_pattern_match_simple(own ? own : pattern, valid ? valid : text);
}

#endif
