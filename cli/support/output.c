#include "cli/support/output.h"

#include "cli/support/inputs.h"
#include "fusion/io/escape.h"
#include "fusion/report/unread.h"
#include "include/loopjury.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void say(const char *format, va_list arguments) G_GNUC_PRINTF(1, 0);

static void say(const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    g_autoptr(GString) line = g_string_new("loopjury: ");
    append_plain(line, message);
    (void)fputs(g_string_append_c(line, '\n')->str, stderr);
}

void tell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

int complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    return STATUS_TROUBLE;
}

int complain_of_usage(const char *message)
{
    return complain("%s; see `%s --help`", message, g_get_prgname());
}

int show_version(void)
{
    g_autofree char *line = g_strdup_printf("loopjury %s\n", loopjury_version());
    return output_write(NULL, line) ? STATUS_DONE : STATUS_TROUBLE;
}

static bool spares_inputs(const char *path)
{
    return !path || !inputs_have(path) || !complain("%s: the output would overwrite this input", path);
}

bool output_is_usable(const char *path)
{
    g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;

    if (path && (!g_file_test(folder, G_FILE_TEST_IS_DIR) || g_file_test(path, G_FILE_TEST_IS_DIR))) {
        complain("%s: cannot write there: %s", path,
                 g_file_test(path, G_FILE_TEST_IS_DIR) ? "it is a folder" : "its folder does not exist");
        return false;
    }
    return spares_inputs(path);
}

static bool write_stream(FILE *stream, const char *name, const char *bytes, size_t size)
{
    bool is_written = stream && fwrite(bytes, 1, size, stream) == size && fflush(stream) == 0;
    if (!is_written)
        complain("%s: %s", name, g_strerror(errno));
    return is_written;
}

static bool replace_file(const char *path, const char *bytes, size_t size)
{
    g_autofree char *real = realpath(path, NULL);
    g_autoptr(GError) error = NULL;
    GStatBuf old;
    bool exists = real && g_stat(real, &old) == 0;
    if (exists && g_access(real, W_OK) != 0)
        return !complain("%s: %s", path, g_strerror(errno));
    if (!g_file_set_contents(real ? real : path, bytes, (gssize)size, &error))
        return !complain("%s: %s", path, error->message);
    /* Only root may give a file away, so for others the owner may change. */
    if (exists && chown(real, old.st_uid, old.st_gid) != 0)
        old.st_mode &= ~(mode_t)(S_ISUID | S_ISGID);
    return !exists || g_chmod(real, old.st_mode & ALLPERMS) == 0 ||
           !complain("%s: %s", path, g_strerror(errno));
}

/* An interrupt waits until the temporary files are gone. Returns the mask to go back to. */
static sigset_t block_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

static bool write_bytes(const char *path, const char *bytes, size_t size)
{
    if (!path)
        return write_stream(stdout, "standard output", bytes, size);
    /* A device or a pipe cannot be replaced, and a link stays a link. */
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        FILE *stream = fopen(path, "w");
        bool is_written = write_stream(stream, path, bytes, size);
        return stream && fclose(stream) == 0 && is_written;
    }
    sigset_t before = block_signals();
    bool is_written = replace_file(path, bytes, size);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return is_written;
}

bool output_write_bytes(const char *path, const char *bytes, size_t size)
{
    return spares_inputs(path) && write_bytes(path, bytes, size);
}

bool output_edit_source(const char *path, const char *text)
{
    return write_bytes(path, text, strlen(text));
}

typedef enum { FILES_WRITE, FILES_MOVE, FILES_REMOVE } FileStep;

static bool for_all_files(FileStep step, GTree *files, const char *draft, const char *path)
{
    bool is_good = true;
    for (GTreeNode *node = g_tree_node_first(files); node && is_good; node = g_tree_node_next(node)) {
        const GString *text = g_tree_node_value(node);
        g_autofree char *from = g_build_filename(draft, g_tree_node_key(node), NULL),
                        *to = g_build_filename(path, g_tree_node_key(node), NULL);
        g_autoptr(GError) error = NULL;
        if (step == FILES_REMOVE)
            (void)g_unlink(from);
        else if (step == FILES_MOVE)
            is_good = g_rename(from, to) == 0 || !complain("%s: %s", to, g_strerror(errno));
        else if (g_file_test(to, G_FILE_TEST_IS_DIR))
            is_good = !complain("%s: cannot write there: it is a folder", to);
        else if (!spares_inputs(to))
            is_good = false;
        else
            is_good = g_file_set_contents(from, text->str, (gssize)text->len, &error) ||
                      !complain("%s: %s", to, error->message);
    }
    return is_good;
}

/* All files are written aside before any is moved to its place. */
bool output_write_folder(const char *path, GTree *files)
{
    sigset_t before = block_signals();
    g_autofree char *draft = g_build_filename(path, ".loopjury-XXXXXX", NULL);
    bool is_new = g_mkdir(path, ACCESSPERMS) == 0,
         has_draft = (is_new || errno == EEXIST) && g_mkdtemp(draft);
    if (!has_draft)
        complain("%s: cannot write there: %s", path, g_strerror(errno));
    bool is_written = has_draft && for_all_files(FILES_WRITE, files, draft, path) &&
                      for_all_files(FILES_MOVE, files, draft, path);
    if (has_draft && for_all_files(FILES_REMOVE, files, draft, path))
        (void)g_rmdir(draft);
    if (is_new && !is_written)
        (void)g_rmdir(path);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return is_written;
}

bool output_write(const char *path, const char *text)
{
    return output_write_bytes(path, text, strlen(text));
}

bool output_has_colour(const char *path)
{
    const char *refusal = g_getenv("NO_COLOR");
    return !path && isatty(STDOUT_FILENO) && !(refusal && *refusal) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

int tell_errors(const GPtrArray *files)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < files->len; i++)
        file_tell_error(files->pdata[i], text);
    (void)fputs(text->str, stderr);
    return text->len > 0 ? STATUS_TROUBLE : STATUS_DONE;
}

int tell_unread(const Report *report, bool fails_on_unread, bool allows_empty)
{
    g_autoptr(GArray) parts = fails_on_unread ? unread_parts(report) : NULL;
    for (unsigned i = 0; parts && i < parts->len; i++) {
        const Unread *part = &g_array_index(parts, Unread, i);
        g_autofree char *line = part->line > 0 ? g_strdup_printf(":%u", part->line) : g_strdup("");
        complain("%s%s: %s", part->path, line, part->message);
    }
    if (report->files->len == 0 && !allows_empty)
        return complain_of_nothing_read();
    return parts && parts->len > 0 ? STATUS_TROUBLE : STATUS_DONE;
}

int complain_of_nothing_read(void)
{
    return complain(NOTHING_READ ": all are in other languages, or excluded");
}
