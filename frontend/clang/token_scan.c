/* Passes over the files' own tokens: for the spellings of directives, for comments that speak to loopjury,
 * and for loops that an error removed. */
#include "frontend/clang/reader.h"

#include <string.h>

#define REMARK "loopjury:"

enum { MAX_SEQUENCE_DEPTH = 64 };

typedef struct {
    Reader *reader;
    const SourceFile *file;
    CXToken *tokens;
    unsigned count;
    CXSourceRangeList *skipped;
} Lexer;

/* Clang compiles a no-break space and its like as white space, but gives it here as a token. */
static bool is_wide_space(const Lexer *lexer, CXToken token)
{
    if (clang_getTokenKind(token) != CXToken_Punctuation)
        return false;
    CXString spelling = clang_getTokenSpelling(lexer->reader->unit, token);
    gunichar first = g_utf8_get_char_validated(clang_getCString(spelling), -1);
    clang_disposeString(spelling);
    return first == 0x85 || first == 0x180E || g_unichar_isspace(first);
}

static Lexer lexer_begin(Reader *reader, const SourceFile *file)
{
    CXFile handle = reader->handles->pdata[file->index];
    Lexer lexer = {.reader = reader, .file = file, .skipped = clang_getSkippedRanges(reader->unit, handle)};
    CXSourceRange all =
        clang_getRange(clang_getLocationForOffset(reader->unit, handle, 0),
                       clang_getLocationForOffset(reader->unit, handle, (unsigned)file->size));
    clang_tokenize(reader->unit, all, &lexer.tokens, &lexer.count);
    if (g_str_is_ascii(file->text))
        return lexer;
    unsigned kept = 0;
    for (unsigned i = 0; i < lexer.count; i++)
        if (!is_wide_space(&lexer, lexer.tokens[i]))
            lexer.tokens[kept++] = lexer.tokens[i];
    lexer.count = kept;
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

/* Undoes trigraphs and line splices (C11 5.1.1.2), and digraphs (6.4.6). */
static void clean(char *text)
{
    static const char trigraphs[] = "=(/)'<!>-", meanings[] = "#[\\]^{|}~";
    static const char *const digraphs[] = {"%:#", "<:[", ":>]"};
    char *to = text;
    for (const char *at = text; *at; at++) {
        const char *third = at[0] == '?' && at[1] == '?' && at[2] ? strchr(trigraphs, at[2]) : NULL;
        at += third ? 2 : 0;
        char character = *(third ? &meanings[third - trigraphs] : at);
        size_t gap = character == '\\' ? strspn(at + 1, " \t\f\v") : 0;
        if (character == '\\' && line_break_length(at + 1 + gap) > 0)
            at += gap + line_break_length(at + 1 + gap);
        else
            *to++ = character;
    }
    *to = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(digraphs); i++)
        if (to == text + 2 && g_str_has_prefix(digraphs[i], text))
            memcpy(text, digraphs[i] + 2, 2);
}

static char *token_text(const Lexer *lexer, unsigned at)
{
    if (at >= lexer->count)
        return g_strdup("");
    CXString spelling = clang_getTokenSpelling(lexer->reader->unit, lexer->tokens[at]);
    char *text = g_strdup(clang_getCString(spelling));
    clang_disposeString(spelling);
    clean(text);
    return text;
}

static bool token_is(const Lexer *lexer, unsigned at, const char *word)
{
    g_autofree char *text = token_text(lexer, at);
    return g_str_equal(text, word);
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

/* Whether a line ends before this token, other than by a backslash or its trigraph. */
static bool starts_line(const Lexer *lexer, unsigned at)
{
    const char *source = lexer->file->text;
    bool is_continued = false;
    for (unsigned i = token_end(lexer, at - 1), end = token_place(lexer, at).offset; i < end; i++) {
        bool ends_line = line_break_length(source + i) == 1;
        if (ends_line && !is_continued)
            return true;
        is_continued = source[i] == '\\' || source[i] == '/' || (is_continued && !ends_line);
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

/* The next token that is no comment. */
static unsigned after(const Lexer *lexer, unsigned at)
{
    do
        at++;
    while (at < lexer->count && is_comment(lexer, at));
    return at;
}

/* Returns whether the line is a directive. */
static bool read_line(const Lexer *lexer, unsigned hash, unsigned last)
{
    Reader *reader = lexer->reader;
    unsigned first = after(lexer, hash);
    if (first >= last || !token_is(lexer, first, "pragma"))
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned at = after(lexer, first); at <= last; at = after(lexer, at)) {
        g_autofree char *word = token_text(lexer, at);
        if (token_place(lexer, at).offset > token_end(lexer, at - 1) || is_comment(lexer, at - 1))
            g_string_append_c(text, ' ');
        g_string_append(text, word);
    }
    Directive *directive = spelled_directive(reader, text->str, token_place(lexer, hash));
    if (!directive)
        return false;
    directive->end = token_end(lexer, last);
    add_line(reader, directive, is_skipped(lexer, directive->place));
    return true;
}

static bool is_attribute_word(const Lexer *lexer, unsigned at, const char *word)
{
    g_autofree char *reserved = g_strconcat("__", word, "__", NULL);
    return token_is(lexer, at, word) || token_is(lexer, at, reserved);
}

/* The name that follows `omp::`, or else `at` itself. */
static unsigned after_namespace(const Lexer *lexer, unsigned at)
{
    unsigned colon = after(lexer, at);
    if (!is_attribute_word(lexer, at, "omp"))
        return at;
    if (token_is(lexer, colon, ":") && token_is(lexer, after(lexer, colon), ":"))
        return after(lexer, after(lexer, colon));
    return token_is(lexer, colon, "::") ? after(lexer, colon) : at;
}

/* The parenthesis that closes the one at `at`, or the count of tokens. */
static unsigned closing(const Lexer *lexer, unsigned at)
{
    for (unsigned depth = 0; at < lexer->count; at++) {
        depth += token_is(lexer, at, "(");
        if (token_is(lexer, at, ")") && depth-- <= 1)
            break;
    }
    return at;
}

/* Lists the word `directive` of each attribute in a list of `directive` and `sequence` (OpenMP 5.2, 3.1).
 * Returns the token behind the list, or the count of tokens if it holds any other attribute. */
static unsigned read_attribute_list(const Lexer *lexer, unsigned at, unsigned depth, GArray *words)
{
    for (; depth < MAX_SEQUENCE_DEPTH; at = after(lexer, at)) {
        unsigned name = after_namespace(lexer, at), open = after(lexer, name);
        if ((name == at && depth == 0) || !token_is(lexer, open, "("))
            break;
        if (is_attribute_word(lexer, name, "directive")) {
            g_array_append_val(words, name);
            at = closing(lexer, open);
        } else if (is_attribute_word(lexer, name, "sequence")) {
            at = read_attribute_list(lexer, after(lexer, open), depth + 1, words);
        } else {
            break;
        }
        if (!token_is(lexer, at, ")"))
            break;
        at = after(lexer, at);
        if (!token_is(lexer, at, ","))
            return at;
    }
    return lexer->count;
}

static void rewrite(const Lexer *lexer, unsigned first, unsigned last, const char *word)
{
    overwrite(edited_text(lexer->reader, lexer->file), token_place(lexer, first).offset,
              token_end(lexer, last), word);
    lexer->reader->has_operators = true;
}

/* Makes `[[omp::directive(x)]]` a use of a macro, also within a macro. Returns the last token that it read.
 */
static unsigned read_attribute(const Lexer *lexer, unsigned open)
{
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(unsigned));
    unsigned second = after(lexer, open);
    unsigned close = token_is(lexer, second, "[") ? read_attribute_list(lexer, after(lexer, second), 0, words)
                                                  : lexer->count;
    if (!token_is(lexer, close, "]") || !token_is(lexer, after(lexer, close), "]"))
        return open;
    if (is_skipped(lexer, token_place(lexer, open)))
        add_skipped(lexer, token_place(lexer, g_array_index(words, unsigned, 0)));
    for (unsigned i = 0; i < words->len; i++) {
        unsigned word = g_array_index(words, unsigned, i);
        rewrite(lexer, open, word - 1, "");
        rewrite(lexer, word, word, ATTRIBUTE_MACRO);
        open = closing(lexer, word) + 1;
    }
    rewrite(lexer, open, after(lexer, close), "");
    return after(lexer, close);
}

/* Any other `omp::name(x)` stands beside other attributes, is a `decl`, or gets its brackets from a macro. */
static unsigned read_sentinel(const Lexer *lexer, unsigned at)
{
    unsigned name = after_namespace(lexer, at), open = after(lexer, name);
    lexer->reader->has_operators |= !token_is(lexer, open, "."); /* a macro may make a `_Pragma` of it */
    if (name == at || !token_is(lexer, open, "("))
        return at;
    rewrite(lexer, at, name, UNREAD_MACRO);
    return closing(lexer, open);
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

static void read_string(const Lexer *lexer, unsigned at, const char *text)
{
    const char *quote = strchr(text, '"');
    if (!quote || !g_str_has_prefix(quote + 1 + strspn(quote + 1, " \t"), "omp "))
        return;
    lexer->reader->has_operators = true;
    if (at >= 2 && token_is(lexer, at - 2, "_Pragma") && is_skipped(lexer, token_place(lexer, at)))
        add_skipped(lexer, token_place(lexer, at - 2));
}

/* Returns the last token that it read. */
static unsigned read_token(const Lexer *lexer, unsigned at, const char *text)
{
    if (g_str_equal(text, "["))
        return read_attribute(lexer, at);
    if (g_str_equal(text, "omp") || g_str_equal(text, "__omp__"))
        return read_sentinel(lexer, at);
    if (g_str_equal(text, "__pragma") && has_argument(lexer->reader, "-fms-extensions"))
        rewrite(lexer, at, at, MICROSOFT_MACRO);
    else
        read_string(lexer, at, text);
    return at;
}

static void read_file_pragmas(Reader *reader, const SourceFile *file)
{
    g_auto(Lexer) lexer = lexer_begin(reader, file);
    for (unsigned at = 0, line = 0; at < lexer.count; at++) {
        g_autofree char *text = is_comment(&lexer, at) ? NULL : token_text(&lexer, at);
        if (!text && at >= line) {
            read_comment(&lexer, at);
        } else if (text && at >= line && g_str_equal(text, "#")) {
            line = line_end(&lexer, at) + 1;
            at = read_line(&lexer, at, line - 1) ? line - 1 : at;
        } else if (text) {
            at = read_token(&lexer, at, text);
        }
    }
}

void read_pragmas(Reader *reader)
{
    g_autoptr(GRegex) hint = g_regex_new(
        "omp(x|__)?(?![A-Za-z0-9_]|\\.h)|om?(\\\\|\\?\\?/)\\s|__pragma|" REMARK, G_REGEX_RAW, 0, NULL);
    g_ptr_array_set_size(reader->lines, 0);
    for (unsigned i = 0; i < reader->program->files->len; i++) {
        const SourceFile *file = reader->program->files->pdata[i];
        g_ptr_array_set_size(file->skipped, 0);
        g_ptr_array_set_size(file->remarks, 0);
        reader->has_operators |= strstr(file->text, "_Pragma") != NULL;
        if (reader->handles->pdata[i] && g_regex_match(hint, file->text, 0, NULL))
            read_file_pragmas(reader, file);
    }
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
        if (token_is(&lexer, at, "#"))
            at = line_end(&lexer, at);
        else if (token_is(&lexer, at, "for")) {
            Place place = token_place(&lexer, at);
            Loop loop = {.place = place, .depth = 1, .function = function_at(program, place)};
            if (g_hash_table_contains(known, GUINT_TO_POINTER(place.offset)) || is_skipped(&lexer, place))
                continue;
            loop.counters = arena_list(program->arena);
            g_ptr_array_add(program->loops, arena_copy(program->arena, &loop, sizeof loop));
        }
    }
}
