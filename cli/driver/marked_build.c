#include "cli/driver/marked_build.h"

#include "fusion/mark/mark.h"

#include <string.h>

/* Without optimisation each access of the source is one of the program's, and each call has its own frame. */
#define PLAINLY "-O0", "-w"

bool run_quietly(const GPtrArray *command, const char *const *more, char **output, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    g_ptr_array_extend(words, (GPtrArray *)command, NULL, NULL);
    for (; *more; more++)
        g_ptr_array_add(words, (void *)*more);
    g_autofree char *unused = NULL, *messages = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)words->pdata, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                      output ? output : &unused, &messages, &status, error))
        return false;
    if (g_spawn_check_wait_status(status, NULL))
        return true;
    const char *first =
        strstr(messages, "error: ") ? strstr(messages, "error: ") + strlen("error: ") : messages;
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s failed on the marked code: %.*s",
                (const char *)words->pdata[0], (int)strcspn(first, "\n"), first);
    return false;
}

/* Clang leaves out a read that a write to the same place follows, unless it is told not to. */
static bool compile_marked(const MarkedBuild *build, const Preprocessed *unit, const char *path,
                           char **assembly, GError **error)
{
    const char *flags[] = {PLAINLY,
                           "-undef",
                           "-g1",
                           "-fsanitize=thread",
                           "-S",
                           "-o",
                           "-",
                           path,
                           unit->is_clangs ? "-fno-sanitize-thread-func-entry-exit"
                                           : "--param=tsan-instrument-func-entry-exit=0",
                           unit->is_clangs ? "-Wno-everything" : NULL,
                           "-mllvm",
                           "-tsan-instrument-read-before-write",
                           NULL};
    return run_quietly(build->command->compiling, flags, assembly, error);
}

bool build_marked(const MarkedBuild *build, const char *source, const char *object, GError **error)
{
    const CompilerCommand *command = build->command;
    g_autofree char *text = NULL, *assembly = NULL, *marked_path = g_strconcat(object, ".c", NULL),
                    *assembly_path = g_strconcat(object, ".s", NULL);
    g_auto(Preprocessed) unit = {0};
    if (!run_quietly(command->preprocessing, (const char *[]){PLAINLY, "-E", "-x", "c", source, NULL}, &text,
                     error) ||
        !preprocessed_read(&unit, source, text, command->standard, error))
        return false;
    g_auto(MarkedText) marked = mark_unit(&unit, build->runtime, command->has_openmp);
    if (!g_file_set_contents_full(marked_path, marked.text->str, (gssize)marked.text->len,
                                  G_FILE_SET_CONTENTS_NONE, 0600, error) ||
        !compile_marked(build, &unit, marked_path, &assembly, error))
        return false;
    g_autofree char *with_rows = with_site_rows(assembly, &marked, error);
    return with_rows &&
           g_file_set_contents_full(assembly_path, with_rows, -1, G_FILE_SET_CONTENTS_NONE, 0600, error) &&
           run_quietly(
               command->compiling,
               (const char *[]){"-w", "-r", "-nostdlib", assembly_path, build->stub, "-o", object, NULL},
               NULL, error);
}
