/* OpenMP directives: those that `_Pragma` makes, and what each one applies to. */
#include "frontend/reader.h"

#include <string.h>

#define PRAGMA_MARK "loopjury-pragma:"

void add_directive(Reader *reader, const char *text, Place place)
{
    if (!g_str_has_prefix(text, "omp "))
        return;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    Directive *directive = ARENA_NEW(reader->arena, Directive, 1);
    directive->text = arena_printf(reader->arena, "%s", valid);
    directive->place = place;
    g_ptr_array_add(reader->program->directives, directive);
}

typedef struct {
    Reader *reader;
    bool has_operator;
} Search;

/* Headers may declare variables threadprivate, so their `#pragma` lines count too. */
static void read_header(Reader *reader, const char *text, size_t size)
{
    static const char pattern[] = "^[ \\t]*#[ \\t]*pragma\\s+omp\\s+threadprivate[\\s\\\\]*(\\([^)]*\\))";
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match_full(regex, text, (gssize)size, 0, 0, &match, NULL); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *list = g_match_info_fetch(match, 1);
        add_directive(reader, arena_printf(reader->arena, "omp threadprivate%s", list), (Place){0});
    }
}

static void search_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    (void)stack;
    Search *search = data;
    CXTranslationUnit unit = search->reader->unit;
    if (clang_Location_isInSystemHeader(clang_getLocationForOffset(unit, file, 0)))
        return;
    size_t size = 0;
    const char *text = clang_getFileContents(unit, file, &size);
    search->has_operator |= text && g_strstr_len(text, (gssize)size, "_Pragma");
    if (depth > 0 && text && g_strstr_len(text, (gssize)size, "threadprivate"))
        read_header(search->reader, text, size);
}

static void read_message(Reader *reader, CXTranslationUnit unit, CXDiagnostic diagnostic)
{
    const char *message = reader_string(reader, clang_getDiagnosticSpelling(diagnostic));
    if (!g_str_has_prefix(message, PRAGMA_MARK))
        return;
    CXFile file = NULL;
    Place place = {0};
    clang_getFileLocation(clang_getDiagnosticLocation(diagnostic), &file, &place.line, &place.column,
                          &place.offset);
    g_autofree char *text = g_strstrip(g_strdup(message + strlen(PRAGMA_MARK)));
    add_directive(reader, text,
                  file && clang_File_isEqual(file, clang_getFile(unit, reader->path)) ? place : (Place){0});
}

/* A second, shallow parse redefines `_Pragma` to raise a message, which gives its text after macro expansion
 * and the place where the macro was used. */
void read_pragma_operators(Reader *reader)
{
    Search search = {reader, false};
    clang_getInclusions(reader->unit, search_file, &search);
    for (unsigned i = 0; i < reader->arguments->len; i++)
        search.has_operator |= strstr(reader->arguments->pdata[i], "_Pragma") != NULL;
    if (!search.has_operator)
        return;
    g_autoptr(GPtrArray) arguments = g_ptr_array_copy(reader->arguments, NULL, NULL);
    g_ptr_array_add(arguments, "-fms-extensions");
    g_ptr_array_add(arguments, "-D_Pragma(text)=__pragma(message(\"" PRAGMA_MARK "\" text))");
    CXTranslationUnit unit = clang_parseTranslationUnit(
        reader->index, reader->path, (const char *const *)arguments->pdata, (int)arguments->len, NULL, 0,
        CXTranslationUnit_KeepGoing | CXTranslationUnit_SkipFunctionBodies);
    for (unsigned i = 0; unit && i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        read_message(reader, unit, diagnostic);
        clang_disposeDiagnostic(diagnostic);
    }
    clang_disposeTranslationUnit(unit);
}

static void mark_threadprivate(const Program *program, const Directive *directive)
{
    g_auto(GStrv) names = g_strsplit_set(directive->text + strlen("omp threadprivate"), "(), \t\r\n\\", -1);
    for (unsigned i = 0; i < program->variables->len; i++) {
        Variable *variable = program->variables->pdata[i];
        if (!variable_is_local(variable) && g_strv_contains((const char *const *)names, variable->name))
            variable->is_thread_local = true;
    }
}

static bool is_loop_directive(const Directive *directive)
{
    static const char *const words[] = {"for", "simd", "taskloop", "loop", "distribute"};
    if (directive_names(directive, "declare") || g_str_has_prefix(directive->text, "omp ordered") ||
        g_str_has_prefix(directive->text, "omp cancel"))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (directive_names(directive, words[i]))
            return true;
    return false;
}

/* Whether no statement stands between the directive and the loop. */
static bool directly_precedes(const Directive *directive, const Loop *loop)
{
    const Node *parent = loop->node ? loop->node->parent : NULL;
    for (unsigned i = 0; parent && i < parent->count && parent->children[i] != loop->node; i++)
        if (parent->children[i] && parent->children[i]->place.offset > directive->place.offset)
            return false;
    return !parent || parent->place.offset <= directive->place.offset || parent->from_macro;
}

static int compare_directives(const void *left, const void *right)
{
    unsigned a = (*(Directive *const *)left)->place.offset, b = (*(Directive *const *)right)->place.offset;
    return (a > b) - (a < b);
}

void apply_directives(Reader *reader)
{
    const Program *program = reader->program;
    g_ptr_array_sort(program->directives, compare_directives);
    unsigned next = 0;
    for (unsigned i = 0; i < program->directives->len; i++) {
        Directive *directive = program->directives->pdata[i];
        if (g_str_has_prefix(directive->text, "omp threadprivate"))
            mark_threadprivate(program, directive);
        if (directive->place.line == 0 || !is_loop_directive(directive))
            continue;
        while (next < program->loops->len &&
               ((Loop *)program->loops->pdata[next])->place.offset < directive->place.offset)
            next++;
        if (next < program->loops->len && directly_precedes(directive, program->loops->pdata[next])) {
            directive->loop = program->loops->pdata[next++];
            directive->loop->directive = directive;
        }
    }
}
