#include "runtime/observer/trace_file.h"

#include "runtime/observer/tally.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { TRACE_VERSION = 1, NAME_BYTES = 128 };

static char folder[2 * PATH_MAX];

/* Whether the process was started with this setting (proc(5)). */
static bool has_setting(long process, const char *value)
{
    char path[NAME_BYTES], *setting = NULL;
    (void)snprintf(path, sizeof path, "/proc/%ld/environ", process);
    FILE *file = fopen(path, "re");
    bool is_found = false;
    for (size_t size = 0; file && !is_found && getdelim(&setting, &size, '\0', file) > 0;)
        is_found = strncmp(setting, TRACE_VARIABLE "=", sizeof TRACE_VARIABLE) == 0 &&
                   strcmp(setting + sizeof TRACE_VARIABLE, value) == 0;
    free(setting);
    if (file)
        (void)fclose(file);
    return is_found;
}

static long parent_of(long process)
{
    char text[4 * NAME_BYTES] = "";
    (void)snprintf(text, sizeof text, "/proc/%ld/stat", process);
    FILE *file = fopen(text, "re");
    const char *name_end = file && fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    if (file)
        (void)fclose(file);
    return name_end ? strtol(name_end + strlen(") S"), NULL, 10) : 0;
}

/* Tests run in many folders. A relative path starts at that of the command which was given the setting. */
void find_trace_folder(void)
{
    const char *value = getenv(TRACE_VARIABLE);
    char link[NAME_BYTES], start[PATH_MAX] = "";
    if (value && value[0] != '/') {
        long outermost = getpid();
        for (long parent = getppid(); parent > 1 && has_setting(parent, value); parent = parent_of(parent))
            outermost = parent;
        (void)snprintf(link, sizeof link, "/proc/%ld/cwd", outermost);
        if (!realpath(link, start) && !getcwd(start, sizeof start))
            start[0] = '.';
    }
    (void)snprintf(folder, sizeof folder, "%s%s%s", start, start[0] ? "/" : "", value ? value : "");
}

static void make_folders(void)
{
    for (char *slash = folder; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(folder, 0777);
        *slash = '/';
    }
    mkdir(folder, 0777);
}

typedef struct {
    FILE *out;
    const char **files; /* sorted, each once */
    size_t file_count;
} Writer;

static int compare_files(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool list_files(Writer *writer)
{
    size_t count = 0;
    for (unsigned i = 0; unit_at(i); i++)
        count += unit_at(i)->file_count;
    const char **files = writer->files = calloc(count + 1, sizeof *files);
    if (!files)
        return false;
    count = 0;
    for (unsigned i = 0; unit_at(i); i++)
        for (unsigned j = 0; j < unit_at(i)->file_count; j++)
            files[count++] = unit_at(i)->files[j];
    qsort(files, count, sizeof *files, compare_files);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || strcmp(files[i], files[writer->file_count - 1]) != 0)
            files[writer->file_count++] = files[i];
    return true;
}

static long index_of(const Writer *writer, const char *file)
{
    return (const char **)bsearch(&file, writer->files, writer->file_count, sizeof file, compare_files) -
           writer->files;
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

#define PUT(...) (void)fprintf(writer->out, __VA_ARGS__)

static void write_access(const Writer *writer, const Access *access)
{
    const Site *site = access->origin.site;
    PUT("{\"write\":%s,\"iteration\":%ld", truth(access->is_write), access->counter);
    if (site)
        PUT(",\"file\":%ld,\"line\":%u,\"text\":%s,\"update\":%u",
            index_of(writer, access->origin.unit->files[site->file]), site->line, site->text,
            site->operation);
    PUT("}");
}

static void write_loop(const Writer *writer, const Tally *tally)
{
    PUT("{\"unit\":%ld,%s,\"entries\":%lu,\"iterations\":%lu,\"longest\":%lu,\"unseen\":[",
        index_of(writer, tally->loop->unit->files[0]), tally->loop->name, tally->entries, tally->iterations,
        tally->longest);
    for (unsigned i = 0; i < MAX_UNSEEN && tally->unseen[i]; i++)
        PUT("%s\"%s\"", i > 0 ? "," : "", tally->unseen[i]);
    PUT("],\"conflicts\":[");
    const char *comma = "";
    for (const Conflict *conflict = tally->conflicts; conflict; conflict = conflict->next) {
        if (!conflict->is_dependence && !conflict->is_collision)
            continue;
        PUT("%s{\"variable\":%s,\"collision\":%s,\"aliased\":%s,\"earlier\":", comma, conflict->variable,
            truth(conflict->is_collision), truth(conflict->is_aliased));
        write_access(writer, &conflict->accesses[0]);
        PUT(",\"later\":");
        write_access(writer, &conflict->accesses[1]);
        PUT("}");
        comma = ",";
    }
    PUT("]}");
}

static bool has_run(const Tally *tally)
{
    return tally->loop->name && (tally->entries > 0 || tally->iterations > 0);
}

static void write_all(const Writer *writer, bool has_other_threads)
{
    PUT("{\"format\":\"loopjury-trace\",\"version\":%d,\"threads\":%s,\n\"files\":[", TRACE_VERSION,
        truth(has_other_threads));
    for (size_t i = 0; i < writer->file_count; i++)
        PUT("%s\n%s", i > 0 ? "," : "", writer->files[i]);
    PUT("],\n\"loops\":[");
    const char *comma = "";
    for (const Tally *tally = tallies; tally; tally = tally->next) {
        if (has_run(tally)) {
            PUT("%s\n", comma);
            write_loop(writer, tally);
            comma = ",";
        }
    }
    PUT("]}\n");
}

/* The name is the program's, with the process and the time. The file is hidden until it is whole. */
void write_trace(bool has_other_threads)
{
    const Tally *tally = tallies;
    while (tally && !has_run(tally))
        tally = tally->next;
    if (!tally && !has_other_threads)
        return;
    struct timespec now;
    (void)clock_gettime(CLOCK_REALTIME, &now);
    char name[NAME_BYTES], hidden[sizeof folder + NAME_BYTES + 2], path[sizeof hidden];
    (void)snprintf(name, sizeof name, "%.40s-%d-%llx.trace",
                   program_invocation_short_name + strspn(program_invocation_short_name, "."), getpid(),
                   (unsigned long long)now.tv_sec * 1000000000 + (unsigned long long)now.tv_nsec);
    (void)snprintf(hidden, sizeof hidden, "%s/.%s", folder, name);
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    make_folders();
    Writer writer = {.out = fopen(hidden, "wxe")};
    bool is_whole = writer.out && list_files(&writer);
    if (is_whole)
        write_all(&writer, has_other_threads);
    is_whole = is_whole && !ferror(writer.out);
    is_whole = writer.out && fclose(writer.out) == 0 && is_whole && rename(hidden, path) == 0;
    if (!is_whole) {
        (void)fprintf(stderr, "loopjury: %s: no trace is written: %s\n", folder, strerror(errno));
        unlink(hidden);
    }
    free((void *)writer.files);
}
