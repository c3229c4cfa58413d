#include "fusion/report/unread.h"

static const char *const of_one_file[OMISSION_CAUSES] = {
    [OMITTED_OTHER_LANGUAGE] = "this file is not read: it is in another language than C or C++",
    [OMITTED_EXCLUDED] = "this file is not read: `exclude` matches it",
    [OMITTED_NOT_BUILT] = "this file is not read: it has no compile command"};

static const char *const of_some_files[OMISSION_CAUSES] = {
    [OMITTED_OTHER_LANGUAGE] = "files in other languages than C and C++ are not read",
    [OMITTED_EXCLUDED] = "files that `exclude` matches are not read",
    [OMITTED_NOT_BUILT] = "files with no compile command are not read"};

static void add(GArray *parts, const char *path, unsigned line, const char *message)
{
    g_array_append_vals(parts, &(Unread){path, line, message}, 1);
}

GArray *unread_parts(const Report *report)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Unread));
    for (unsigned i = 0; i < report->files->len; i++) {
        const FileReport *file = report->files->pdata[i];
        for (unsigned j = 0; j < file->skipped_directives->len; j++)
            add(parts, file_on_disk(file), *(const unsigned *)file->skipped_directives->pdata[j],
                report->summary.has_cxx
                    ? "this directive is not read: #if leaves it out under these flags, no code instantiates "
                      "its template, or it lies in code that is not modelled"
                    : "this directive is not read: #if leaves it out under these flags");
    }
    const Omissions *omissions = &report->summary.omissions;
    for (unsigned i = 0; omissions->files && i < omissions->files->len; i++) {
        const OmittedFile *file = omissions->files->pdata[i];
        add(parts, file->path, 0, of_one_file[file->cause]);
    }
    for (OmissionCause cause = 0; !omissions->files && cause < OMISSION_CAUSES; cause++)
        if (omissions->counts[cause] > 0)
            add(parts, ".", 0, of_some_files[cause]);
    return parts;
}
