/* A worker is sent the number of a source, and answers with its result on one line. */
#include "cli/driver/workers.h"

#include "cli/support/inputs.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Trees and terms are walked by recursion. Only the part of the stack that is used takes memory. */
#define STACK_BYTES ((size_t)512 << 20)

/* A worker that has grown by SPENT_MEGABYTES takes no further file, so that none pays for another's memory.
 */
enum { WATCH_MILLISECONDS = 50, SPENT_MEGABYTES = 128, KEPT_BYTES = 32 << 20 };

typedef struct {
    pid_t process;
    int socket;
    unsigned index;
    gint64 started;
    long first_megabytes;
    GString *answer;
} Worker;

typedef struct {
    Arena *arena;
    const GPtrArray *sources;
    const Arguments *arguments;
    const Job *job;
    GArray *workers; /* Worker: all are busy */
    GPtrArray *results;
    unsigned next, done;
    int own_socket; /* in a worker */
} Pool;

static long resident_megabytes(pid_t process)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", (int)process), *text = NULL;
    const char *second = g_file_get_contents(path, &text, NULL, NULL) ? strchr(text, ' ') : NULL;
    return second ? (long)(g_ascii_strtoll(second, NULL, 10) * sysconf(_SC_PAGESIZE) >> 20) : 0;
}

static void *serve(void *data)
{
    const Pool *pool = data;
    FILE *stream = fdopen(pool->own_socket, "w");
    unsigned index = 0;
    while (stream && recv(pool->own_socket, &index, sizeof index, MSG_WAITALL) == sizeof index) {
        g_autoptr(Arena) arena = arena_new();
        const Job *job = pool->job;
        g_autofree char *text =
            schema_print_line(job->result, job->work(arena, pool->sources->pdata[index], job->data));
        struct rusage usage = {0};
        getrusage(RUSAGE_SELF, &usage);
        if (!text || fprintf(stream, "%ld %s\n", usage.ru_maxrss >> 10, text) < 0 || fflush(stream) != 0)
            break;
    }
    _exit(0);
}

static G_NORETURN void be_worker(Pool *pool, pid_t parent)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(1);
    for (unsigned i = 0; i < pool->workers->len; i++)
        close(g_array_index(pool->workers, Worker, i).socket);
    g_setenv("LIBCLANG_NOTHREADS", "1", TRUE); /* its own thread would have a small stack */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    pthread_attr_t attributes;
    pthread_t thread = 0;
    if (pthread_attr_init(&attributes) == 0 && pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
        pthread_create(&thread, &attributes, serve, pool) == 0)
        pthread_join(thread, NULL);
    serve(pool);
    _exit(1);
}

/* If the worker is gone, the answer that fails to come tells so. */
static void assign(Pool *pool, Worker *worker)
{
    worker->index = pool->next++;
    worker->started = g_get_monotonic_time();
    g_string_truncate(worker->answer, 0);
    (void)send(worker->socket, &worker->index, sizeof worker->index, MSG_NOSIGNAL);
}

static bool start_worker(Pool *pool)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    pid_t parent = getpid(), process = fork();
    close(ends[process == 0 ? 0 : 1]);
    pool->own_socket = ends[1];
    if (process == 0)
        be_worker(pool, parent);
    if (process < 0) {
        close(ends[0]);
        return false;
    }
    Worker worker = {.process = process,
                     .socket = ends[0],
                     .first_megabytes = resident_megabytes(process),
                     .answer = g_string_new(NULL)};
    assign(pool, &worker);
    g_array_append_val(pool->workers, worker);
    return true;
}

/* Returns how it ended. */
static int stop_worker(Pool *pool, unsigned at)
{
    Worker *worker = &g_array_index(pool->workers, Worker, at);
    int status = 0;
    kill(worker->process, SIGKILL);
    close(worker->socket);
    while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR)
        continue;
    g_string_free(worker->answer, TRUE);
    g_array_remove_index(pool->workers, at);
    return status;
}

static void settle(Pool *pool, unsigned index, FileReport *result)
{
    const Source *source = pool->sources->pdata[index];
    if (!result->inputs && g_file_test(source->path, G_FILE_TEST_IS_REGULAR))
        inputs_add_unknown_headers();
    inputs_add_list(g_steal_pointer(&result->inputs));
    pool->results->pdata[index] = result;
    pool->done++;
    if (pool->sources->len > 1 && isatty(STDERR_FILENO))
        g_printerr(pool->done < pool->sources->len ? "\r%u of %u files" : "\r\033[K", pool->done,
                   pool->sources->len);
}

static G_GNUC_PRINTF(3, 4) void fail_source(Pool *pool, unsigned index, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    FileReport *result = schema_new(pool->arena, pool->job->result);
    *result = file_report_failed(pool->arena, ((const Source *)pool->sources->pdata[index])->path, message);
    settle(pool, index, result);
}

/* Takes what the worker has to say, and holds it to the limits. */
static void attend(Pool *pool, unsigned at, bool is_ready)
{
    Worker *worker = &g_array_index(pool->workers, Worker, at);
    const Arguments *limits = pool->arguments;
    char buffer[1 << 16], *text = NULL;
    ssize_t size = is_ready ? read(worker->socket, buffer, sizeof buffer) : 0;
    if (size > 0)
        g_string_append_len(worker->answer, buffer, size);
    bool is_whole = size > 0 && buffer[size - 1] == '\n',
         is_gone = is_ready && size <= 0 && (size == 0 || errno != EINTR);
    long megabytes = is_whole ? (long)g_ascii_strtoll(worker->answer->str, &text, 10)
                              : resident_megabytes(worker->process);
    long grown = megabytes - worker->first_megabytes;
    double seconds = (double)(g_get_monotonic_time() - worker->started) / G_USEC_PER_SEC;
    unsigned index = worker->index;
    g_autoptr(GError) fault = NULL;
    FileReport *result = is_whole ? schema_parse(pool->arena, pool->job->result, text, &fault) : NULL;
    if (limits->max_memory > 0 && grown > limits->max_memory) {
        stop_worker(pool, at);
        fail_source(pool, index,
                    "its analysis took more than %d MB of memory (see --max-memory); a macro may expand "
                    "beyond measure",
                    limits->max_memory);
    } else if (result) {
        if (pool->next < pool->sources->len &&
            grown < MIN(SPENT_MEGABYTES, limits->max_memory > 0 ? limits->max_memory / 4 : G_MAXINT) &&
            result->status != FILE_FAILED)
            assign(pool, worker);
        else
            stop_worker(pool, at);
        settle(pool, index, result);
    } else if (fault) {
        stop_worker(pool, at);
        fail_source(pool, index, "the result of its analysis cannot be read: %s", fault->message);
    } else if (is_gone) {
        int status = stop_worker(pool, at);
        fail_source(
            pool, index,
            "the analysis of this file crashed (%s); its code may be nested too deeply, or memory ran out",
            WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "no answer");
    } else if (limits->timeout > 0 && seconds > limits->timeout) {
        stop_worker(pool, at);
        fail_source(pool, index, "its analysis took more than %g second%s (see --timeout)", limits->timeout,
                    limits->timeout == 1 ? "" : "s");
    }
}

static void listen_to_all(Pool *pool)
{
    unsigned count = pool->workers->len;
    g_autofree GPollFD *sockets = g_new0(GPollFD, count);
    for (unsigned i = 0; i < count; i++)
        sockets[i] = (GPollFD){g_array_index(pool->workers, Worker, i).socket, G_IO_IN, 0};
    g_poll(sockets, count, WATCH_MILLISECONDS);
    gint64 recently = g_get_monotonic_time() - WATCH_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
    for (unsigned i = count; i-- > 0;)
        if (sockets[i].revents || g_array_index(pool->workers, Worker, i).started <= recently)
            attend(pool, i, sockets[i].revents != 0);
}

GPtrArray *run_workers(Arena *arena, const GPtrArray *sources, const Arguments *arguments, const Job *job)
{
    g_autoptr(GArray) workers = g_array_new(FALSE, FALSE, sizeof(Worker));
    Pool pool = {arena, sources, arguments, job, workers, arena_list(arena), 0, 0, -1};
    inputs_add_sources(sources);
    g_ptr_array_set_size(pool.results, (int)sources->len);
    while (pool.done < sources->len) {
        if (pool.next < sources->len && workers->len < (unsigned)arguments->jobs && start_worker(&pool))
            continue;
        if (workers->len > 0)
            listen_to_all(&pool);
        else
            fail_source(&pool, pool.next++, "no process could be started for this file");
    }
    return pool.results;
}
