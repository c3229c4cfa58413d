#include "fusion/report/report.h"

#include "fusion/io/escape.h"

FileReport file_report(Arena *arena, const char *path, FileStatus status)
{
    return (FileReport){.path = valid_text(arena, path),
                        .raw_path = g_utf8_validate(path, -1, NULL) ? NULL : arena_printf(arena, "%s", path),
                        .status = status,
                        .errors = arena_list(arena),
                        .loops = arena_list(arena),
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
