/* Marks bring directives into the tree. A mark is a `switch` around the directive's statement, whose value
 * holds the expressions of the clauses and the directive's number. A plain line needs none, as its place
 * tells which statement follows it. */
#include "frontend/ast/pattern.h"
#include "frontend/clang/reader.h"
#include "frontend/openmp/clause_table.h"
#include "frontend/openmp/operands.h"

#include <string.h>

/* What the first parse shows of the places where marks may go. */
typedef struct {
    Reader *reader;
    GArray *functions;                   /* Extent */
    GHashTable *fragments;               /* SourceFile: those that are included within a function */
    GHashTable *variables, *enumerators; /* names; empty until they are needed */
} Survey;

static enum CXChildVisitResult add_function(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Survey *survey = data;
    if (clang_isPreprocessing(cursor.kind) || (!kind_is_function(cursor.kind) && !survey->reader->dialect))
        return CXChildVisit_Continue;
    Extent extent = cursor_extent(survey->reader, cursor);
    bool has_body = cursor.kind == CXCursor_LambdaExpr ||
                    ((kind_is_function(cursor.kind) || cursor.kind == CXCursor_FunctionTemplate) &&
                     clang_isCursorDefinition(cursor));
    if (has_body && extent.place.file)
        g_array_append_val(survey->functions, extent);
    return extent.place.file && !has_body ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static bool is_in_function(const Survey *survey, Place place)
{
    for (unsigned i = 0; i < survey->functions->len; i++) {
        Extent extent = g_array_index(survey->functions, Extent, i);
        if (extent.place.file == place.file && extent.place.offset <= place.offset &&
            place.offset < extent.end)
            return true;
    }
    return g_hash_table_contains(survey->fragments, place.file);
}

static void add_fragment(CXFile handle, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    Survey *survey = data;
    const SourceFile *file = source_file(survey->reader, handle);
    if (file && depth > 0 && is_in_function(survey, reader_place(survey->reader, stack[0])))
        g_hash_table_add(survey->fragments, (void *)file);
}

static enum CXChildVisitResult add_name(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Survey *survey = data;
    if (parent.kind == CXCursor_TranslationUnit &&
        (!clang_isDeclaration(cursor.kind) ||
         !reader_place(survey->reader, clang_getCursorLocation(cursor)).file))
        return CXChildVisit_Continue;
    bool is_enumerator = cursor.kind == CXCursor_EnumConstantDecl;
    if (is_enumerator || cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_ParmDecl)
        g_hash_table_add(is_enumerator ? survey->enumerators : survey->variables,
                         (void *)reader_string(survey->reader, clang_getCursorSpelling(cursor)));
    return clang_isExpression(cursor.kind) ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

static bool is_variable(Survey *survey, const char *text)
{
    if (text[word_length(text)])
        return false;
    if (g_hash_table_size(survey->variables) == 0)
        clang_visitChildren(clang_getTranslationUnitCursor(survey->reader->unit), add_name, survey);
    return g_hash_table_contains(survey->variables, text) &&
           !g_hash_table_contains(survey->enumerators, text);
}

/* The operands that Clang has to read. A macro that names itself must not be expanded twice. */
static GPtrArray *texts_to_read(Survey *survey, const Directive *directive)
{
    GPtrArray *texts = operand_texts(survey->reader->program, directive);
    for (unsigned i = texts->len; i-- > 0;) {
        const char *text = texts->pdata[i];
        bool expands_again = text[word_length(text)] && !g_str_equal(directive->text, directive->expanded) &&
                             mentions_macro(survey->reader, text);
        if (!text[0] || !is_balanced(text) || expands_again || is_variable(survey, text))
            g_ptr_array_remove_index(texts, i);
    }
    return texts;
}

static const char *mark_code(const Reader *reader, const Pragma *pragma)
{
    g_autoptr(GString) code = g_string_new("switch(");
    for (unsigned i = 0; i < pragma->operands->len; i++)
        g_string_append_printf(code, "(void)(%s),", (const char *)pragma->operands->pdata[i]);
    return arena_printf(reader->arena, "%s*\"" MARK "%u\")%s", code->str, pragma->number,
                        pragma->directive->stands_alone ? ";" : "");
}

static bool needs_mark(Survey *survey, Pragma *pragma)
{
    Directive *directive = pragma->directive;
    if (directive->is_unread)
        return false;
    bool is_known = read_name(survey->reader->arena, directive) != NULL;
    if (directive->is_declarative ||
        ((pragma->macro || !is_known) && !is_in_function(survey, directive->place)))
        return false;
    pragma->operands = texts_to_read(survey, directive);
    return pragma->is_counted || pragma->operands->len > 0 || g_hash_table_size(survey->fragments) > 0;
}

/* Of the other uses of `_Pragma`, only those stay that change what the code means. */
static void keep_pragma(Reader *reader, const Pragma *pragma)
{
    static const char *const patterns[] = {"pack*", "p*_macro*", "weak *", "redefine_extname *", "once"};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        if (matches_pattern(patterns[i], pragma->text)) {
            g_ptr_array_add(reader->arguments, "-fms-extensions");
            define_choice(reader, reader->arguments, pragma->number,
                          arena_printf(reader->arena, "__pragma(%s)", pragma->text));
        }
    }
}

/* The lines that the final parse reads as macros. Those of a repeated file must all count as they did. */
static void choose_lines(Reader *reader, bool counts)
{
    for (unsigned i = 0; i < reader->lines->len; i++) {
        const Pragma *line = reader->lines->pdata[i];
        if (line->is_counted ? counts : g_hash_table_contains(reader->marked, GUINT_TO_POINTER(line->number)))
            g_ptr_array_add(reader->replaced, (void *)line);
    }
}

static bool has_edits(const Reader *reader)
{
    for (unsigned i = 0; i < reader->overlays->len; i++)
        if (((const Overlay *)reader->overlays->pdata[i])->text)
            return true;
    return false;
}

static void place_directive(Survey *survey, Pragma *pragma)
{
    Reader *reader = survey->reader;
    g_ptr_array_add(reader->spelled, pragma->directive);
    if (needs_mark(survey, pragma)) {
        g_hash_table_insert(reader->marked, GUINT_TO_POINTER(pragma->number), pragma);
        define_choice(reader, reader->arguments, pragma->number, mark_code(reader, pragma));
    } else {
        g_ptr_array_add(pragma->directive->place.file->pragmas, pragma->directive);
    }
}

/* What the preprocessor leaves out is counted, unless a finding tells of it. */
static void list_skipped(const Reader *reader)
{
    for (unsigned i = 0; i < reader->lines->len; i++) {
        Directive *line = ((const Pragma *)reader->lines->pdata[i])->directive;
        g_ptr_array_add(line->place.file->skipped, &line->place);
    }
    for (unsigned i = 0; i < reader->spelled->len; i++) {
        Place place = ((const Directive *)reader->spelled->pdata[i])->place;
        for (unsigned j = place.file->skipped->len; j-- > 0;)
            if (((const Place *)place.file->skipped->pdata[j])->line == place.line)
                g_ptr_array_remove_index(place.file->skipped, j);
    }
}

bool place_marks(Reader *reader, const GPtrArray *pragmas)
{
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(Extent));
    g_autoptr(GHashTable) variables = g_hash_table_new(g_str_hash, g_str_equal),
                          enumerators = g_hash_table_new(g_str_hash, g_str_equal);
    Survey survey = {reader, functions, arena_set(reader->arena), variables, enumerators};
    if (pragmas->len > 0) {
        clang_visitChildren(clang_getTranslationUnitCursor(reader->unit), add_function, &survey);
        clang_getInclusions(reader->unit, add_fragment, &survey);
    }
    bool counts = has_edits(reader);
    for (unsigned i = 0; i < pragmas->len; i++) {
        Pragma *pragma = pragmas->pdata[i];
        if (pragma->directive)
            place_directive(&survey, pragma);
        counts |= pragma->is_counted &&
                  g_hash_table_lookup(reader->marked, GUINT_TO_POINTER(pragma->number)) == pragma;
    }
    for (unsigned i = 0; counts && i < pragmas->len; i++)
        if (!((const Pragma *)pragmas->pdata[i])->directive)
            keep_pragma(reader, pragmas->pdata[i]);
    list_skipped(reader);
    choose_lines(reader, counts);
    define_macros(reader, reader->replaced, counts, reader->arguments);
    return counts || g_hash_table_size(reader->marked) > 0;
}

const Pragma *marked_pragma(const Reader *reader, const Node *statement)
{
    const Node *value = statement->kind == NODE_SWITCH ? node_bare(statement->children[0]) : NULL;
    value = value && value->op == OP_COMMA ? node_bare(value->children[1]) : value;
    const Node *text = value && value->op == OP_DEREFERENCE ? node_bare(value->children[0]) : NULL;
    if (!text || !text->string || !g_str_has_prefix(text->string, "\"" MARK))
        return NULL;
    guint64 number = g_ascii_strtoull(text->string + strlen("\"" MARK), NULL, 10);
    return g_hash_table_lookup(reader->marked, GUINT_TO_POINTER(number));
}

static void add_casts(Node *node, GPtrArray *casts)
{
    if (node->kind == NODE_CAST && !node->is_implicit)
        g_ptr_array_add(casts, node);
    else if (node->op == OP_COMMA || node->kind == NODE_CAST)
        for (unsigned i = 0; i < node->count; i++)
            add_casts(node->children[i], casts);
}

GPtrArray *mark_operands(const Node *mark)
{
    GPtrArray *operands = g_ptr_array_new();
    add_casts(mark->children[0], operands);
    for (unsigned i = 0; i < operands->len; i++)
        operands->pdata[i] = (void *)node_bare(((const Node *)operands->pdata[i])->children[0]);
    return operands;
}

static enum CXChildVisitResult add_cast_cursor(CXCursor cursor, CXCursor parent, CXClientData cursors)
{
    (void)parent;
    if (cursor.kind != CXCursor_CStyleCastExpr)
        return CXChildVisit_Recurse;
    g_autoptr(GArray) code = cursor_code(cursor);
    g_array_append_vals(cursors, code->data, MIN(code->len, 1));
    return CXChildVisit_Continue;
}

static bool is_computed(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_VARIABLE || node->kind == NODE_CALL || node->kind >= NODE_LIST;
}

void fold_operands(Reader *reader, CXCursor cursor, const Node *mark)
{
    g_autoptr(GPtrArray) operands = mark_operands(mark);
    g_autoptr(GArray) code = cursor_code(cursor), cursors = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    clang_visitChildren(g_array_index(code, CXCursor, 0), add_cast_cursor, cursors);
    for (unsigned i = 0; i < operands->len && operands->len == cursors->len; i++) {
        Node *node = operands->pdata[i];
        CXEvalResult result = type_is_integer(node->type) && !node_find(node, is_computed, NULL)
                                  ? clang_Cursor_Evaluate(g_array_index(cursors, CXCursor, i))
                                  : NULL;
        if (result && clang_EvalResult_getKind(result) == CXEval_Int) {
            Wide value = clang_EvalResult_isUnsignedInt(result)
                             ? (Wide)clang_EvalResult_getAsUnsigned(result)
                             : (Wide)clang_EvalResult_getAsLongLong(result);
            *node = (Node){.kind = NODE_INTEGER,
                           .type = node->type,
                           .value = value,
                           .text = arena_printf(reader->arena, "%lld", (long long)value)};
        }
        if (result)
            clang_EvalResult_dispose(result);
    }
}

/* Clang tells of those whose very names macros have put together. */
void list_unread_attributes(Reader *reader)
{
    g_autoptr(GRegex) warning = NULL;
    for (unsigned i = 0, count = clang_getNumDiagnostics(reader->unit); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(reader->unit, i);
        const char *message = reader_string(reader, clang_getDiagnosticSpelling(diagnostic));
        Place place = reader_place(reader, clang_getDiagnosticLocation(diagnostic));
        clang_disposeDiagnostic(diagnostic);
        warning = warning ? warning
                          : g_regex_new("^unknown attribute '(\\w+::)?_*(directive|sequence|decl)_*'",
                                        G_REGEX_RAW, 0, NULL);
        if (!place.file || !g_regex_match(warning, message, 0, NULL))
            continue;
        Directive *directive = directive_new(reader->arena, "omp ...", place);
        leave_unread(reader, directive, UNREAD_ATTRIBUTE);
        g_ptr_array_add(reader->spelled, directive);
        g_ptr_array_add(place.file->pragmas, directive);
    }
}
