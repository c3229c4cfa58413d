/* Code on which libclang would crash, or work for minutes, is found by its tokens and refused beforehand.
 * What hides in headers or in macros' arguments is left to the limits on time and memory. */
#include "frontend/source/limits.h"

#include "frontend/ast/program.h"
#include "frontend/source/words.h"

#include <string.h>

enum { MAX_OPERATORS = 10000, MAX_EXPANSION = 2000000, TRACKED_DEPTH = 256 };

typedef struct {
    Word name;
    size_t size; /* in tokens, with the macros in it expanded; 0 until it is known */
} Macro;

static size_t size_of(GHashTable *macros, Word word, unsigned depth)
{
    g_autofree char *name =
        g_ascii_isalpha(*word.text) || *word.text == '_' ? g_strndup(word.text, word.length) : NULL;
    Macro *macro = name && depth < MAX_NESTING ? g_hash_table_lookup(macros, name) : NULL;
    if (!macro || macro->size > 0)
        return macro ? macro->size : 1;
    macro->size = 1; /* a macro is not expanded within itself */
    size_t size = 0;
    for (Word part = next_word(macro->name); part.length > 0 && !part.begins_line && size <= MAX_EXPANSION;
         part = next_word(part))
        size += size_of(macros, part, depth + 1);
    macro->size = MAX(size, 1);
    return macro->size;
}

/* For each level of brackets. */
typedef struct {
    unsigned operators, branches,
        headers; /* the last are of statements that hold each other without braces */
} Level;

static const char *excess_at(Level *level, Word before, Word word)
{
    if (strchr(";,{}", *word.text))
        level->operators = 0;
    else if (strchr("+-*/%&|^<>?=.", *word.text) && ++level->operators > MAX_OPERATORS)
        return "an expression has more than the limit of 10,000 operators in a row";
    if (strchr(";}", *word.text))
        level->headers = 0;
    if ((is_word(word, "if") || is_word(word, "for") || is_word(word, "while") || is_word(word, "do") ||
         is_word(word, "switch")) &&
        ++level->headers > MAX_NESTING)
        return "code is nested more than the limit of 2,000 levels deep";
    if (is_word(word, "if"))
        level->branches = is_word(before, "else") ? level->branches + 1 : 0;
    return level->branches > MAX_NESTING
               ? "code is nested more than the limit of 2,000 levels deep, by `else if`"
               : NULL;
}

bool is_within_limits(const char *text, GError **error)
{
    g_autoptr(GHashTable) macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Level levels[TRACKED_DEPTH] = {0};
    unsigned depth = 0;
    for (Word before = {.text = text}, word = next_word(before); word.length > 0;
         before = word, word = next_word(word)) {
        if (word.in_directive && !word.begins_line && is_word(before, "define"))
            g_hash_table_insert(macros, g_strndup(word.text, word.length),
                                g_memdup2(&(Macro){word, 0}, sizeof(Macro)));
        if (word.in_directive)
            continue;
        depth -= depth > 0 && strchr(")]}", *word.text);
        const char *excess = g_hash_table_size(macros) > 0 && size_of(macros, word, 0) > MAX_EXPANSION
                                 ? "a macro expands to more than the limit of 2,000,000 tokens"
                                 : excess_at(&levels[depth], before, word);
        if (depth + 1 < TRACKED_DEPTH && strchr("([{", *word.text))
            levels[++depth] = (Level){0};
        if (excess) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "line %u: %s",
                        place_at((Place){1, 1, 0, &(SourceFile){.text = text, .size = strlen(text)}},
                                 (unsigned)(word.text - text))
                            .line,
                        excess);
            return false;
        }
    }
    return true;
}
