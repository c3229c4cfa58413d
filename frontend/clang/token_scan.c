/* Passes over the files' own tokens: for `#pragma omp` lines, for comments that speak to loopjury, and for
 * loops that an error removed. */
#include "frontend/ast/pattern.h"
#include "frontend/clang/reader.h"

#include <string.h>

#define REMARK "loopjury:"

typedef struct {
    Reader *reader;
    const SourceFile *file;
    CXToken *tokens;
    unsigned count;
    CXSourceRangeList *skipped;
} Lexer;

static Lexer lexer_begin(Reader *reader, const SourceFile *file)
{
    CXFile handle = reader->handles->pdata[file->index];
    Lexer lexer = {.reader = reader, .file = file, .skipped = clang_getSkippedRanges(reader->unit, handle)};
    CXSourceRange all =
        clang_getRange(clang_getLocationForOffset(reader->unit, handle, 0),
                       clang_getLocationForOffset(reader->unit, handle, (unsigned)file->size));
    clang_tokenize(reader->unit, all, &lexer.tokens, &lexer.count);
    return lexer;
}

static void lexer_end(Lexer *lexer)
{
    clang_disposeTokens(lexer->reader->unit, lexer->tokens, lexer->count);
    clang_disposeSourceRangeList(lexer->skipped);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lexer, lexer_end)

static Place token_place(const Lexer *lexer, unsigned at)
{
    return reader_place(lexer->reader, clang_getTokenLocation(lexer->reader->unit, lexer->tokens[at]));
}

static unsigned token_end(const Lexer *lexer, unsigned at)
{
    CXSourceRange extent = clang_getTokenExtent(lexer->reader->unit, lexer->tokens[at]);
    return reader_place(lexer->reader, clang_getRangeEnd(extent)).offset;
}

static bool token_is(const Lexer *lexer, unsigned at, CXTokenKind kind, const char *pattern)
{
    if (at >= lexer->count || clang_getTokenKind(lexer->tokens[at]) != kind)
        return false;
    CXString spelling = clang_getTokenSpelling(lexer->reader->unit, lexer->tokens[at]);
    const char *text = clang_getCString(spelling);
    bool matches = strchr(pattern, '*') ? matches_pattern(pattern, text) : g_str_equal(pattern, text);
    clang_disposeString(spelling);
    return matches;
}

static bool is_comment(const Lexer *lexer, unsigned at)
{
    return clang_getTokenKind(lexer->tokens[at]) == CXToken_Comment;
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
    const char *source = lexer->file->text;
    bool is_continued = false;
    for (unsigned i = token_end(lexer, at - 1), end = token_place(lexer, at).offset; i < end; i++) {
        if (source[i] == '\n' && !is_continued)
            return true;
        is_continued = source[i] == '\\' || (is_continued && source[i] != '\n');
    }
    return false;
}

/* The last token of the preprocessor line that begins at `hash`, comments at its end left out. */
static unsigned line_end(const Lexer *lexer, unsigned hash)
{
    unsigned last = hash;
    for (unsigned at = hash + 1; at < lexer->count && !starts_line(lexer, at); at++)
        last = is_comment(lexer, at) ? last : at;
    return last;
}

static void add_skipped(const Lexer *lexer, Place place)
{
    g_ptr_array_add(lexer->file->skipped, arena_copy(lexer->reader->arena, &place, sizeof place));
}

static void read_line(const Lexer *lexer, unsigned hash, unsigned last)
{
    Reader *reader = lexer->reader;
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned at = hash + 1; at <= last && (text->len == 0 || g_str_has_prefix(text->str, "pragma"));
         at++) {
        if (is_comment(lexer, at))
            continue;
        if (text->len > 0 &&
            (token_place(lexer, at).offset > token_end(lexer, at - 1) || is_comment(lexer, at - 1)))
            g_string_append_c(text, ' ');
        g_string_append(text, reader_string(reader, clang_getTokenSpelling(reader->unit, lexer->tokens[at])));
    }
    g_string_replace(text, "\\\n", "", 0);
    g_string_replace(text, "\\\r\n", "", 0);
    Directive *directive =
        g_str_has_prefix(text->str, "pragma ")
            ? directive_new(reader->arena, text->str + strlen("pragma "), token_place(lexer, hash))
            : NULL;
    if (directive && is_skipped(lexer, directive->place)) {
        add_skipped(lexer, directive->place);
    } else if (directive) {
        directive->end = token_end(lexer, last);
        g_ptr_array_add(lexer->file->pragmas, directive);
        g_ptr_array_add(reader->spelled, directive);
    }
}

static void read_comment(const Lexer *lexer, unsigned at)
{
    Remark remark = {.place = token_place(lexer, at), .end = token_end(lexer, at)};
    const char *begin = lexer->file->text + remark.place.offset, *end = lexer->file->text + remark.end;
    const char *text = begin + strspn(begin, "/*! \t");
    if (text >= end || !g_str_has_prefix(text, REMARK) || is_skipped(lexer, remark.place))
        return;
    text += strlen(REMARK);
    end -= begin[1] == '*' ? MIN(end - text, 2) : 0;
    remark.text = g_strstrip((char *)arena_printf(lexer->reader->arena, "%.*s", (int)(end - text), text));
    unsigned code = at;
    while ((at == 0 || starts_line(lexer, at)) && code + 1 < lexer->count && is_comment(lexer, code))
        code++;
    remark.line = token_place(lexer, code).line;
    g_ptr_array_add(lexer->file->remarks, arena_copy(lexer->reader->arena, &remark, sizeof remark));
}

static void read_file_pragmas(Reader *reader, const SourceFile *file)
{
    g_auto(Lexer) lexer = lexer_begin(reader, file);
    for (unsigned at = 0; at < lexer.count; at++) {
        if (token_is(&lexer, at, CXToken_Punctuation, "#")) {
            unsigned hash = at;
            read_line(&lexer, hash, at = line_end(&lexer, hash));
        } else if (is_comment(&lexer, at)) {
            read_comment(&lexer, at);
        } else if (token_is(&lexer, at + 2, CXToken_Literal, "\"omp *") &&
                   token_is(&lexer, at, CXToken_Identifier, "_Pragma") &&
                   is_skipped(&lexer, token_place(&lexer, at))) {
            add_skipped(&lexer, token_place(&lexer, at));
        }
    }
    g_ptr_array_sort(file->pragmas, compare_directives);
}

void read_pragmas(Reader *reader)
{
    g_autoptr(GRegex) hint = g_regex_new("[Pp]ragma[^\\n]*(omp\\b|\\\\)|" REMARK, G_REGEX_RAW, 0, NULL);
    for (unsigned i = 0; i < reader->program->files->len; i++) {
        const SourceFile *file = reader->program->files->pdata[i];
        if (reader->handles->pdata[i] && g_regex_match(hint, file->text, 0, NULL))
            read_file_pragmas(reader, file);
    }
    g_ptr_array_sort(reader->spelled, compare_directives);
}

void read_lost_loops(Reader *reader)
{
    Program *program = reader->program;
    if (program->errors->len == 0)
        return;
    g_auto(Lexer) lexer = lexer_begin(reader, program->files->pdata[0]);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < program->loops->len; i++)
        if (((const Loop *)program->loops->pdata[i])->place.file == lexer.file)
            g_hash_table_add(known, GUINT_TO_POINTER(((const Loop *)program->loops->pdata[i])->place.offset));
    for (unsigned at = 0; at < lexer.count; at++) {
        if (token_is(&lexer, at, CXToken_Punctuation, "#"))
            at = line_end(&lexer, at);
        else if (token_is(&lexer, at, CXToken_Keyword, "for")) {
            Place place = token_place(&lexer, at);
            Loop loop = {.place = place, .depth = 1, .function = function_at(program, place)};
            if (g_hash_table_contains(known, GUINT_TO_POINTER(place.offset)) || is_skipped(&lexer, place))
                continue;
            loop.counters = arena_list(program->arena);
            g_ptr_array_add(program->loops, arena_copy(program->arena, &loop, sizeof loop));
        }
    }
}
