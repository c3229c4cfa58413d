#include "analysis/facts/format.h"

#include <string.h>

enum { WIDE_SIZE = 4, LONG_SIZE = 8, LONG_DOUBLE_SIZE = 16, MAX_NUMBER = 1 << 24 };

typedef struct {
    const char *at;
    unsigned next; /* the argument of the next conversion that does not number its own */
    GArray *conversions;
} Parser;

static bool accepts(Parser *parser, char wanted)
{
    bool is_there = *parser->at == wanted;
    parser->at += is_there;
    return is_there;
}

/* -1 if there is none, or if it is so large as to be no limit. */
static int read_number(Parser *parser)
{
    int number = g_ascii_isdigit(*parser->at) ? 0 : -1;
    for (; g_ascii_isdigit(*parser->at); parser->at++)
        number = MIN(10 * number + g_ascii_digit_value(*parser->at), MAX_NUMBER);
    return number < MAX_NUMBER ? number : -1;
}

/* The argument that `N$` names, or -1. */
static int read_position(Parser *parser)
{
    const char *start = parser->at;
    int number = read_number(parser);
    if (number > 0 && accepts(parser, '$'))
        return number - 1;
    parser->at = start;
    return -1;
}

static unsigned take_argument(Parser *parser, int position)
{
    return position >= 0 ? (unsigned)position : parser->next++;
}

/* The argument that `*` or `*N$` names, or -1. */
static int read_star(Parser *parser)
{
    return accepts(parser, '*') ? (int)take_argument(parser, read_position(parser)) : -1;
}

typedef struct {
    int64_t integer, floating, character;
} Sizes;

static Sizes read_length(Parser *parser)
{
    if (accepts(parser, 'h'))
        return (Sizes){accepts(parser, 'h') ? 1 : 2, 4, 1};
    if (accepts(parser, 'l'))
        return (Sizes){LONG_SIZE, accepts(parser, 'l') ? LONG_DOUBLE_SIZE : LONG_SIZE, WIDE_SIZE};
    if (!*parser->at || !strchr("LqjzZt", *parser->at))
        return (Sizes){4, 4, 1};
    parser->at++;
    return (Sizes){LONG_SIZE, LONG_DOUBLE_SIZE, WIDE_SIZE};
}

static bool accepts_any(Parser *parser, const char *letters)
{
    bool is_there = *parser->at && strchr(letters, *parser->at);
    parser->at += is_there;
    return is_there;
}

static bool read_printed(Parser *parser)
{
    int position = read_position(parser);
    parser->at += strspn(parser->at, "-+ #0'I");
    if (read_star(parser) < 0)
        read_number(parser);
    Conversion conversion = {.limit = -1, .limiter = -1};
    if (accepts(parser, '.')) {
        conversion.limiter = read_star(parser);
        if (conversion.limiter < 0)
            conversion.limit = g_ascii_isdigit(*parser->at) ? read_number(parser) : 0;
    }
    Sizes sizes = read_length(parser);
    char letter = *parser->at;
    if (!accepts_any(parser, "diouxXbBeEfFgGaAcCsSpnm"))
        return false;
    conversion.argument = letter == 'm' ? 0 : take_argument(parser, position);
    conversion.size = letter == 'n' ? sizes.integer : letter == 'S' ? WIDE_SIZE : sizes.character;
    conversion.kind = letter == 'n'   ? CONVERSION_COUNT
                      : letter == 'p' ? CONVERSION_ADDRESS
                      : letter == 'm' ? CONVERSION_ERROR
                                      : CONVERSION_TEXT;
    if (strchr("sSpnm", letter))
        g_array_append_val(parser->conversions, conversion);
    return true;
}

/* A `]` at the beginning of a set is one of its members. */
static bool skip_set(Parser *parser)
{
    accepts(parser, '^');
    accepts(parser, ']');
    parser->at += strcspn(parser->at, "]");
    return accepts(parser, ']');
}

static bool read_scanned(Parser *parser)
{
    int position = read_position(parser);
    size_t flags = strspn(parser->at, "*'I");
    bool is_discarded = memchr(parser->at, '*', flags) != NULL;
    parser->at += flags;
    bool has_width = g_ascii_isdigit(*parser->at);
    int width = read_number(parser);
    bool allocates = accepts(parser, 'm');
    Sizes sizes = read_length(parser);
    char letter = *parser->at;
    if (!accepts_any(parser, "diouxXbeEfFgGaAcCsS[pn") || (letter == '[' && !skip_set(parser)))
        return false;
    Conversion conversion = {CONVERSION_OBJECT, 0, width > 0 ? width : -1, -1, sizes.integer, false};
    if (allocates || letter == 'p') {
        conversion.size = LONG_SIZE;
    } else if (strchr("cCsS[", letter)) {
        conversion.kind = g_ascii_tolower(letter) == 'c' ? CONVERSION_CHARACTERS : CONVERSION_WORD;
        conversion.size = g_ascii_isupper(letter) ? WIDE_SIZE : sizes.character;
        conversion.limit = conversion.kind == CONVERSION_CHARACTERS && !has_width ? 1 : conversion.limit;
    } else if (letter == 'n') {
        conversion.kind = CONVERSION_COUNT;
    } else if (strchr("eEfFgGaA", letter)) {
        conversion.size = sizes.floating;
    }
    if (!is_discarded) {
        conversion.argument = take_argument(parser, position);
        g_array_append_val(parser->conversions, conversion);
    }
    return true;
}

/* Clang spells a literal with escapes only for what cannot be printed, which no conversion is made of. */
static bool parse(Parser *parser, FormatKind kind)
{
    while (*parser->at && !g_str_has_prefix(parser->at, "\\000")) {
        if (accepts(parser, '%')) {
            if (!accepts(parser, '%') && !(kind == FORMAT_PRINT ? read_printed : read_scanned)(parser))
                return false;
        } else {
            parser->at += parser->at[0] == '\\' && parser->at[1] ? 2 : 1;
        }
    }
    return true;
}

/* An argument of another type than its conversion's is undefined (C11 7.21.6.1p9, 7.21.6.2p10). */
static void guess(GArray *conversions, FormatKind kind, unsigned argument, const Type *element)
{
    while (element->kind == TYPE_ARRAY)
        element = element->element;
    bool is_integer = type_is_integer(element);
    bool is_narrow = element->kind == TYPE_VOID || (is_integer && element->size == 1);
    bool is_text = is_narrow || (is_integer && element->size == WIDE_SIZE);
    Conversion conversion = {CONVERSION_TEXT, argument, -1, -1, is_narrow ? 1 : element->size, true};
    if (kind == FORMAT_SCAN)
        conversion.kind = is_text || element->size < 0 ? CONVERSION_CHARACTERS : CONVERSION_OBJECT;
    if (kind == FORMAT_SCAN || is_text)
        g_array_append_val(conversions, conversion);
    conversion.kind = CONVERSION_COUNT;
    if (kind == FORMAT_PRINT && is_integer && !element->is_const &&
        (!is_narrow || g_strcmp0(element->name, "signed char") == 0))
        g_array_append_val(conversions, conversion);
    conversion.kind = CONVERSION_ADDRESS;
    if (kind == FORMAT_PRINT && !(is_integer && is_narrow))
        g_array_append_val(conversions, conversion);
}

GArray *format_conversions(const Node *call, unsigned at, FormatKind kind, const char *literal)
{
    Parser parser = {literal, 0, g_array_new(FALSE, FALSE, sizeof(Conversion))};
    bool is_understood = literal && parse(&parser, kind);
    for (unsigned i = 0; i < parser.conversions->len; i++) {
        const Conversion *conversion = &g_array_index(parser.conversions, Conversion, i);
        unsigned last = at + 1 + MAX(conversion->argument, (unsigned)MAX(conversion->limiter, 0));
        is_understood &= conversion->kind == CONVERSION_ERROR || last < call->count;
    }
    if (is_understood)
        return parser.conversions;
    g_array_set_size(parser.conversions, 0);
    for (unsigned i = at + 1; i < call->count; i++)
        if (call->children[i]->type->element)
            guess(parser.conversions, kind, i - at - 1, call->children[i]->type->element);
    return parser.conversions;
}
