#include "fusion/report/report.h"

#include "fusion/io/escape.h"
#include "fusion/io/paths.h"

#include <string.h>

FileReport file_report(Arena *arena, const char *path, FileStatus status)
{
    return (FileReport){.path = valid_text(arena, path),
                        .raw_path = g_utf8_validate(path, -1, NULL) ? NULL : arena_printf(arena, "%s", path),
                        .status = status,
                        .errors = arena_list(arena),
                        .loops = arena_list(arena),
                        .directives = arena_list(arena),
                        .findings = arena_list(arena),
                        .silenced = arena_list(arena),
                        .skipped_directives = arena_list(arena)};
}

FileReport file_report_failed(Arena *arena, const char *path, const char *message)
{
    FileReport file = file_report(arena, path, FILE_FAILED);
    file_add_error(arena, &file, &(CompileError){.path = path, .message = message});
    return file;
}

const char *file_on_disk(const FileReport *file)
{
    return file->raw_path ? file->raw_path : file->path;
}

void file_add_error(Arena *arena, FileReport *file, const CompileError *error)
{
    ErrorReport item = {valid_text(arena, error->path),
                        {.line = error->line, .column = error->line > 0 ? error->column : 0},
                        valid_text(arena, error->message)};
    g_ptr_array_add(file->errors, arena_copy(arena, &item, sizeof item));
}

void file_tell_error(const FileReport *file, GString *text)
{
    if (file->errors->len == 0)
        return;
    const ErrorReport *error = file->errors->pdata[0];
    append_plain(text, error->path);
    if (error->at.line > 0)
        g_string_append_printf(text, ":%u:%u", error->at.line, error->at.column);
    g_string_append(text, ": error: ");
    append_plain(text, error->message);
    if (!g_str_equal(file->path, error->path)) {
        g_string_append(text, " (while reading ");
        append_plain(text, file->path);
        g_string_append_c(text, ')');
    }
    if (file->errors->len > 1)
        g_string_append_printf(text, " (and %u more)", file->errors->len - 1);
    g_string_append_c(text, '\n');
}

void file_silence(FileReport *file, Silencer by,
                  bool (*test)(const FileReport *file, const Finding *finding, const void *data),
                  const void *data)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < file->findings->len; i++) {
        Finding *finding = file->findings->pdata[i];
        if (test(file, finding, data)) {
            finding->silenced_by = by;
            g_ptr_array_add(file->silenced, finding);
        } else {
            file->findings->pdata[kept++] = finding;
        }
    }
    g_ptr_array_set_size(file->findings, (int)kept);
}

const Snippet *earlier_access(const GPtrArray *accesses)
{
    return accesses->len > 0 ? &((const AccessReport *)accesses->pdata[0])->at : NULL;
}

/* A file, as a trail and as a message name it. */
typedef struct {
    const char *path, *words;
} Citation;

static bool is_cited(const Citation *citation, const Snippet *at, const char *message)
{
    for (unsigned i = 0; at->trail && i < at->trail->len; i++)
        if (g_str_equal(step_on_disk(at->trail->pdata[i]), citation->path))
            return true;
    return message && strstr(message, citation->words);
}

static bool accesses_cite(const Citation *citation, const GPtrArray *accesses)
{
    for (unsigned i = 0; i < accesses->len; i++)
        if (is_cited(citation, &((const AccessReport *)accesses->pdata[i])->at, NULL))
            return true;
    return false;
}

static bool blockers_cite(const Citation *citation, const GPtrArray *blockers)
{
    for (unsigned i = 0; blockers && i < blockers->len; i++) {
        const Blocker *blocker = blockers->pdata[i];
        if (is_cited(citation, &blocker->at, blocker->message))
            return true;
    }
    return false;
}

static bool findings_cite(const Citation *citation, const GPtrArray *findings)
{
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (is_cited(citation, &finding->at, finding->message) ||
            accesses_cite(citation, finding->accesses) || blockers_cite(citation, finding->blockers))
            return true;
    }
    return false;
}

static bool loop_cites(const Citation *citation, const LoopReport *loop)
{
    for (unsigned i = 0; loop->verdict && i < loop->verdict->reasons->len; i++) {
        const ReasonReport *reason = loop->verdict->reasons->pdata[i];
        if (is_cited(citation, &reason->at, reason->message) || accesses_cite(citation, reason->accesses))
            return true;
    }
    return loop->directive && blockers_cite(citation, loop->directive->blockers);
}

bool file_cites(const FileReport *file, const char *path)
{
    g_autofree char *shown = path_shown(path), *name = g_path_get_basename(path);
    g_autofree char *valid = g_utf8_make_valid(name, -1), *words = g_strconcat(" of ", valid, NULL);
    Citation citation = {shown, words};
    bool cites = findings_cite(&citation, file->findings) || findings_cite(&citation, file->silenced);
    for (unsigned i = 0; file->directives && i < file->directives->len && !cites; i++)
        cites = ((const DirectiveReport *)file->directives->pdata[i])->reach != NULL;
    for (unsigned i = 0; i < file->loops->len && !cites; i++)
        cites = loop_cites(&citation, file->loops->pdata[i]);
    for (unsigned i = 0; file->headers && i < file->headers->len && !cites; i++)
        cites = file_cites(file->headers->pdata[i], path);
    return cites;
}

Answer observed_answer(const ObservedReport *observed)
{
    return !observed                                 ? ANSWER_NONE
           : observed->verdict == OBSERVED_DEPENDENT ? ANSWER_SEQUENTIAL
           : observed->unseen->len > 0               ? ANSWER_NONE
                                                     : ANSWER_PARALLEL;
}

ModelAlone model_alone(Answer truth, Answer vote)
{
    static const ModelAlone kinds[ANSWER_COUNT][ANSWER_COUNT] = {
        [ANSWER_NONE] = {[ANSWER_SEQUENTIAL] = ALONE_UNVERIFIABLE, [ANSWER_PARALLEL] = ALONE_UNVERIFIABLE},
        [ANSWER_SEQUENTIAL] =
            {[ANSWER_SEQUENTIAL] = ALONE_TRUE_NEGATIVE, [ANSWER_PARALLEL] = ALONE_FALSE_POSITIVE},
        [ANSWER_PARALLEL] = {
            [ANSWER_SEQUENTIAL] = ALONE_FALSE_NEGATIVE, [ANSWER_PARALLEL] = ALONE_TRUE_POSITIVE}};
    return kinds[truth][vote];
}
