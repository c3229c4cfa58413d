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

static char *directive_of(const Verdict *verdict)
{
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (unsigned i = 0; i < verdict->assumptions->len; i++)
        if (is_expression(verdict->assumptions->pdata[i]))
            g_ptr_array_add(tests, (void *)((const Assumption *)verdict->assumptions->pdata[i])->subject);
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
    const char *text = place.file->text,
               *end = memchr(text + place.offset, '\n', place.file->size - place.offset);
    end = end ? end : memrchr(text, '\n', place.offset);
    return end && end > text && end[-1] == '\r' ? "\r\n" : "\n";
}

/* A `for` that shares its line, or continues one, gets a _Pragma. */
static void add_insertion(cJSON *insertions, const Loop *loop, const Verdict *verdict)
{
    const char *text = loop->place.file->text, *keyword = text + loop->place.offset, *line = keyword;
    while (line > text && strchr(" \t", line[-1]))
        line--;
    const char *before = line > text && line[-1] == '\n' ? line - 1 : NULL;
    while (before && before > text && strchr(" \t\r", before[-1]))
        before--;
    bool has_own_line = before && (before == text || before[-1] != '\\');
    g_autofree char *directive = directive_of(verdict), *comment = comment_of(verdict),
                    *indent = g_strndup(line, (size_t)(keyword - line));
    g_autoptr(GString) added = g_string_new(NULL);
    if (comment)
        g_string_printf(added, "%s%s%s", has_own_line ? indent : "", comment,
                        has_own_line ? line_break_at(loop->place) : " ");
    if (has_own_line)
        g_string_append_printf(added, "%s#pragma %s%s", indent, directive, line_break_at(loop->place));
    else
        g_string_append_printf(added, "_Pragma(\"%s\") ", directive);
    cJSON *item = json_append_object(insertions);
    cJSON_AddNumberToObject(item, "offset", (double)((has_own_line ? line : keyword) - text));
    cJSON_AddNumberToObject(item, "line", loop->place.line);
    cJSON_AddNumberToObject(item, "loop", loop->index);
    cJSON_AddStringToObject(item, "text", added->str);
}

static void insert_all(Fix *fix, const cJSON *insertions, size_t size)
{
    GString *text = g_string_new(NULL);
    size_t done = 0;
    fix->added = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (const cJSON *item = insertions->child; item; item = item->next, fix->changes++) {
        size_t offset = json_count(item, "offset");
        g_string_append(g_string_append_len(text, fix->before + done, (gssize)(offset - done)),
                        json_text(item, "text"));
        for (const char *at = strchr(json_text(item, "text"), '\n'); at; at = strchr(at + 1, '\n'))
            g_array_append_vals(fix->added, &(unsigned){json_count(item, "line") - 1}, 1);
        done = offset;
    }
    fix->after = g_string_free(g_string_append_len(text, fix->before + done, (gssize)(size - done)), FALSE);
}

/* Takes back each directive that `loopjury check` would not rate as well as the prover rated its loop. */
static void confirm(const Annotating *annotating, const Source *source, const Program *program,
                    const Verdict *verdicts, Fate *fates, cJSON *insertions)
{
    const SourceFile *file = program->files->pdata[0];
    g_auto(Fix) fix = {.before = g_memdup2(file->text, file->size + 1)};
    insert_all(&fix, insertions, file->size);
    g_autoptr(Program) variant = parse_variant(annotating->scanner, source, fix.after);
    const Judgement *judgements = variant && variant->loops->len == program->loops->len
                                      ? judge_directives(variant, annotating->scanner->whole_program)
                                      : NULL;
    for (cJSON *item = insertions->child, *next = NULL; item; item = next) {
        unsigned index = json_count(item, "loop");
        const Directive *directive =
            judgements ? ((const Loop *)variant->loops->pdata[index])->directive : NULL;
        DirectiveStatus worst =
            verdicts[index].kind == VERDICT_PARALLEL ? DIRECTIVE_SAFE : DIRECTIVE_CONDITIONAL;
        next = item->next;
        if (directive && judgements[directive->index].is_judged &&
            judgements[directive->index].status <= worst)
            continue;
        fates[index] = FATE_UNCONFIRMED;
        cJSON_Delete(cJSON_DetachItemViaPointer(insertions, item));
    }
}

cJSON *annotate_source(const Annotating *annotating, const Source *source)
{
    cJSON *entry = NULL;
    g_autoptr(Program) program = entry_parse(source, (const char *const *)annotating->scanner->flags, &entry);
    cJSON *insertions = cJSON_AddArrayToObject(entry, "insertions");
    if (!program || program->errors->len > 0)
        return entry;
    apply_settings(program, &annotating->scanner->config);
    const Verdict *verdicts = prove_loops(program, annotating->scanner->whole_program, false);
    Fate *fates = choose_loops(annotating, program, verdicts);
    for (unsigned i = 0; i < program->loops->len; i++)
        if (fates[i] == FATE_CHOSEN)
            add_insertion(insertions, program->loops->pdata[i], &verdicts[i]);
    if (insertions->child)
        confirm(annotating, source, program, verdicts, fates, insertions);
    int left[FATE_COUNT] = {0};
    for (unsigned i = 0; i < program->loops->len; i++)
        left[fates[i]]++;
    const SourceFile *file = program->files->pdata[0];
    g_autofree char *checksum =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, file->text, (gssize)file->size);
    cJSON_AddItemToObject(entry, "left", cJSON_CreateIntArray(left, FATE_COUNT));
    json_add_text(entry, "sha256", checksum);
    return entry;
}

void keep_common_insertions(cJSON *entry, const cJSON *other)
{
    cJSON *insertions = json_at(entry, "insertions");
    const cJSON *twin = json_first(other, "insertions");
    for (cJSON *item = insertions ? insertions->child : NULL, *next = NULL; item; item = next) {
        while (twin && json_count(twin, "offset") < json_count(item, "offset"))
            twin = twin->next;
        next = item->next;
        if (json_count(twin, "offset") != json_count(item, "offset") ||
            !json_is(twin, "text", json_text(item, "text")))
            cJSON_Delete(cJSON_DetachItemViaPointer(insertions, item));
    }
}

bool annotation_prepare(Fix *fix, const cJSON *entry, GError **error)
{
    if (!json_first(entry, "insertions"))
        return true;
    if (!fix_read(fix, json_text(entry, "path"), json_text(entry, "sha256"), error))
        return false;
    insert_all(fix, json_at(entry, "insertions"), strlen(fix->before));
    return true;
}
