#include "frontend/source/words.h"

#include "frontend/openmp/clause_table.h"

#include <string.h>

static const char *after_literal(const char *at)
{
    char quote = *at++;
    for (; *at && *at != quote && !strchr("\r\n", *at); at++)
        at += *at == '\\' && at[1];
    return at + (*at == quote);
}

Word next_word(Word word)
{
    const char *at = word.text + word.length;
    for (word.begins_line = word.length == 0;;) {
        const char *end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        if (at[0] == '/' && (at[1] == '/' || at[1] == '*'))
            at = end ? end + 2 : at + (at[1] == '/' ? strcspn(at, "\r\n") : strlen(at));
        else if (at[0] == '\\' && (at[1] == '\r' || at[1] == '\n'))
            at += 2 + g_str_has_prefix(at + 1, "\r\n");
        else if (g_ascii_isspace(*at))
            word.begins_line |= strchr("\r\n", *at++) != NULL;
        else
            break;
    }
    word.in_directive = word.begins_line ? *at == '#' : word.in_directive;
    word.text = at;
    word.length =
        *at == '"' || *at == '\'' ? (size_t)(after_literal(at) - at) : MAX(word_length(at), strnlen(at, 1));
    return word;
}

bool is_word(Word word, const char *text)
{
    return word.length == strlen(text) && memcmp(word.text, text, word.length) == 0;
}
