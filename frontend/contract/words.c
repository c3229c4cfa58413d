/* The words, numbers and signs of a contract. */
#include "frontend/contract/parser.h"

#include <string.h>

enum { MAX_QUOTED = 24, MAX_DIGITS = 12 };

void parser_fail(Parser *parser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments), *valid = g_utf8_make_valid(text, -1);
    va_end(arguments);
    parser->fault = parser->fault ? parser->fault : arena_printf(parser->arena, "%s", valid);
    parser->at = "";
}

void parser_miss(Parser *parser, const char *wanted)
{
    if (parser_next(parser))
        parser_fail(parser, "expected %s at `%.*s`", wanted, MAX_QUOTED, parser->at);
    else
        parser_fail(parser, "expected %s at the end", wanted);
}

bool is_word_part(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$' || (character & 0x80);
}

char parser_next(Parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
    return *parser->at;
}

bool parser_accept(Parser *parser, const char *phrase)
{
    parser_next(parser);
    const char *at = parser->at;
    for (; *phrase; phrase++) {
        if (*phrase == ' ' ? !g_ascii_isspace(*at) : *at != *phrase)
            return false;
        at += *phrase == ' ' ? strspn(at, " \t\r\n\v\f") : 1;
    }
    if (is_word_part(at[-1]) && is_word_part(at[0]))
        return false;
    parser->at = at;
    return true;
}

void parser_expect(Parser *parser, const char *phrase)
{
    if (!parser_accept(parser, phrase))
        parser_miss(parser, arena_printf(parser->arena, "`%s`", phrase));
}

const char *parser_word(Parser *parser, const char *wanted)
{
    if (!is_word_part(parser_next(parser)) || g_ascii_isdigit(*parser->at))
        parser_miss(parser, wanted);
    const char *begin = parser->at;
    while (is_word_part(*parser->at))
        parser->at++;
    return arena_printf(parser->arena, "%.*s", (int)(parser->at - begin), begin);
}

int64_t parser_number(Parser *parser)
{
    parser_next(parser);
    size_t digits = strspn(parser->at, G_CSET_DIGITS);
    if (digits == 0 || digits > MAX_DIGITS || is_word_part(parser->at[digits]) || parser->at[digits] == '.' ||
        (digits > 1 && parser->at[0] == '0')) {
        parser_miss(parser, "a whole decimal number of up to 12 digits");
        return 0;
    }
    parser->at += digits;
    return g_ascii_strtoll(parser->at - digits, NULL, 10);
}
