#include "fusion/io/escape.h"

#include <string.h>

const char *valid_text(Arena *arena, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? arena_copy(arena, valid, strlen(valid) + 1) : NULL;
}

void append_plain(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '\t')
            g_string_append_c(out, ' ');
        else if (g_unichar_iscntrl(character) || g_unichar_type(character) == G_UNICODE_FORMAT)
            g_string_append_printf(out, "<U+%04X>", character);
        else
            g_string_append_unichar(out, character);
    }
}

char *without_spaces(const char *text)
{
    GString *dense = g_string_new(NULL);
    for (; *text; text++)
        if (!g_ascii_isspace(*text))
            g_string_append_c(dense, *text);
    return g_string_free(dense, FALSE);
}
