/* Questions to the preprocessor. It answers through messages that a changed copy of the source raises. */
#include "frontend/ast/pattern.h"
#include "frontend/clang/reader.h"
#include "frontend/openmp/clause_table.h"

#include <string.h>

#define MARK "loopjury:"

/* Each use of `_Pragma` gets a number, which is the same in every parse. */
static const char *const numbering[] = {
    "-Wno-builtin-macro-redefined",
    "-D_Pragma(text)=LOOPJURY_NUMBERED(__COUNTER__,text)",
    "-DLOOPJURY_NUMBERED(number,text)=LOOPJURY_PRAGMA(number,text)",
};

typedef void Listener(Reader *reader, unsigned number, const char *text, Place place);

static void add_arguments(GPtrArray *arguments, const char *const *more, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(arguments, (void *)more[i]);
}

/* The place in the probe's translation unit, as one in the reader's. */
static Place place_of(Reader *reader, CXDiagnostic diagnostic)
{
    CXFile file = NULL;
    Place place = {0};
    clang_getFileLocation(clang_getDiagnosticLocation(diagnostic), &file, &place.line, &place.column,
                          &place.offset);
    if (file)
        place.file =
            source_file(reader, clang_getFile(reader->unit, reader_string(reader, clang_getFileName(file))));
    return place.file ? place : (Place){0};
}

/* A message is the mark, a number, a colon and a text. */
static void probe(Reader *reader, const GPtrArray *arguments, GArray *copies, Listener *listen)
{
    g_array_prepend_val(copies, reader->overlay); /* a later copy of the same file replaces it */
    CXTranslationUnit unit = clang_parseTranslationUnit(
        reader->index, reader->path, (const char *const *)arguments->pdata, (int)arguments->len,
        (struct CXUnsavedFile *)(void *)copies->data, copies->len,
        CXTranslationUnit_KeepGoing | CXTranslationUnit_SkipFunctionBodies);
    for (unsigned i = 0; unit && i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        const char *message = reader_string(reader, clang_getDiagnosticSpelling(diagnostic));
        char *text = NULL;
        guint64 number =
            g_str_has_prefix(message, MARK) ? g_ascii_strtoull(message + strlen(MARK), &text, 10) : 0;
        if (text && *text == ':' && number <= G_MAXINT32)
            listen(reader, (unsigned)number, g_strstrip(text + 1), place_of(reader, diagnostic));
        clang_disposeDiagnostic(diagnostic);
    }
    clang_disposeTranslationUnit(unit);
}

/* What a `_Pragma` becomes in the final parse. A directive is a `switch` around its statement, so that the
 * tree shows where in a macro it stands. Of other pragmas, only those that change the code's meaning stay. */
static const char *replacement(Reader *reader, unsigned number, const char *text, Directive *directive)
{
    if (!directive) {
        bool matters = g_str_has_prefix(text, "pack") || matches_pattern("p*_macro*", text);
        if (matters)
            g_ptr_array_add(reader->arguments, "-fms-extensions");
        return matters ? arena_printf(reader->arena, "__pragma(%s)", text) : "";
    }
    read_name(reader->arena, directive);
    if (directive->is_declarative) {
        g_ptr_array_add(directive->place.file->pragmas, directive);
        return "";
    }
    return arena_printf(reader->arena, "switch(*\"" MARK "%u\")%s", number,
                        directive->stands_alone ? ";" : "");
}

static void hear_operator(Reader *reader, unsigned number, const char *text, Place place)
{
    if (number < reader->marked->len && reader->marked->pdata[number])
        return;
    Directive *directive = place.file ? directive_new(reader->arena, text, place) : NULL;
    g_ptr_array_set_size(reader->marked, (int)MAX(reader->marked->len, number + 1));
    reader->marked->pdata[number] = directive;
    if (directive)
        g_ptr_array_add(reader->spelled, directive);
    const char *code = replacement(reader, number, text, directive);
    if (code[0])
        g_ptr_array_add(reader->arguments,
                        (void *)arena_printf(reader->arena, "-DLOOPJURY_PRAGMA_%u=,%s", number, code));
}

static bool uses_operator(const Reader *reader)
{
    bool found = false;
    for (unsigned i = 0; i < reader->program->files->len; i++)
        found |= strstr(((const SourceFile *)reader->program->files->pdata[i])->text, "_Pragma") != NULL;
    for (unsigned i = 0; i < reader->arguments->len; i++)
        found |= strstr(reader->arguments->pdata[i], "_Pragma") != NULL;
    return found;
}

bool probe_operators(Reader *reader)
{
    static const char *const asking[] = {
        "-fms-extensions",
        "-DLOOPJURY_PRAGMA(number,text)=__pragma(message(\"" MARK "\" #number \":\" text))",
    };
    /* A number that has a macro of its own yields what follows the comma in it, and any other nothing. */
    static const char *const marking[] = {
        "-DLOOPJURY_PRAGMA(number,text)=LOOPJURY_CHOICE(LOOPJURY_PRAGMA_##number)",
        "-DLOOPJURY_CHOICE(...)=LOOPJURY_SECOND(__VA_ARGS__,,)",
        "-DLOOPJURY_SECOND(first,second,...)=second",
    };
    if (!uses_operator(reader))
        return false;
    unsigned plain = reader->arguments->len;
    add_arguments(reader->arguments, numbering, G_N_ELEMENTS(numbering));
    g_autoptr(GPtrArray) arguments = g_ptr_array_copy(reader->arguments, NULL, NULL);
    add_arguments(arguments, asking, G_N_ELEMENTS(asking));
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
    probe(reader, arguments, copies, hear_operator);
    add_arguments(reader->arguments, marking, G_N_ELEMENTS(marking));
    if (reader->spelled->len == 0)
        g_ptr_array_set_size(reader->arguments, (int)plain);
    return reader->spelled->len > 0;
}

Directive *marked_directive(const Reader *reader, const Node *statement)
{
    const Node *value = statement->kind == NODE_SWITCH ? node_bare(statement->children[0]) : NULL;
    const Node *text = value && value->op == OP_DEREFERENCE ? node_bare(value->children[0]) : NULL;
    if (!text || !text->string || !g_str_has_prefix(text->string, "\"" MARK))
        return NULL;
    guint64 number = g_ascii_strtoull(text->string + strlen("\"" MARK), NULL, 10);
    return number < reader->marked->len ? reader->marked->pdata[number] : NULL;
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

static bool mentions_macro(const char *text, GHashTable *macros)
{
    bool found = false;
    for (; *text && !found; text += MAX(word_length(text), 1)) {
        g_autofree char *word = g_strndup(text, word_length(text));
        found = g_hash_table_contains(macros, word);
    }
    return found;
}

/* A copy of the file that has the preprocessor spell each directive with macros, just where it stands. NULL
 * if there is none. */
static const char *asking_copy(Reader *reader, const SourceFile *file, GHashTable *macros)
{
    g_autoptr(GString) copy = NULL;
    for (unsigned i = reader->spelled->len; i-- > 0;) {
        const Directive *directive = reader->spelled->pdata[i];
        if (directive->place.file != file || !mentions_macro(directive->text, macros))
            continue;
        g_autofree char *question =
            g_strdup_printf("\n#pragma message(\"" MARK "%u:omp \" LOOPJURY_SPELL(%s))\n", i,
                            directive->text + strlen("omp"));
        copy = copy ? copy : g_string_new(file->text);
        g_string_insert(copy, MIN(directive->place.offset, (unsigned)copy->len), question);
    }
    return copy ? arena_copy(reader->arena, copy->str, copy->len + 1) : NULL;
}

static void hear_expansion(Reader *reader, unsigned number, const char *text, Place place)
{
    (void)place;
    if (number < reader->spelled->len)
        ((Directive *)reader->spelled->pdata[number])->expanded = text;
}

/* Macros in a directive are expanded (2.1), which libclang does only where it hides the statement. */
void probe_macros(Reader *reader)
{
    static const char *const spelling[] = {"-DLOOPJURY_SPELL(...)=LOOPJURY_QUOTE(__VA_ARGS__)",
                                           "-DLOOPJURY_QUOTE(...)=#__VA_ARGS__"};
    if (reader->spelled->len == 0)
        return;
    g_autoptr(GHashTable) macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
    clang_visitChildren(clang_getTranslationUnitCursor(reader->unit), add_macro, macros);
    for (unsigned i = 0; i < reader->program->files->len; i++) {
        const SourceFile *file = reader->program->files->pdata[i];
        const char *text = asking_copy(reader, file, macros);
        if (text)
            g_array_append_vals(copies, &(struct CXUnsavedFile){file->path, text, strlen(text)}, 1);
    }
    g_autoptr(GPtrArray) arguments = g_ptr_array_copy(reader->arguments, NULL, NULL);
    add_arguments(arguments, spelling, G_N_ELEMENTS(spelling));
    if (copies->len > 0)
        probe(reader, arguments, copies, hear_expansion);
}
