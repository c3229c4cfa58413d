/* Which directives the preprocessor meets, and what it expands them to (2.1). Every spelling is made a use of
 * one macro, with a number and a text. In a shallow parse that macro raises a message; in the final one it
 * yields the code that is defined for the number. */
#include "frontend/clang/reader.h"
#include "frontend/openmp/clause_table.h"

#include <string.h>

/* A line that is met once has a number of its own. All else is counted, in the same way in every parse. */
enum { FIRST_LINE_NUMBER = 1 << 24 };

static const char *const common[] = {
    "-Wno-builtin-macro-redefined",
    "-DLOOPJURY_NUMBERED(number,text)=LOOPJURY_PRAGMA(number,text)",
    "-DLOOPJURY_SPELL(...)=LOOPJURY_QUOTE(__VA_ARGS__)",
    "-DLOOPJURY_QUOTE(...)=#__VA_ARGS__",
    NULL,
};

static const char *const counting[] = {
    "-D_Pragma(text)=LOOPJURY_NUMBERED(__COUNTER__,text)",
    "-D" MICROSOFT_MACRO "(...)=LOOPJURY_NUMBERED(__COUNTER__,#__VA_ARGS__)",
    "-D" ATTRIBUTE_MACRO "(...)=LOOPJURY_NUMBERED(__COUNTER__,\"omp \" #__VA_ARGS__)",
    "-D" UNREAD_MACRO "(...)=LOOPJURY_NUMBERED(__COUNTER__,\"?omp \" #__VA_ARGS__)",
    NULL,
};

/* An error, as the source may turn warnings off. */
#define ASKING "-DLOOPJURY_PRAGMA(number,text)=__pragma(GCC error \"" MARK "\" #number \":\" #text)"

/* A number that has a macro of its own yields what follows the comma in it, and any other nothing. */
static const char *const choosing[] = {
    "-DLOOPJURY_PRAGMA(number,text)=LOOPJURY_CHOICE(LOOPJURY_PRAGMA_##number)",
    "-DLOOPJURY_CHOICE(...)=LOOPJURY_SECOND(__VA_ARGS__,,)",
    "-DLOOPJURY_SECOND(first,second,...)=second",
    NULL,
};

void add_arguments(GPtrArray *arguments, const char *const *more)
{
    for (; *more; more++)
        g_ptr_array_add(arguments, (void *)*more);
}

bool has_argument(const Reader *reader, const char *part)
{
    for (unsigned i = 0; i < reader->arguments->len; i++)
        if (strstr(reader->arguments->pdata[i], part))
            return true;
    return false;
}

/* Without comments, and with one space between words. */
static char *tidied(const char *text)
{
    GString *tidy = g_string_new(NULL);
    for (bool is_quoted = false; *text && (is_quoted || !g_str_has_prefix(text, "//")); text++) {
        const char *close = !is_quoted && g_str_has_prefix(text, "/*") ? strstr(text + 2, "*/") : NULL;
        is_quoted ^= *text == '"';
        if (!close && !g_ascii_isspace(*text) && *text != '\v')
            g_string_append_c(tidy, *text);
        else if (tidy->len > 0 && tidy->str[tidy->len - 1] != ' ')
            g_string_append_c(tidy, ' ');
        text = close ? close + 1 : text;
    }
    return g_strchomp(g_string_free(tidy, FALSE));
}

void leave_unread(Reader *reader, Directive *directive, const char *why)
{
    read_name(reader->arena, directive);
    directive->constructs = OMP_UNMODELLED;
    directive->stands_alone = directive->is_unread = true;
    directive->caveat = why;
}

/* A question mark begins the text of an attribute that cannot be a mark. */
Directive *spelled_directive(Reader *reader, const char *text, Place place)
{
    g_autofree char *tidy = tidied(text + (*text == '?')), *valid = g_utf8_make_valid(tidy, -1);
    bool is_extension = g_str_has_prefix(valid, "ompx ");
    Directive *directive = directive_new(reader->arena, is_extension ? "omp ompx" : valid, place);
    if (directive && is_extension) {
        leave_unread(reader, directive, "`ompx` is an extension of some compilers, and is not read");
        directive->text = arena_printf(reader->arena, "%s", valid);
    } else if (directive && *text == '?') {
        leave_unread(reader, directive, UNREAD_ATTRIBUTE);
    }
    return directive;
}

bool is_balanced(const char *text)
{
    int depth = 0;
    char quote = '\0';
    for (; *text && depth >= 0; text++) {
        if (quote && *text == '\\' && text[1])
            text++;
        else if (quote ? *text == quote : *text == '"' || *text == '\'')
            quote = (char)(quote ? '\0' : *text);
        else if (!quote)
            depth += (*text == '(') - (*text == ')');
    }
    return depth == 0 && !quote;
}

void add_line(Reader *reader, Directive *directive, bool is_skipped)
{
    bool is_repeated = overlay_of(reader, directive->place.file)->inclusions > 1;
    Pragma line = {.directive = directive,
                   .macro = arena_printf(reader->arena, "_LJ%u", reader->lines->len),
                   .number = FIRST_LINE_NUMBER + reader->lines->len,
                   .is_counted = is_repeated,
                   .is_skipped = is_skipped};
    g_ptr_array_add(reader->lines, arena_copy(reader->arena, &line, sizeof line));
}

/* Code that yields the directive's text in string literals, with macros expanded. */
static const char *spelling_code(const Reader *reader, const Directive *directive)
{
    const char *rest = directive->text + strlen("omp");
    return directive->is_unread || !is_balanced(rest)
               ? "\"\""
               : arena_printf(reader->arena, "\"omp \" LOOPJURY_SPELL(%s)", rest);
}

static void define_lines(const Reader *reader, const GPtrArray *lines, GPtrArray *arguments)
{
    for (unsigned i = 0; i < lines->len; i++) {
        const Pragma *line = lines->pdata[i];
        const char *number =
            line->is_counted ? "__COUNTER__" : arena_printf(reader->arena, "%u", line->number);
        g_ptr_array_add(arguments,
                        (void *)arena_printf(reader->arena, "-D%s=LOOPJURY_NUMBERED(%s,%s)", line->macro,
                                             number, spelling_code(reader, line->directive)));
    }
}

void define_choice(const Reader *reader, GPtrArray *arguments, unsigned number, const char *code)
{
    g_ptr_array_add(arguments, (void *)arena_printf(reader->arena, "-DLOOPJURY_PRAGMA_%u=,%s", number, code));
}

void define_macros(const Reader *reader, const GPtrArray *lines, bool counts, GPtrArray *arguments)
{
    add_arguments(arguments, common);
    add_arguments(arguments, choosing);
    if (counts)
        add_arguments(arguments, counting);
    define_lines(reader, lines, arguments);
}

Place probed_place(Reader *reader, CXSourceLocation location)
{
    CXFile file = NULL;
    Place place = {0};
    clang_getFileLocation(location, &file, &place.line, &place.column, &place.offset);
    if (file)
        place.file =
            source_file(reader, clang_getFile(reader->unit, reader_string(reader, clang_getFileName(file))));
    return place.file ? place : (Place){0};
}

/* What string literals hold, as `_Pragma` reads them (C11 6.10.9). */
static char *unquoted(const char *text)
{
    GString *content = g_string_new(NULL);
    for (bool is_quoted = false; *text; text++) {
        bool is_escape = is_quoted && *text == '\\' && (text[1] == '"' || text[1] == '\\');
        text += is_escape;
        if (*text == '"' && !is_escape)
            is_quoted = !is_quoted;
        else if (is_quoted)
            g_string_append_c(content, *text);
    }
    return g_string_free(content, FALSE);
}

static const Pragma *line_at(const Reader *reader, Place place)
{
    for (unsigned i = 0; i < reader->lines->len; i++) {
        const Pragma *line = reader->lines->pdata[i];
        const Directive *directive = line->directive;
        if (directive->place.file == place.file && directive->place.offset <= place.offset &&
            place.offset < directive->end)
            return line;
    }
    return NULL;
}

static Pragma *copy_line(const Reader *reader, const Pragma *line)
{
    Pragma *pragma = arena_copy(reader->arena, line, sizeof *line);
    pragma->directive = arena_copy(reader->arena, line->directive, sizeof *line->directive);
    return pragma;
}

static void set_expansion(Reader *reader, Directive *directive, const char *text)
{
    const Directive *expanded = spelled_directive(reader, text, directive->place);
    directive->expanded = expanded ? expanded->text : directive->expanded;
}

static Pragma *new_pragma(Reader *reader, unsigned number, const char *text, Place place)
{
    const Pragma *line = line_at(reader, place);
    Pragma *pragma = line ? copy_line(reader, line) : ARENA_NEW(reader->arena, Pragma, 1);
    pragma->number = number;
    if (line) {
        set_expansion(reader, pragma->directive, text);
    } else {
        g_autofree char *tidy = tidied(text);
        pragma->is_counted = true;
        pragma->text = arena_printf(reader->arena, "%s", tidy);
        pragma->directive = place.file ? spelled_directive(reader, text, place) : NULL;
    }
    return pragma;
}

/* A message is the mark, a number, a colon and string literals. */
static void hear(Reader *reader, CXDiagnostic diagnostic, GHashTable *known, GPtrArray *pragmas)
{
    const char *message = reader_string(reader, clang_getDiagnosticSpelling(diagnostic));
    char *rest = NULL;
    guint64 number =
        g_str_has_prefix(message, MARK) ? g_ascii_strtoull(message + strlen(MARK), &rest, 10) : 0;
    if (!rest || *rest != ':' || number > G_MAXINT32)
        return;
    g_autofree char *text = unquoted(rest);
    Pragma *pragma = g_hash_table_lookup(known, GUINT_TO_POINTER(number));
    if (!pragma) {
        pragma = new_pragma(reader, (unsigned)number, text,
                            probed_place(reader, clang_getDiagnosticLocation(diagnostic)));
        g_hash_table_insert(known, GUINT_TO_POINTER(number), pragma);
        g_ptr_array_add(pragmas, pragma);
    } else if (pragma->is_asked) {
        set_expansion(reader, pragma->directive, text);
    }
}

static CXTranslationUnit probe(Reader *reader, GPtrArray *arguments, GHashTable *known, GPtrArray *pragmas)
{
    g_autoptr(GArray) unsaved = unsaved_files(reader, reader->lines);
    /* All the code then stands in the body of a function, which Clang passes over. */
    static const char opening[] = "void loopjury_probe(void) {\n";
    g_array_append_vals(unsaved, &(struct CXUnsavedFile){PROBE_HEADER, opening, strlen(opening)}, 1);
    add_arguments(arguments, (const char *[]){"-fms-extensions", "-include", PROBE_HEADER, NULL});
    CXTranslationUnit unit = clang_parseTranslationUnit(
        reader->index, reader->path, (const char *const *)arguments->pdata, (int)arguments->len,
        (struct CXUnsavedFile *)(void *)unsaved->data, unsaved->len,
        CXTranslationUnit_KeepGoing | CXTranslationUnit_SkipFunctionBodies);
    for (unsigned i = 0, count = unit ? clang_getNumDiagnostics(unit) : 0; i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        hear(reader, diagnostic, known, pragmas);
        clang_disposeDiagnostic(diagnostic);
    }
    return unit;
}

static enum CXChildVisitResult add_macro(CXCursor cursor, CXCursor parent, CXClientData names)
{
    (void)parent;
    if (cursor.kind == CXCursor_MacroDefinition) {
        CXString name = clang_getCursorSpelling(cursor);
        g_hash_table_add(names, g_strdup(clang_getCString(name)));
        clang_disposeString(name);
    }
    return CXChildVisit_Continue;
}

GHashTable *macro_names(Reader *reader)
{
    if (g_hash_table_size(reader->macros) == 0)
        clang_visitChildren(clang_getTranslationUnitCursor(reader->unit), add_macro, reader->macros);
    return reader->macros;
}

bool mentions_macro(Reader *reader, const char *text)
{
    bool found = false;
    for (; *text && !found; text += MAX(word_length(text), 1)) {
        g_autofree char *word = g_strndup(text, word_length(text));
        found = g_hash_table_contains(macro_names(reader), word);
    }
    return found;
}

/* The text of a `_Pragma` is known only after one probe. A second has it expanded just where it stands. */
static void expand_operators(Reader *reader, const GPtrArray *flags, GHashTable *known, GPtrArray *pragmas)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_copy((GPtrArray *)flags, NULL, NULL);
    for (unsigned i = 0; i < pragmas->len; i++) {
        Pragma *pragma = pragmas->pdata[i];
        pragma->is_asked = !pragma->macro && pragma->directive && !pragma->directive->is_unread &&
                           mentions_macro(reader, pragma->directive->text);
        if (pragma->is_asked)
            define_choice(reader, arguments, pragma->number,
                          arena_printf(reader->arena,
                                       "__pragma(GCC error \"" MARK "%u:\" LOOPJURY_SPELL(%s))",
                                       pragma->number, spelling_code(reader, pragma->directive)));
    }
    if (arguments->len == flags->len)
        return;
    define_macros(reader, reader->lines, true, arguments);
    clang_disposeTranslationUnit(probe(reader, arguments, known, pragmas));
}

GPtrArray *probe_pragmas(Reader *reader, const GPtrArray *flags, CXInclusionVisitor visit, void *data)
{
    GPtrArray *pragmas = arena_list(reader->arena);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) arguments = g_ptr_array_copy((GPtrArray *)flags, NULL, NULL);
    add_arguments(arguments, common);
    add_arguments(arguments, counting);
    g_ptr_array_add(arguments, ASKING);
    define_lines(reader, reader->lines, arguments);
    CXTranslationUnit unit = probe(reader, arguments, known, pragmas);
    reader->has_failed |= !unit;
    if (unit && visit) {
        clang_getInclusions(unit, visit, data);
        list_inputs(reader, unit);
    }
    clang_disposeTranslationUnit(unit);
    expand_operators(reader, flags, known, pragmas);
    return pragmas;
}

GPtrArray *list_pragmas(Reader *reader)
{
    GPtrArray *pragmas = arena_list(reader->arena);
    bool is_plain =
        !reader->has_operators && !has_argument(reader, "_Pragma") && !has_argument(reader, "omp ");
    for (unsigned i = 0; i < reader->lines->len && is_plain; i++) {
        const Pragma *line = reader->lines->pdata[i];
        is_plain = !line->is_counted && (line->is_skipped || !mentions_macro(reader, line->directive->text));
        if (!line->is_skipped)
            g_ptr_array_add(pragmas, copy_line(reader, line));
    }
    return is_plain ? pragmas : probe_pragmas(reader, reader->arguments, NULL, NULL);
}

static enum CXChildVisitResult note_clause_macro(CXCursor cursor, CXCursor parent, CXClientData data)
{
    static const char *const plain[] = {"parallel", "for", "min", "max", NULL};
    static const char *const called[] = {"private", "firstprivate", "lastprivate",
                                         "linear",  "reduction",    NULL};
    Program *program = data;
    (void)parent;
    if (cursor.kind != CXCursor_MacroDefinition)
        return CXChildVisit_Continue;
    CXString spelling = clang_getCursorSpelling(cursor);
    const char *name = clang_getCString(spelling);
    if (g_ascii_islower(name[0]) &&
        (g_strv_contains(called, name) ||
         (g_strv_contains(plain, name) && !clang_Cursor_isMacroFunctionLike(cursor))))
        g_ptr_array_add(program->clause_macros, (void *)arena_printf(program->arena, "%s", name));
    clang_disposeString(spelling);
    return CXChildVisit_Continue;
}

/* Macros are expanded in a directive (OpenMP 5.0, 2.1), so a word that is one cannot be written there. */
void read_clause_macros(Reader *reader)
{
    reader->program->clause_macros = arena_list(reader->arena);
    clang_visitChildren(clang_getTranslationUnitCursor(reader->unit), note_clause_macro, reader->program);
}
