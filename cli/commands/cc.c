/* loopjury cc: the command runs as it is, which gives its messages, its status and its other files. Then its
 * object files or its program are made again, with marks. */
#include "cli/commands/commands.h"
#include "cli/driver/marked_build.h"
#include "cli/driver/workers.h"
#include "cli/support/output.h"
#include "fusion/io/paths.h"
#include "fusion/report/codec.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNALLED = 128, CANNOT_RUN = 127 };

static const char usage[] =
    "Usage:\n  loopjury cc COMPILER ARGUMENT...\n\n"
    "Stand in for GCC or Clang, and build a program that can record what its loops do.\n"
    "Where LOOPJURY_TRACE names a folder, each run leaves a trace there for --observed.\n\n"
    "Options:\n  -h, --help     Show this\n  --version      Show the version\n\n"
    "Example:\n  make CC=\"loopjury cc gcc\"\n  LOOPJURY_TRACE=traces make test\n"
    "  loopjury scan -p build --observed traces\n";

/* In the build folder, or where it is installed. NULL if it is in neither. */
static const char *runtime_part(Arena *arena, const char *name)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL),
                    *own = g_path_get_dirname(self ? self : ".");
    const char *folders[] = {"runtime", INSTALLED_RUNTIME};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_canonicalize_filename(arena_printf(arena, "%s/%s", folders[i], name), own);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return arena_printf(arena, "%s", path);
    }
    return NULL;
}

static void *mark_source(Arena *arena, const Source *source, const void *build)
{
    g_autoptr(GError) error = NULL;
    FileReport report = build_marked(build, source->path, source->root, &error)
                            ? file_report(arena, source->path, FILE_OK)
                            : file_report_failed(arena, source->path, error->message);
    return arena_copy(arena, &report, sizeof report);
}

static void tell_unmarked(const char *source, const char *why)
{
    tell("%s is compiled without marks, so its loops are not observed: %s", source, why);
}

/* For each source its marked object, or NULL. A Source's `root` names that object. */
static GPtrArray *marked_objects(Arena *arena, const MarkedBuild *build)
{
    const GPtrArray *paths = build->command->sources;
    GPtrArray *sources = arena_list(arena), *objects = arena_list(arena);
    for (unsigned i = 0; i < paths->len; i++) {
        Source source = {.path = paths->pdata[i],
                         .root = (char *)arena_printf(arena, "%s/%u.o", build->folder, i)};
        g_ptr_array_add(sources, arena_copy(arena, &source, sizeof source));
    }
    const GPtrArray *reports =
        run_workers(arena, sources, &(Arguments){.jobs = 1}, &(Job){mark_source, build, &file_schema});
    for (unsigned i = 0; i < paths->len; i++) {
        const FileReport *report = reports->pdata[i];
        if (report->status != FILE_OK)
            tell_unmarked(paths->pdata[i], ((const ErrorReport *)report->errors->pdata[0])->message);
        g_ptr_array_add(objects,
                        report->status == FILE_OK ? (void *)((const Source *)sources->pdata[i])->root : NULL);
    }
    return objects;
}

/* What the compiler wrote stays, unless it is a regular file and can be replaced whole. */
static void replace_output(const char *made, const char *path, GError **error)
{
    GStatBuf old;
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (g_lstat(path, &old) == 0 && S_ISREG(old.st_mode) && g_file_get_contents(made, &bytes, &size, error))
        g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT,
                                 (int)(old.st_mode & 0777), error);
}

static void replace_objects(Arena *arena, const CompilerCommand *command, const GPtrArray *objects)
{
    for (unsigned i = 0; i < objects->len; i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *name = g_path_get_basename(command->sources->pdata[i]);
        const char *dot = strrchr(name, '.');
        const char *own = arena_printf(arena, "%.*s.o", dot ? (int)(dot - name) : (int)strlen(name), name);
        if (objects->pdata[i])
            replace_output(objects->pdata[i], command->output ? command->output : own, &error);
        if (error)
            tell_unmarked(command->sources->pdata[i], error->message);
    }
}

static void link_again(Arena *arena, const MarkedBuild *build, const GPtrArray *objects)
{
    const CompilerCommand *command = build->command;
    for (unsigned i = 0, next = 0; i < command->linking->len; i++) {
        if (command->linking->pdata[i])
            continue;
        command->linking->pdata[i] =
            objects->pdata[next] ? objects->pdata[next] : command->sources->pdata[next];
        next++;
    }
    g_autoptr(GError) error = NULL;
    const char *made = arena_printf(arena, "%s/linked", build->folder);
    if (run_quietly(command->linking, (const char *[]){"-w", "-o", made, NULL}, NULL, &error))
        replace_output(made, command->output ? command->output : "a.out", &error);
    for (unsigned i = 0; error && i < objects->len; i++)
        tell_unmarked(command->sources->pdata[i], error->message);
}

static void remove_folder(const char *folder)
{
    g_autoptr(GPtrArray) entries = folder_entries(folder);
    for (unsigned i = 0; entries && i < entries->len; i++)
        (void)g_remove(entries->pdata[i]);
    (void)g_rmdir(folder);
}

static void add_marks(Arena *arena, const CompilerCommand *command)
{
    g_autoptr(GError) error = NULL;
    MarkedBuild build = {command, NULL, runtime_part(arena, "libloopjury-stub.a"),
                         runtime_part(arena, "libloopjury-runtime.so")};
    const char *obstacle = command->obstacle ? arena_printf(arena, "it is built with %s", command->obstacle)
                           : !build.stub || !build.runtime ? "loopjury's runtime is not installed"
                                                           : NULL;
    g_autofree char *folder = obstacle ? NULL : g_dir_make_tmp("loopjury-cc-XXXXXX", &error);
    if (!folder) {
        for (unsigned i = 0; i < command->sources->len; i++)
            tell_unmarked(command->sources->pdata[i], error ? error->message : obstacle);
        return;
    }
    build.folder = folder;
    const GPtrArray *objects = marked_objects(arena, &build);
    if (command->linking)
        link_again(arena, &build, objects);
    else
        replace_objects(arena, command, objects);
    remove_folder(folder);
}

/* Autoconf reads the object files and the messages of its probes, and gives them all one name. */
static bool is_probe(const CompilerCommand *command)
{
    g_autofree char *name = g_path_get_basename(command->sources->pdata[0]);
    return g_str_equal(name, "conftest.c");
}

int command_cc(char **arguments)
{
    char **words = arguments + 1;
    if (!words[0])
        return complain_of_usage("name a compiler, as in `loopjury cc gcc -c a.c`");
    if (g_str_equal(words[0], "--version"))
        return show_version();
    if (g_str_equal(words[0], "--help") || g_str_equal(words[0], "-h"))
        return output_write(NULL, usage) ? STATUS_DONE : STATUS_TROUBLE;
    if (words[0][0] == '-')
        return complain_of_usage("the compiler comes first, as in `loopjury cc gcc -c a.c`");
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    CompilerCommand command;
    bool is_read = compiler_command_read(arena, words, &command, NULL);
    if (is_read && command.cxx_source && !strstr(command.cxx_source, "conftest."))
        tell_unmarked(command.cxx_source, "only C can be marked");
    if (!is_read || command.sources->len == 0 || is_probe(&command)) {
        execvp(words[0], words);
        complain("%s: %s", words[0], g_strerror(errno));
        return CANNOT_RUN;
    }
    int status = 0;
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    if (!g_spawn_sync(NULL, words, NULL, flags, NULL, NULL, NULL, NULL, &status, &error)) {
        complain("%s", error->message);
        return CANNOT_RUN;
    }
    if (status == 0)
        add_marks(arena, &command);
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}
