/* Worker processes. libclang crashes on some inputs, so it never runs in the main process. */
#include "cli/cli.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Trees and terms are walked by recursion. Only the part of the stack that is used takes memory. */
#define STACK_BYTES ((size_t)512 << 20)

typedef struct {
    const Source *source;
    Work *work;
    const void *data;
    unsigned index;
    pid_t process;
    int pipe;
    GString *answer;
} Worker;

/* Returns NULL unless the answer was sent. */
static void *send_answer(void *data)
{
    Worker *worker = data;
    g_autoptr(cJSON) entry = worker->work(worker->source, worker->data);
    g_autofree char *text = cJSON_PrintUnformatted(entry);
    FILE *stream = fdopen(worker->pipe, "w");
    bool is_sent = stream && text && fputs(text, stream) != EOF;
    return stream && fclose(stream) == 0 && is_sent ? worker : NULL;
}

static G_NORETURN void be_worker(Worker *worker)
{
    pthread_attr_t attributes;
    pthread_t thread = 0;
    void *result = NULL;
    if (pthread_attr_init(&attributes) == 0 && pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
        pthread_create(&thread, &attributes, send_answer, worker) == 0)
        pthread_join(thread, &result);
    else
        result = send_answer(worker);
    _exit(result ? 0 : 1);
}

static bool start_worker(Worker *worker)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    worker->process = fork();
    worker->pipe = ends[worker->process == 0 ? 1 : 0];
    close(ends[worker->process == 0 ? 0 : 1]);
    if (worker->process == 0)
        be_worker(worker);
    if (worker->process < 0)
        close(worker->pipe);
    else
        worker->answer = g_string_new(NULL);
    return worker->process > 0;
}

static cJSON *finish_worker(Worker *worker)
{
    g_autoptr(GString) answer = worker->answer;
    int status = 0;
    close(worker->pipe);
    while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR)
        continue;
    cJSON *entry = status == 0 ? cJSON_ParseWithLength(answer->str, answer->len) : NULL;
    if (entry)
        return entry;
    g_autofree char *message = g_strdup_printf(
        "the analysis of this file crashed (%s); its code may be nested too deeply, or memory ran out",
        WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "no answer");
    return entry_failed(worker->source->path, message);
}

/* Waits until some worker has more to say, and retires those that are done. Returns how many those are. */
static unsigned listen_to(GArray *workers, cJSON **entries)
{
    unsigned count = workers->len;
    g_autofree GPollFD *pipes = g_new0(GPollFD, count);
    for (unsigned i = 0; i < count; i++)
        pipes[i] = (GPollFD){g_array_index(workers, Worker, i).pipe, G_IO_IN, 0};
    g_poll(pipes, count, -1);
    for (unsigned i = count; i-- > 0;) {
        Worker *worker = &g_array_index(workers, Worker, i);
        char buffer[1 << 16];
        ssize_t size = pipes[i].revents ? read(worker->pipe, buffer, sizeof buffer) : 0;
        if (size > 0) {
            g_string_append_len(worker->answer, buffer, size);
        } else if (pipes[i].revents && (size == 0 || errno != EINTR)) {
            entries[worker->index] = finish_worker(worker);
            g_array_remove_index(workers, i);
        }
    }
    return count - workers->len;
}

static void show_progress(unsigned done, unsigned total)
{
    if (total > 1 && isatty(STDERR_FILENO))
        g_printerr(done < total ? "\r%u of %u files" : "\r\033[K", done, total);
}

cJSON *run_workers(const GPtrArray *sources, unsigned jobs, Work *work, const void *data)
{
    g_autofree cJSON **entries = g_new0(cJSON *, sources->len + 1);
    g_autoptr(GArray) workers = g_array_new(FALSE, FALSE, sizeof(Worker));
    for (unsigned next = 0; next < sources->len || workers->len > 0;) {
        Worker worker = {.source = next < sources->len ? sources->pdata[next] : NULL,
                         .work = work,
                         .data = data,
                         .index = next};
        if (worker.source && workers->len < jobs && start_worker(&worker)) {
            g_array_append_val(workers, worker);
            next++;
        } else if (workers->len > 0) {
            if (listen_to(workers, entries) > 0)
                show_progress(next - workers->len, sources->len);
        } else if (worker.source) {
            entries[next++] = entry_failed(worker.source->path, "no process could be started for this file");
        }
    }
    cJSON *array = cJSON_CreateArray();
    for (unsigned i = 0; i < sources->len; i++)
        cJSON_AddItemToArray(array, entries[i]);
    return array;
}
