#include "frontend/source/fragment.h"

#include "frontend/ast/operand.h"
#include "frontend/source/read_source.h"

#include <string.h>

enum { MAX_DEPTH = 16 };

static const char *const keywords[] = {
    "auto",       "break",  "case",    "char",          "const",    "continue",   "default",      "do",
    "double",     "else",   "enum",    "extern",        "float",    "for",        "goto",         "if",
    "inline",     "int",    "long",    "register",      "restrict", "return",     "short",        "signed",
    "sizeof",     "static", "struct",  "switch",        "typedef",  "union",      "unsigned",     "void",
    "volatile",   "while",  "_Bool",   "_Complex",      "_Pragma",  "__restrict", "__restrict__", "typeof",
    "__typeof__", "asm",    "__asm__", "__attribute__", NULL};

/* What its uses ask of a name's type. */
typedef struct Shape {
    const char *name;
    unsigned stars;
    bool is_called, is_type, is_tag, is_label, has_label;
    GPtrArray *members; /* Shape */
} Shape;

typedef struct {
    Arena *arena;
    GPtrArray *words; /* without comments and preprocessor lines */
    GPtrArray *shapes;
    GHashTable *known; /* name -> Shape */
} Fragment;

static const char *word_at(const Fragment *fragment, unsigned at)
{
    return at < fragment->words->len ? fragment->words->pdata[at] : "";
}

static bool is_word(const Fragment *fragment, unsigned at, const char *text)
{
    return g_str_equal(word_at(fragment, at), text);
}

static bool is_name(const char *word)
{
    return (g_ascii_isalpha(word[0]) || word[0] == '_') && !g_strv_contains(keywords, word);
}

static void read_words(Fragment *fragment, const char *text)
{
    g_autoptr(GRegex) pattern = g_regex_new("/\\*.*?\\*/|//"
                                            "[^\\n]*+|#(?:\\\\\\r?\\n|[^\\n])*+|(\"(?:\\\\.|[^\"\\\\])*+\"|'("
                                            "?:\\\\.|[^'\\\\])*+'|\\.?\\d[\\w.]*+|\\w++|->|\\+\\+|--|[!-~])",
                                            G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 1);
        if (word && word[0])
            g_ptr_array_add(fragment->words, (void *)arena_printf(fragment->arena, "%s", word));
    }
}

/* Behind the bracket that closes the one at this place. */
static unsigned behind_brackets(const Fragment *fragment, unsigned at)
{
    int depth = 0;
    do {
        const char *word = word_at(fragment, at++);
        depth += !word[0] ? -depth : strchr("([{", word[0]) ? 1 : strchr(")]}", word[0]) ? -1 : 0;
    } while (depth > 0);
    return at;
}

static bool is_fragment(const Fragment *fragment)
{
    bool has_loop = false;
    for (unsigned at = 0; at < fragment->words->len; at = behind_brackets(fragment, at)) {
        if (is_word(fragment, at, "}") || (is_name(word_at(fragment, at)) && is_word(fragment, at + 1, "(") &&
                                           is_word(fragment, behind_brackets(fragment, at + 1), "{")))
            return false;
        has_loop |= is_word(fragment, at, "for");
    }
    return has_loop;
}

static Shape *shape_new(Fragment *fragment, GPtrArray *list, const char *name)
{
    Shape *shape = arena_copy(fragment->arena, &(Shape){.name = name, .members = arena_list(fragment->arena)},
                              sizeof *shape);
    g_ptr_array_add(list, shape);
    return shape;
}

static Shape *shape_of(Fragment *fragment, const char *name)
{
    if (!g_hash_table_contains(fragment->known, name))
        g_hash_table_insert(fragment->known, (void *)name, shape_new(fragment, fragment->shapes, name));
    return g_hash_table_lookup(fragment->known, name);
}

static Shape *member_of(Fragment *fragment, const Shape *whole, const char *name)
{
    for (unsigned i = 0; i < whole->members->len; i++)
        if (g_str_equal(((const Shape *)whole->members->pdata[i])->name, name))
            return whole->members->pdata[i];
    return shape_new(fragment, whole->members, name);
}

static bool ends_operand(const char *word)
{
    return word[0] && (g_ascii_isalnum(word[0]) ? !g_str_equal(word, "return") && !g_str_equal(word, "else")
                                                : strchr("_)]\"'.", word[0]) || g_str_equal(word, "++") ||
                                                      g_str_equal(word, "--"));
}

/* How many `*` in front, as in `**p` and `*(p + i)`, lead through the operand that begins here. */
static unsigned stars_before(const Fragment *fragment, unsigned at)
{
    unsigned stars = 0;
    while (at > 0 && (is_word(fragment, at - 1, "(") || is_word(fragment, at - 1, "++") ||
                      is_word(fragment, at - 1, "--")))
        at--;
    for (; at > 0 && is_word(fragment, at - 1, "*"); at--)
        stars++;
    return stars - (stars > 0 && at > 0 && ends_operand(word_at(fragment, at - 1)));
}

static void read_use(Fragment *fragment, unsigned first)
{
    Shape *shape = shape_of(fragment, word_at(fragment, first));
    unsigned stars = 0, at = first + 1;
    for (unsigned depth = 0; depth < MAX_DEPTH; depth++) {
        bool is_arrow = is_word(fragment, at, "->");
        if (is_word(fragment, at, "[") || is_word(fragment, at, "(")) {
            stars += is_word(fragment, at, "[");
            shape->is_called |= is_word(fragment, at, "(");
            at = behind_brackets(fragment, at);
        } else if ((is_arrow || is_word(fragment, at, ".")) && is_name(word_at(fragment, at + 1))) {
            shape->stars = MAX(shape->stars, stars + is_arrow);
            shape = member_of(fragment, shape, word_at(fragment, at + 1));
            stars = 0;
            at += 2;
        } else {
            break;
        }
    }
    shape->stars = MAX(shape->stars, stars + MIN(stars_before(fragment, first), MAX_DEPTH));
}

/* As in `T x`, `T *x =`, `(T *)` and `(T) x`. A variable of that type gives it its members. */
static bool read_type(Fragment *fragment, unsigned at)
{
    unsigned next = at + 1;
    while (is_word(fragment, next, "*") || is_word(fragment, next, "const") ||
           is_word(fragment, next, "restrict"))
        next++;
    const char *before = word_at(fragment, at - 1), *after = word_at(fragment, next + 1);
    bool is_tag = g_str_equal(before, "struct") || g_str_equal(before, "union");
    bool begins = !before[0] || strchr("{};", before[0]) || g_str_equal(before, "const") ||
                  (g_str_equal(before, "(") && is_word(fragment, at - 2, "for"));
    bool declares = is_name(word_at(fragment, next)) && (next == at + 1 || begins || is_tag);
    bool is_cast = g_str_equal(before, "(") && is_word(fragment, next, ")") &&
                   (next > at + 1 || (!ends_operand(word_at(fragment, at - 2)) &&
                                      (is_name(after) || g_ascii_isdigit(after[0]) || after[0] == '(')));
    if (!is_tag && !declares && !is_cast)
        return false;
    Shape *type =
        shape_of(fragment, is_tag ? arena_printf(fragment->arena, "%s %s", before, word_at(fragment, at))
                                  : word_at(fragment, at));
    type->is_type = true;
    type->is_tag = is_tag;
    if (declares)
        shape_of(fragment, word_at(fragment, next))->members = type->members;
    return true;
}

static void read_names(Fragment *fragment)
{
    for (unsigned at = 0; at < fragment->words->len; at++) {
        const char *word = word_at(fragment, at);
        if (!is_name(word) || is_word(fragment, at - 1, ".") || is_word(fragment, at - 1, "->") ||
            read_type(fragment, at))
            continue;
        shape_of(fragment, word)->is_label |= is_word(fragment, at - 1, "goto");
        shape_of(fragment, word)->has_label |= is_word(fragment, at + 1, ":");
        read_use(fragment, at);
    }
}

/* Every number is an int, which serves as a subscript too. */
static void append_declaration(GString *text, const Shape *shape, unsigned depth)
{
    bool has_members = shape->is_tag || (shape->members->len > 0 && depth < MAX_DEPTH);
    g_string_append_printf(text, "%s %s",
                           shape->is_tag ? shape->name
                           : has_members ? "struct"
                                         : "int",
                           has_members ? "{ " : "");
    for (unsigned i = 0; has_members && i < shape->members->len; i++)
        append_declaration(text, shape->members->pdata[i], depth + 1);
    g_string_append(text, has_members ? "} " : "");
    for (unsigned i = 0; !shape->is_type && i < shape->stars; i++)
        g_string_append_c(text, '*');
    g_string_append_printf(text,
                           !shape->is_called ? "%s; "
                           : depth > 0       ? "(*%s)(); "
                                             : "%s(); ",
                           shape->is_tag ? "" : shape->name);
}

char *fragment_in_function(const char *text, unsigned *start)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    Fragment fragment = {arena, arena_list(arena), arena_list(arena), known};
    read_words(&fragment, text);
    if (!is_fragment(&fragment))
        return NULL;
    read_names(&fragment);
    GString *whole = g_string_new("#pragma clang diagnostic ignored \"-Weverything\"\n#include "
                                  "<ctype.h>\n#include <math.h>\n#include <stdio.h>\n"
                                  "#include <stdlib.h>\n#include <string.h>\nlong fragment(void) {\n");
    g_autoptr(GString) end = g_string_new("\n}");
    for (unsigned i = 0; i < fragment.shapes->len; i++) {
        const Shape *shape = fragment.shapes->pdata[i];
        if (shape->is_label && !shape->has_label)
            g_string_append_printf(end, " %s:;", shape->name);
        if (shape->is_called && !shape->is_type && shape->members->len == 0)
            continue; /* a function needs no declaration */
        g_string_append_printf(whole, "#ifndef %s\n%s", shape->is_tag ? "LOOPJURY_NO_MACRO" : shape->name,
                               shape->is_type && !shape->is_tag ? "typedef " : "");
        append_declaration(whole, shape, 0);
        g_string_append(whole, "\n#endif\n");
    }
    g_string_append(whole, "{\n");
    *start = (unsigned)whole->len;
    g_string_append_printf(whole, "%s\n%s }\n", behind_byte_order_mark(text), end->str);
    return g_string_free(whole, FALSE);
}

typedef struct {
    const SourceFile *file;
    unsigned start, lines;
    GHashTable *moved;
} Shift;

static void shift_place(const Shift *shift, Place *place, unsigned *end)
{
    if (place->file != shift->file || !g_hash_table_add(shift->moved, place))
        return;
    unsigned size = (unsigned)shift->file->size;
    *place = place->offset < shift->start ? (Place){1, 1, 0, shift->file}
                                          : (Place){place->line - shift->lines, place->column,
                                                    MIN(place->offset - shift->start, size), shift->file};
    if (end)
        *end = MIN(*end - MIN(*end, shift->start), size);
}

static bool shift_node(const Node *node, const void *shift)
{
    shift_place(shift, &((Node *)node)->place, &((Node *)node)->end);
    return false;
}

void fragment_unwrap(Program *program, const char *text, unsigned start)
{
    SourceFile *file = program->files->pdata[0];
    Shift shift = {file, start, 0, arena_set(program->arena)};
    for (unsigned i = 0; i < start; i++)
        shift.lines += file->text[i] == '\n';
    ((Input *)program->inputs->pdata[0])->digest = ""; /* so that no cache takes it */
    text = behind_byte_order_mark(text);
    file->text = arena_printf(program->arena, "%s", text);
    file->size = strlen(text);
    for (unsigned i = 0; i < program->top_level->len; i++)
        node_find_with_clauses(program->top_level->pdata[i], shift_node, &shift);
    for (unsigned i = 0; i < program->loops->len; i++)
        shift_place(&shift, &((Loop *)program->loops->pdata[i])->place, NULL);
    const GPtrArray *lists[] = {program->directives, file->pragmas};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (unsigned j = 0; j < lists[i]->len; j++)
            shift_place(&shift, &((Directive *)lists[i]->pdata[j])->place,
                        &((Directive *)lists[i]->pdata[j])->end);
    for (unsigned i = 0; i < file->skipped->len; i++)
        shift_place(&shift, file->skipped->pdata[i], NULL);
    for (unsigned i = 0; i < file->remarks->len; i++) {
        Remark *remark = file->remarks->pdata[i];
        shift_place(&shift, &remark->place, &remark->end);
        remark->line -= shift.lines;
    }
    for (unsigned i = 0; i < program->errors->len; i++) {
        CompileError *error = program->errors->pdata[i];
        error->line = g_str_equal(error->path, file->path) ? MAX(error->line, shift.lines + 1) - shift.lines
                                                           : error->line;
    }
    for (unsigned i = 0; i < program->functions->len; i++)
        ((Function *)program->functions->pdata[i])->is_damaged = true;
    program->is_fragment = true;
}
