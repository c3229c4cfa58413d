/* `_Generic` (C11 6.5.1.1). libclang shows every association's expression, but neither their types nor which
 * one is chosen. The types stand in the text that it prints for the declaration around. */
#include "frontend/clang/reader.h"

#include <string.h>

#define KEYWORD "_Generic("

typedef enum { MATCH_NO, MATCH_UNSURE, MATCH_YES } Match;

/* Past one character, or a whole literal. */
static const char *step_over(const char *at)
{
    char quote = *at++;
    if (quote != '"' && quote != '\'')
        return at;
    while (*at && *at != quote)
        at += 1 + (*at == '\\' && at[1]);
    return at + (*at != 0);
}

static enum CXChildVisitResult collect_selection(CXCursor cursor, CXCursor parent, CXClientData found)
{
    (void)parent;
    if (cursor.kind == CXCursor_GenericSelectionExpr)
        g_ptr_array_add(found, (void *)cursor.data[1]);
    return CXChildVisit_Recurse;
}

/* Pairs the declaration's selections with their printed text, or with "" if the two do not go in step. */
static void find_texts(Reader *reader)
{
    g_autoptr(GPtrArray) cursors = g_ptr_array_new(), texts = g_ptr_array_new();
    clang_visitChildren(reader->declaration, collect_selection, cursors);
    const char *text = reader_string(reader, clang_getCursorPrettyPrinted(reader->declaration, NULL));
    for (const char *at = text; *at; at = step_over(at))
        if (g_str_has_prefix(at, KEYWORD) && (at == text || !(g_ascii_isalnum(at[-1]) || at[-1] == '_')))
            g_ptr_array_add(texts, (void *)(at + strlen(KEYWORD)));
    for (unsigned i = 0; i < cursors->len; i++)
        g_hash_table_insert(reader->selections, cursors->pdata[i],
                            cursors->len == texts->len ? texts->pdata[i] : "");
}

/* The type of each association, or "default". Empty if they are not known. */
static GPtrArray *association_types(Reader *reader, CXCursor selection)
{
    if (!g_hash_table_contains(reader->selections, selection.data[1]))
        find_texts(reader);
    GPtrArray *types = g_ptr_array_new_with_free_func(g_free);
    const char *begin = NULL;
    int depth = 0;
    for (const char *at = g_hash_table_lookup(reader->selections, selection.data[1]); at && *at && depth >= 0;
         at = step_over(at)) {
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        if (depth == 0 && *at == ':' && begin)
            g_ptr_array_add(types, g_strstrip(g_strndup(begin, (gsize)(at - begin))));
        if (depth == 0 && strchr(",:", *at))
            begin = *at == ',' ? at + 1 : NULL;
    }
    return types;
}

typedef struct {
    Reader *reader;
    const char *name;
    CXType type;
    bool is_ambiguous;
} TypedefSearch;

static enum CXChildVisitResult find_typedef(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    TypedefSearch *search = data;
    if (cursor.kind == CXCursor_TypedefDecl) {
        CXString name = clang_getCursorSpelling(cursor);
        if (g_str_equal(clang_getCString(name), search->name)) {
            CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
            search->is_ambiguous |=
                search->type.kind != CXType_Invalid && !clang_equalTypes(search->type, type);
            search->type = type;
        }
        clang_disposeString(name);
    }
    bool is_outside =
        cursor.kind == CXCursor_FunctionDecl && !clang_equalCursors(cursor, search->reader->declaration);
    return is_outside ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

/* Its words without blanks. NULL for an enumeration, an array or a function, which are compatible with types
 * of other spellings (6.7.2.2p4, 6.7.6). */
static char *plain_spelling(Reader *reader, CXType type)
{
    CXType core = type;
    while (core.kind == CXType_Pointer)
        core = clang_getPointeeType(core);
    const char *text = reader_string(reader, clang_getTypeSpelling(type));
    if (core.kind == CXType_Enum || core.kind == CXType_Invalid || strpbrk(text, "([") ||
        strstr(text, "restrict"))
        return NULL;
    GString *plain = g_string_new(text);
    g_string_replace(plain, " ", "", 0);
    return g_string_free(plain, FALSE);
}

/* The same of a printed type, whose typedef is looked up. */
static char *resolved_spelling(Reader *reader, const char *printed)
{
    static const char *const keywords[] = {"void",  "char",     "short",  "int",      "long",
                                           "float", "double",   "signed", "unsigned", "_Complex",
                                           "const", "volatile", "*",      "",         NULL};
    g_autoptr(GString) spaced = g_string_new(printed);
    g_string_replace(spaced, "*", " * ", 0);
    g_auto(GStrv) words = g_strsplit(spaced->str, " ", -1);
    for (unsigned i = 0; words[i]; i++) {
        if ((g_str_equal(words[i], "struct") || g_str_equal(words[i], "union")) && words[i + 1]) {
            i++;
        } else if (!g_strv_contains(keywords, words[i])) {
            TypedefSearch search = {.reader = reader, .name = words[i]};
            clang_visitChildren(clang_getTranslationUnitCursor(reader->unit), find_typedef, &search);
            char *meaning = search.is_ambiguous ? NULL : plain_spelling(reader, search.type);
            if (!meaning)
                return NULL;
            g_free(words[i]);
            words[i] = meaning;
            /* A qualifier before the name would have to move. */
            if ((i > 0 && strchr(meaning, '*')) || (strstr(meaning, "const") || strstr(meaning, "volatile")))
                return NULL;
        }
    }
    return strpbrk(printed, "([") ? NULL : g_strjoinv("", words);
}

static Match match_type(Reader *reader, CXCursor controller, const char *printed)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(controller));
    if (g_str_equal(printed, "default"))
        return MATCH_UNSURE;
    if (g_str_equal(printed, "_Bool") || g_str_equal(printed, "bool"))
        return type.kind == CXType_Bool ? MATCH_YES : type.kind == CXType_Enum ? MATCH_UNSURE : MATCH_NO;
    g_autofree char *own = plain_spelling(reader, type), *other = resolved_spelling(reader, printed);
    return !own || !other ? MATCH_UNSURE : g_str_equal(own, other) ? MATCH_YES : MATCH_NO;
}

static bool has_type_of(CXCursor one, CXCursor other)
{
    return clang_equalTypes(clang_getCanonicalType(clang_getCursorType(one)),
                            clang_getCanonicalType(clang_getCursorType(other)));
}

/* Which child is chosen, or 0. The whole has its type, which often tells already. */
static unsigned chosen_child(Reader *reader, CXCursor cursor, const GArray *code)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned i = 1; i < code->len; i++)
        if (has_type_of(cursor, g_array_index(code, CXCursor, i)))
            g_array_append_val(candidates, i);
    g_autoptr(GPtrArray) types = association_types(reader, cursor);
    if (types->len + 1 != code->len)
        return types->len == 0 && candidates->len == 1 ? g_array_index(candidates, unsigned, 0) : 0;
    unsigned left = 0, count = 0;
    for (unsigned i = 0; i < candidates->len; i++) {
        unsigned at = g_array_index(candidates, unsigned, i);
        Match match = candidates->len == 1
                          ? MATCH_YES
                          : match_type(reader, g_array_index(code, CXCursor, 0), types->pdata[at - 1]);
        if (match == MATCH_YES)
            return at;
        left = match == MATCH_UNSURE ? at : left;
        count += match == MATCH_UNSURE;
    }
    return count == 1 ? left : 0;
}

/* Only the chosen expression is evaluated (p3), and it stays what it is, an lvalue or a function too (p4). */
Node *read_chosen(Reader *reader, CXCursor cursor, CXCursor chosen)
{
    Node *node = reader_node(reader, NODE_PAREN, cursor, 1);
    node->children[0] = read_code(reader, chosen);
    return node;
}

Node *read_selection(Reader *reader, CXCursor cursor)
{
    g_autoptr(GArray) code = cursor_code(cursor);
    unsigned at = chosen_child(reader, cursor, code);
    return at > 0 ? read_chosen(reader, cursor, g_array_index(code, CXCursor, at))
                  : read_opaque(reader, cursor, "a _Generic selection");
}
