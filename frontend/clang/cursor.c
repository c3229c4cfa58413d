/* Small questions to libclang. */
#include "frontend/clang/reader.h"

#include <string.h>

enum { MAX_HEADER_BYTES = 4096 };

Place reader_place(const Reader *reader, CXSourceLocation location)
{
    CXFile file = NULL;
    Place place = {0};
    clang_getFileLocation(location, &file, &place.line, &place.column, &place.offset);
    place.file = source_file(reader, file);
    return place.file ? place : (Place){0};
}

/* In C++ much code stands in headers, where it is shown as it is written too. */
static bool is_written_at(const Reader *reader, CXSourceLocation location, Place place)
{
    if (clang_Location_isFromMainFile(location))
        return true;
    if (!reader->dialect || !place.file || place.file->index == 0)
        return false;
    CXSourceLocation written =
        clang_getLocationForOffset(reader->unit, reader->handles->pdata[place.file->index], place.offset);
    return clang_equalLocations(location, written);
}

Extent cursor_extent(const Reader *reader, CXCursor cursor)
{
    CXSourceRange range = clang_getCursorExtent(cursor);
    return (Extent){reader_place(reader, clang_getRangeStart(range)),
                    reader_place(reader, clang_getRangeEnd(range)).offset};
}

bool kind_is_function(enum CXCursorKind kind)
{
    return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod || kind == CXCursor_Constructor ||
           kind == CXCursor_Destructor || kind == CXCursor_ConversionFunction;
}

Node *reader_node(Reader *reader, NodeKind kind, CXCursor cursor, unsigned count)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    Node *node = ARENA_NEW(reader->arena, Node, 1);
    node->kind = kind;
    node->count = count;
    node->children = ARENA_NEW(reader->arena, Node *, count);
    node->place = reader_place(reader, clang_getRangeStart(extent));
    Place end = reader_place(reader, clang_getRangeEnd(extent));
    node->end = end.file == node->place.file ? end.offset : node->place.offset;
    node->from_macro = !is_written_at(reader, clang_getRangeStart(extent), node->place) ||
                       !is_written_at(reader, clang_getRangeEnd(extent), end);
    return node;
}

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData children)
{
    (void)parent;
    g_array_append_val((GArray *)children, cursor);
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult collect_code(CXCursor cursor, CXCursor parent, CXClientData children)
{
    bool is_code = clang_isExpression(cursor.kind) || clang_isStatement(cursor.kind);
    return is_code ? collect(cursor, parent, children) : CXChildVisit_Continue;
}

GArray *cursor_children(CXCursor cursor)
{
    GArray *children = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    clang_visitChildren(cursor, collect, children);
    return children;
}

GArray *cursor_code(CXCursor cursor)
{
    GArray *children = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    clang_visitChildren(cursor, collect_code, children);
    return children;
}

/* Tokenising a location reads where it is spelled, on every version of libclang. */
bool token_at(Reader *reader, CXSourceLocation start, CXSourceLocation *location, const char **text)
{
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(reader->unit, clang_getRange(start, start), &tokens, &count);
    if (count > 0) {
        *location = clang_getTokenLocation(reader->unit, tokens[0]);
        *text = reader_string(reader, clang_getTokenSpelling(reader->unit, tokens[0]));
    }
    clang_disposeTokens(reader->unit, tokens, count);
    return count > 0;
}

const char *cursor_first_word(Reader *reader, CXCursor cursor)
{
    CXSourceLocation location;
    const char *text = "0";
    token_at(reader, clang_getRangeStart(clang_getCursorExtent(cursor)), &location, &text);
    return text;
}

/* Returns whether the parentheses closed within the range. */
static bool add_words(Reader *reader, CXSourceRange range, GPtrArray *words)
{
    CXToken *tokens = NULL;
    unsigned count = 0, depth = 0;
    bool closed = false;
    clang_tokenize(reader->unit, range, &tokens, &count);
    for (unsigned i = 0; i < count && !closed; i++) {
        if (clang_getTokenKind(tokens[i]) == CXToken_Comment)
            continue;
        const char *word = reader_string(reader, clang_getTokenSpelling(reader->unit, tokens[i]));
        g_ptr_array_add(words, (void *)word);
        depth += g_str_equal(word, "(");
        closed = g_str_equal(word, ")") && depth-- <= 1;
    }
    clang_disposeTokens(reader->unit, tokens, count);
    return closed;
}

GPtrArray *cursor_words(Reader *reader, CXCursor cursor)
{
    GPtrArray *words = g_ptr_array_new();
    CXSourceLocation start;
    const char *first = NULL;
    CXFile file = NULL;
    unsigned offset = 0;
    size_t size = 0;
    if (token_at(reader, clang_getRangeStart(clang_getCursorExtent(cursor)), &start, &first))
        clang_getFileLocation(start, &file, NULL, NULL, &offset);
    if (!file || !clang_getFileContents(reader->unit, file, &size))
        return words;
    for (unsigned reach = 64; reach <= MAX_HEADER_BYTES; reach *= 8) {
        CXSourceLocation end =
            clang_getLocationForOffset(reader->unit, file, MIN(offset + reach, (unsigned)size));
        if (add_words(reader, clang_getRange(start, end), words))
            break;
        g_ptr_array_set_size(words, 0);
    }
    return words;
}
