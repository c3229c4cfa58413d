/* The text of a directive, its place, and the check that the program with it is safe. */
#include "fusion/annotate/annotate.h"
#include "fusion/report/wording.h"

#include <string.h>

/* A call in a condition would be one of isl's helper functions, which do not exist in C. */
static bool is_expression(const Assumption *assumption)
{
    return assumption->kind == ASSUME_CONDITION &&
           !g_regex_match_simple("\\w\\(", assumption->subject, G_REGEX_RAW, 0);
}

static char *directive_of(const Verdict *verdict, const char *guard)
{
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (unsigned i = 0; i < verdict->assumptions->len; i++)
        if (is_expression(verdict->assumptions->pdata[i]))
            g_ptr_array_add(tests, (void *)((const Assumption *)verdict->assumptions->pdata[i])->subject);
    if (guard)
        g_ptr_array_add(tests, (void *)guard);
    GString *text = g_string_new(verdict->pragma + strlen("#pragma "));
    for (unsigned i = 0; i < tests->len; i++)
        g_string_append_printf(text, tests->len > 1 ? "%s(%s)" : "%s%s", i == 0 ? " if(" : " && ",
                               (const char *)tests->pdata[i]);
    return g_string_free(g_string_append(text, tests->len > 0 ? ")" : ""), FALSE);
}

static char *comment_of(const Verdict *verdict)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < verdict->assumptions->len; i++) {
        g_autofree char *assumption = assumption_text(verdict->assumptions->pdata[i]);
        g_string_append_printf(text, "%s%s", i > 0 ? "; and if " : "", assumption);
    }
    g_string_replace(text, "*/", "* /", 0);
    g_string_replace(text, "/*", "/ *", 0);
    return text->len > 0 ? g_strdup_printf("/* Parallel only if %s. */", text->str) : NULL;
}

/* That of the loop's own line, or else of the one before. */
static const char *line_break_at(Place place)
{
    const char *text = place.file->text, *end = strpbrk(text + place.offset, "\r\n");
    for (const char *at = text + place.offset; !end && at > text; at--)
        end = strchr("\r\n", at[-1]) ? at - 1 : NULL;
    if (!end)
        return "\n";
    return *end == '\r' ? (end[1] == '\n' ? "\r\n" : "\r") : end > text && end[-1] == '\r' ? "\r\n" : "\n";
}

/* A `for` that shares its line, or continues one, gets a _Pragma. */
static Insertion *insertion_new(Arena *arena, const Loop *loop, const Verdict *verdict, const char *guard)
{
    const char *text = loop->place.file->text, *keyword = text + loop->place.offset, *line = keyword;
    while (line > text && strchr(" \t", line[-1]))
        line--;
    const char *before = line > text && strchr("\r\n", line[-1]) ? line - 1 : NULL;
    if (before && before > text && before[0] == '\n' && before[-1] == '\r')
        before--;
    while (before && before > text && strchr(" \t", before[-1]))
        before--;
    bool has_own_line = before && (before == text || before[-1] != '\\');
    g_autofree char *directive = directive_of(verdict, guard), *comment = comment_of(verdict),
                    *indent = g_strndup(line, (size_t)(keyword - line));
    g_autoptr(GString) added = g_string_new(NULL);
    if (comment)
        g_string_printf(added, "%s%s%s", has_own_line ? indent : "", comment,
                        has_own_line ? line_break_at(loop->place) : " ");
    if (has_own_line)
        g_string_append_printf(added, "%s#pragma %s%s", indent, directive, line_break_at(loop->place));
    else
        g_string_append_printf(added, "_Pragma(\"%s\") ", directive);
    Insertion insertion = {(unsigned)((has_own_line ? line : keyword) - text), loop->index,
                           arena_printf(arena, "%s", added->str), function_label(arena, loop->function),
                           named_functions(arena, loop->node)};
    return arena_copy(arena, &insertion, sizeof insertion);
}

static void insert_all(Fix *fix, const GPtrArray *insertions, size_t size)
{
    GString *text = g_string_new(NULL);
    size_t done = 0;
    unsigned line = 0; /* as a patch counts them, to which a lone CR ends none */
    fix->added = g_array_new(FALSE, FALSE, sizeof(unsigned));
    fix->changes = insertions->len;
    for (unsigned i = 0; i < insertions->len; i++) {
        const Insertion *insertion = insertions->pdata[i];
        g_string_append(g_string_append_len(text, fix->before + done, (gssize)(insertion->offset - done)),
                        insertion->text);
        for (; done < insertion->offset; done++)
            line += fix->before[done] == '\n';
        for (const char *at = strchr(insertion->text, '\n'); at; at = strchr(at + 1, '\n'))
            g_array_append_vals(fix->added, &line, 1);
    }
    fix->after = g_string_free(g_string_append_len(text, fix->before + done, (gssize)(size - done)), FALSE);
}

/* Takes back each directive that `loopjury check` would not rate as well as the prover rated its loop. */
static void confirm(const AnnotateOptions *options, const Source *source, const Program *program,
                    const LinkPlan *plan, const Verdict *verdicts, Choice *choices, GPtrArray *insertions)
{
    const SourceFile *file = program->files->pdata[0];
    g_auto(Fix) fix = {.before = g_memdup2(file->text, file->size + 1)};
    insert_all(&fix, insertions, file->size);
    g_autoptr(Program) variant = parse_variant(options->scanner, source, fix.after, plan);
    const DirectiveResult *results = variant && variant->loops->len == program->loops->len
                                         ? check_directives(variant, options->scanner->whole_program)
                                         : NULL;
    for (unsigned i = insertions->len; i-- > 0;) {
        unsigned index = ((const Insertion *)insertions->pdata[i])->loop;
        const Directive *directive = results ? ((const Loop *)variant->loops->pdata[index])->directive : NULL;
        DirectiveStatus worst =
            verdicts[index].kind == VERDICT_PARALLEL ? DIRECTIVE_SAFE : DIRECTIVE_CONDITIONAL;
        if (directive && results[directive->index].is_judged && results[directive->index].status <= worst)
            continue;
        choices[index].decision = DECISION_UNCONFIRMED;
        g_ptr_array_remove_index(insertions, i);
    }
}

AnnotatedFile *annotate_source(Arena *arena, const AnnotateOptions *options, const Source *source)
{
    const loopjury_scanner *scanner = options->scanner;
    AnnotatedFile *annotated = ARENA_NEW(arena, AnnotatedFile, 1);
    *annotated = (AnnotatedFile){.insertions = arena_list(arena), .decisions = arena_list(arena)};
    g_autoptr(Program) program =
        parse_source(arena, source, (const char *const *)scanner->flags, &annotated->file);
    if (!program || program->errors->len > 0)
        return annotated;
    g_autoptr(LinkPlan) plan = options->archive ? link_plan_new(options->archive, source) : NULL;
    unsigned own_loops = program->loops->len;
    program_link(program, plan);
    apply_settings(program, &scanner->config);
    const Verdict *verdicts = prove_loops(program, scanner->whole_program, false);
    Choice *choices = choose_loops(options, program, verdicts);
    for (unsigned i = 0; i < own_loops; i++)
        if (choices[i].decision == DECISION_CHOSEN)
            g_ptr_array_add(annotated->insertions,
                            insertion_new(arena, program->loops->pdata[i], &verdicts[i], choices[i].guard));
    if (annotated->insertions->len > 0)
        confirm(options, source, program, plan, verdicts, choices, annotated->insertions);
    for (unsigned i = 0; i < own_loops; i++)
        g_ptr_array_add(annotated->decisions,
                        arena_copy(arena, &(unsigned){choices[i].decision}, sizeof(unsigned)));
    const SourceFile *file = program->files->pdata[0];
    g_autofree char *checksum =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, file->text, (gssize)file->size);
    annotated->sha256 = arena_printf(arena, "%s", checksum);
    return annotated;
}

static gboolean is_same_insertion(const void *left, const void *right)
{
    const Insertion *a = left, *b = right;
    return a->offset == b->offset && g_str_equal(a->text, b->text);
}

void keep_common_insertions(AnnotatedFile *annotated, const AnnotatedFile *other)
{
    GPtrArray *insertions = annotated->insertions;
    for (unsigned i = insertions->len; i-- > 0;)
        if (!g_ptr_array_find_with_equal_func(other->insertions, insertions->pdata[i], is_same_insertion,
                                              NULL))
            g_ptr_array_remove_index(insertions, i);
}

void leave_called_functions(GPtrArray *files, Survey *survey)
{
    for (unsigned i = 0; i < files->len; i++) {
        const GPtrArray *insertions = ((const AnnotatedFile *)files->pdata[i])->insertions;
        for (unsigned j = 0; j < insertions->len; j++) {
            const GPtrArray *callees = ((const Insertion *)insertions->pdata[j])->callees;
            for (unsigned k = 0; k < callees->len; k++)
                survey_add_threads(survey, callees->pdata[k]);
        }
    }
    for (unsigned i = 0; i < files->len; i++) {
        const AnnotatedFile *annotated = files->pdata[i];
        for (unsigned j = annotated->insertions->len; j-- > 0;) {
            const Insertion *insertion = annotated->insertions->pdata[j];
            if (!survey_has_threads(survey, insertion->function))
                continue;
            *(unsigned *)annotated->decisions->pdata[insertion->loop] = DECISION_CALLED_IN_PARALLEL;
            g_ptr_array_remove_index(annotated->insertions, j);
        }
    }
}

bool annotation_prepare(Fix *fix, const AnnotatedFile *annotated, GError **error)
{
    if (annotated->insertions->len == 0)
        return true;
    if (!fix_read(fix, file_on_disk(&annotated->file), annotated->sha256, error))
        return false;
    insert_all(fix, annotated->insertions, strlen(fix->before));
    return true;
}
