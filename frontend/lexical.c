/* A pass over the file's own tokens, for `#pragma omp` lines and for loops that an error removed. */
#include "frontend/reader.h"

#include <string.h>

typedef struct {
    Reader *reader;
    CXToken *tokens;
    unsigned count;
    CXSourceRangeList *skipped;
    GHashTable *known_loops; /* offsets */
} Lexer;

static Place token_place(const Lexer *lexer, unsigned at)
{
    return reader_place(lexer->reader, clang_getTokenLocation(lexer->reader->unit, lexer->tokens[at]));
}

static unsigned token_end(const Lexer *lexer, unsigned at)
{
    CXSourceRange extent = clang_getTokenExtent(lexer->reader->unit, lexer->tokens[at]);
    return reader_place(lexer->reader, clang_getRangeEnd(extent)).offset;
}

static bool token_is(const Lexer *lexer, unsigned at, const char *text)
{
    CXString spelling = clang_getTokenSpelling(lexer->reader->unit, lexer->tokens[at]);
    bool is_equal = g_str_equal(clang_getCString(spelling), text);
    clang_disposeString(spelling);
    return is_equal;
}

static bool is_skipped(const Lexer *lexer, Place place)
{
    for (unsigned i = 0; i < lexer->skipped->count; i++) {
        CXSourceRange range = lexer->skipped->ranges[i];
        if (reader_place(lexer->reader, clang_getRangeStart(range)).offset <= place.offset &&
            place.offset < reader_place(lexer->reader, clang_getRangeEnd(range)).offset)
            return true;
    }
    return false;
}

/* Whether a line ends before this token, other than by a backslash. */
static bool starts_line(const Lexer *lexer, unsigned at)
{
    const char *source = lexer->reader->program->source;
    bool is_continued = false;
    for (unsigned i = token_end(lexer, at - 1), end = token_place(lexer, at).offset; i < end; i++) {
        if (source[i] == '\n' && !is_continued)
            return true;
        is_continued = source[i] == '\\' || (is_continued && source[i] != '\n');
    }
    return false;
}

/* Reads the preprocessor line that begins at `hash`, and returns its last token. */
static unsigned read_line(const Lexer *lexer, unsigned hash)
{
    Reader *reader = lexer->reader;
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned at = hash;
    while (at + 1 < lexer->count && !starts_line(lexer, at + 1)) {
        if (clang_getTokenKind(lexer->tokens[++at]) == CXToken_Comment)
            continue;
        bool is_spaced = token_place(lexer, at).offset > token_end(lexer, at - 1) ||
                         clang_getTokenKind(lexer->tokens[at - 1]) == CXToken_Comment;
        if (text->len > 0 && is_spaced)
            g_string_append_c(text, ' ');
        g_string_append(text, reader_string(reader, clang_getTokenSpelling(reader->unit, lexer->tokens[at])));
    }
    if (g_str_has_prefix(text->str, "pragma ") && !is_skipped(lexer, token_place(lexer, hash)))
        add_directive(reader, text->str + strlen("pragma "), token_place(lexer, hash));
    return at;
}

static void add_lost_loop(const Lexer *lexer, Place place)
{
    Program *program = lexer->reader->program;
    if (g_hash_table_contains(lexer->known_loops, GUINT_TO_POINTER(place.offset)) || is_skipped(lexer, place))
        return;
    Loop *loop = ARENA_NEW(program->arena, Loop, 1);
    *loop = (Loop){.place = place, .depth = 1, .counters = arena_list(program->arena)};
    for (unsigned i = 0; i < program->functions->len; i++) {
        Function *function = program->functions->pdata[i];
        if (function->begin <= place.offset && place.offset < function->end)
            loop->function = function;
    }
    g_ptr_array_add(program->loops, loop);
}

void read_lexical(Reader *reader)
{
    const Program *program = reader->program;
    bool has_errors = program->errors->len > 0;
    if (!has_errors && !strstr(program->source, "pragma"))
        return;
    g_autoptr(GHashTable) known_loops = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < program->loops->len; i++)
        g_hash_table_add(known_loops, GUINT_TO_POINTER(((Loop *)program->loops->pdata[i])->place.offset));
    Lexer lexer = {.reader = reader,
                   .skipped = clang_getSkippedRanges(reader->unit, reader->file),
                   .known_loops = known_loops};
    CXSourceRange all = clang_getRange(
        clang_getLocationForOffset(reader->unit, reader->file, 0),
        clang_getLocationForOffset(reader->unit, reader->file, (unsigned)program->source_size));
    clang_tokenize(reader->unit, all, &lexer.tokens, &lexer.count);
    for (unsigned at = 0; at < lexer.count; at++) {
        CXTokenKind kind = clang_getTokenKind(lexer.tokens[at]);
        if (kind == CXToken_Punctuation && token_is(&lexer, at, "#"))
            at = read_line(&lexer, at);
        else if (has_errors && kind == CXToken_Keyword && token_is(&lexer, at, "for"))
            add_lost_loop(&lexer, token_place(&lexer, at));
    }
    clang_disposeTokens(reader->unit, lexer.tokens, lexer.count);
    clang_disposeSourceRangeList(lexer.skipped);
}
