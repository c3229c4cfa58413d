#include "fusion/observe/traces.h"

#include "fusion/io/paths.h"
#include "fusion/io/schema.h"

#include <errno.h>
#include <string.h>

#define FORMAT_NAME "loopjury-trace"

enum { TRACE_VERSION = 1, MAX_UNSEEN = 8 };

typedef struct {
    const char *path, *digest;
} TracedFile;

typedef struct {
    const char *format;
    unsigned version;
} TraceHead;

typedef struct {
    bool has_threads;
    GPtrArray *files; /* TracedFile */
    GPtrArray *loops; /* TracedLoop */
} Trace;

// clang-format off
static const Schema access_schema = STRUCT_OF(TracedAccess,
    MEMBER("write", TracedAccess, is_write, &bool_schema),
    MEMBER("iteration", TracedAccess, iteration, &integer_schema),
    MEMBER("file", TracedAccess, file, OPTIONAL(&count_schema)),
    MEMBER("line", TracedAccess, line, OPTIONAL(&count_schema)),
    MEMBER("text", TracedAccess, text, OPTIONAL(&text_schema)),
    MEMBER("update", TracedAccess, update, OPTIONAL(&count_schema)));

static const Schema conflict_schema = STRUCT_OF(TracedConflict,
    MEMBER("variable", TracedConflict, variable, OR_NULL(&text_schema)),
    MEMBER("collision", TracedConflict, is_collision, &bool_schema),
    MEMBER("aliased", TracedConflict, is_aliased, &bool_schema),
    MEMBER("earlier", TracedConflict, earlier, &access_schema),
    MEMBER("later", TracedConflict, later, &access_schema));

static const Schema loop_schema = STRUCT_OF(TracedLoop,
    MEMBER("unit", TracedLoop, unit, &count_schema),
    MEMBER("function", TracedLoop, function, &text_schema),
    MEMBER("ordinal", TracedLoop, ordinal, &count_schema),
    MEMBER("of", TracedLoop, of, &count_schema),
    MEMBER("counter", TracedLoop, counter, OR_NULL(&text_schema)),
    MEMBER("entries", TracedLoop, entries, &integer_schema),
    MEMBER("iterations", TracedLoop, iterations, &integer_schema),
    MEMBER("longest", TracedLoop, longest, &integer_schema),
    MEMBER("unseen", TracedLoop, unseen, &text_list_schema),
    MEMBER("conflicts", TracedLoop, conflicts, LIST_OF(&conflict_schema)));

static const Schema file_schema = STRUCT_OF(TracedFile,
    MEMBER("path", TracedFile, path, &path_schema),
    MEMBER("sha256", TracedFile, digest, OR_NULL(&text_schema)));

static const Schema head_schema = STRUCT_OF(TraceHead,
    MEMBER("format", TraceHead, format, &text_schema),
    MEMBER("version", TraceHead, version, &count_schema));

static const Schema trace_schema = STRUCT_OF(Trace,
    MEMBER("threads", Trace, has_threads, &bool_schema),
    MEMBER("files", Trace, files, LIST_OF(&file_schema)),
    MEMBER("loops", Trace, loops, LIST_OF(&loop_schema)));
// clang-format on

/* "" for a file that is gone. */
static const char *digest_now(Traces *traces, const char *path)
{
    const char *known = g_hash_table_lookup(traces->digests, path);
    if (!known) {
        g_autofree char *digest = file_digest(path);
        known = arena_printf(traces->arena, "%s", digest ? digest : "");
        g_hash_table_insert(traces->digests, (void *)arena_printf(traces->arena, "%s", path), (void *)known);
    }
    return known;
}

static bool has_bad_number(const Trace *trace, const TracedLoop *loop)
{
    bool is_bad = loop->unit >= trace->files->len || loop->entries < 0 || loop->iterations < 0;
    for (unsigned i = 0; i < loop->conflicts->len; i++) {
        const TracedConflict *conflict = loop->conflicts->pdata[i];
        is_bad |= MAX(conflict->earlier.file, conflict->later.file) >= trace->files->len;
    }
    return is_bad;
}

/* Returns why it cannot be used, or NULL. */
static const char *parse_trace(Traces *traces, Arena *arena, const char *text, const Trace **parsed)
{
    g_autoptr(GError) error = NULL;
    const TraceHead *head = schema_parse(arena, &head_schema, text, NULL);
    if (!head &&
        (!text[0] || strstr(text, FORMAT_NAME) || g_str_has_prefix("{\"format\":\"" FORMAT_NAME, text)))
        return "it is cut short";
    if (!head || !g_str_equal(head->format, FORMAT_NAME))
        return "it is not a trace; a program that `loopjury cc` built writes one";
    if (head->version != TRACE_VERSION)
        return "a newer loopjury is needed for this version of the trace format";
    const Trace *trace = *parsed = schema_parse(arena, &trace_schema, text, &error);
    if (!trace)
        return arena_printf(arena, "%s", error->message);
    for (unsigned i = 0; i < trace->loops->len; i++)
        if (has_bad_number(trace, trace->loops->pdata[i]))
            return arena_printf(arena, "`loops[%u]` has a number that is out of range", i);
    for (unsigned i = 0; i < trace->files->len; i++) {
        const TracedFile *file = trace->files->pdata[i];
        const char *digest = digest_now(traces, file->path);
        g_autofree char *shown =
            digest[0] && g_strcmp0(digest, file->digest) != 0 ? path_shown(file->path) : NULL;
        if (shown)
            return arena_printf(arena, "it comes from other source text, as %s has changed since", shown);
    }
    return NULL;
}

/* `unit` is the compiled file's real path; or its digest, if it is gone from there. */
static char *loop_key(const char *unit, const char *function, unsigned ordinal, unsigned of)
{
    return g_strdup_printf("%s %u/%u %s", function, ordinal, of, unit);
}

static const char *kept(Traces *traces, const char *text)
{
    return text ? arena_printf(traces->arena, "%s", text) : NULL;
}

static gboolean are_twins(const void *left, const void *right)
{
    const TracedConflict *a = left, *b = right;
    return a->is_collision == b->is_collision && g_strcmp0(a->variable, b->variable) == 0;
}

static long long sum_of(long long a, long long b)
{
    return a > G_MAXINT64 - b ? G_MAXINT64 : a + b;
}

static void merge_loop(Traces *traces, const Trace *trace, const TracedLoop *loop)
{
    const TracedFile *unit = trace->files->pdata[loop->unit];
    bool is_gone = !digest_now(traces, unit->path)[0];
    g_autofree char *key = loop_key(is_gone && unit->digest ? unit->digest : unit->path, loop->function,
                                    loop->ordinal, loop->of);
    TracedLoop *all = g_hash_table_lookup(traces->loops, key);
    if (!all) {
        all = ARENA_NEW(traces->arena, TracedLoop, 1);
        *all = (TracedLoop){.counter = kept(traces, loop->counter),
                            .unseen = arena_list(traces->arena),
                            .conflicts = arena_list(traces->arena)};
        g_hash_table_insert(traces->loops, (void *)kept(traces, key), all);
    }
    all->entries = sum_of(all->entries, loop->entries);
    all->iterations = sum_of(all->iterations, loop->iterations);
    all->longest = MAX(all->longest, loop->longest);
    for (unsigned i = 0; i < loop->unseen->len && all->unseen->len < MAX_UNSEEN; i++)
        if (!g_ptr_array_find_with_equal_func(all->unseen, loop->unseen->pdata[i], g_str_equal, NULL))
            g_ptr_array_add(all->unseen, (void *)kept(traces, loop->unseen->pdata[i]));
    for (unsigned i = 0; i < loop->conflicts->len; i++) {
        if (g_ptr_array_find_with_equal_func(all->conflicts, loop->conflicts->pdata[i], are_twins, NULL))
            continue;
        TracedConflict *conflict = arena_copy(traces->arena, loop->conflicts->pdata[i], sizeof *conflict);
        conflict->variable = kept(traces, conflict->variable);
        TracedAccess *accesses[] = {&conflict->earlier, &conflict->later};
        for (size_t j = 0; j < G_N_ELEMENTS(accesses); j++) {
            accesses[j]->text = kept(traces, accesses[j]->text);
            accesses[j]->path =
                kept(traces, ((const TracedFile *)trace->files->pdata[accesses[j]->file])->path);
        }
        g_ptr_array_add(all->conflicts, conflict);
    }
}

static void leave_out(Traces *traces, const char *path, const char *why)
{
    g_ptr_array_add(traces->remarks, (void *)arena_printf(traces->arena, "%s is not used: %s", path, why));
}

void traces_add(Traces *traces, const char *path, const char *text)
{
    g_autoptr(Arena) arena = arena_new();
    const Trace *trace = NULL;
    const char *fault = parse_trace(traces, arena, text, &trace);
    if (fault) {
        leave_out(traces, path, fault);
        return;
    }
    if (trace->has_threads)
        g_ptr_array_add(traces->remarks,
                        (void *)arena_printf(
                            traces->arena,
                            "%s: the program ran threads of its own, and only its first was observed", path));
    for (unsigned i = 0; i < trace->loops->len; i++)
        merge_loop(traces, trace, trace->loops->pdata[i]);
    g_checksum_update(traces->checksum, (const guchar *)text, -1);
    traces->used++;
}

static void add_file(Traces *traces, const char *path)
{
    g_autofree char *text = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? read_whole(path, NULL) : NULL;
    g_ptr_array_add(traces->paths, (void *)kept(traces, path));
    if (text)
        traces_add(traces, path, text);
    else
        leave_out(traces, path, "it cannot be read as text");
}

Traces *traces_read(const char *const *paths, GError **error)
{
    g_autoptr(Traces) traces = g_new0(Traces, 1);
    Arena *arena = arena_new();
    *traces = (Traces){arena,
                       g_hash_table_new(g_str_hash, g_str_equal),
                       g_hash_table_new(g_str_hash, g_str_equal),
                       arena_list(arena),
                       arena_list(arena),
                       0,
                       g_checksum_new(G_CHECKSUM_SHA256)};
    for (; *paths; paths++) {
        bool is_file = g_file_test(*paths, G_FILE_TEST_IS_REGULAR);
        g_autoptr(GPtrArray) entries = is_file ? NULL : folder_entries(*paths);
        if (!entries && !is_file) {
            fail_at(error, *paths, 0, "%s", g_strerror(errno));
            return NULL;
        }
        if (!entries)
            add_file(traces, *paths);
        for (unsigned i = 0; entries && i < entries->len; i++)
            if (g_str_has_suffix(entries->pdata[i], ".trace"))
                add_file(traces, entries->pdata[i]);
    }
    return g_steal_pointer(&traces);
}

void traces_free(Traces *traces)
{
    g_hash_table_unref(traces->loops);
    g_hash_table_unref(traces->digests);
    g_checksum_free(traces->checksum);
    arena_free(traces->arena);
    g_free(traces);
}

const TracedLoop **traced_loops(const Traces *traces, const Program *program)
{
    const TracedLoop **found = ARENA_NEW(program->arena, const TracedLoop *, program->loops->len + 1);
    const char *path = ((const SourceFile *)program->files->pdata[0])->path;
    g_autofree char *real = path_real(path), *digest = file_digest(path);
    for (unsigned i = 0; i < program->functions->len; i++) {
        const Function *function = program->functions->pdata[i];
        if (!function->body || function->is_imported || function->is_damaged)
            continue;
        g_autoptr(GPtrArray) loops = function_loops(function);
        for (unsigned j = 0; j < loops->len; j++) {
            g_autofree char *key = loop_key(real, function->name, j, loops->len),
                            *moved = loop_key(digest ? digest : "", function->name, j, loops->len);
            const TracedLoop *loop = g_hash_table_lookup(traces->loops, key);
            loop = loop ? loop : g_hash_table_lookup(traces->loops, moved);
            found[((const Loop *)loops->pdata[j])->index] = loop && loop->longest >= 2 ? loop : NULL;
        }
    }
    return found;
}
