#include "cli/driver/linked_run.h"

#include "cli/driver/cache.h"
#include "cli/driver/workers.h"
#include "fusion/report/codec.h"

/* A worker's answer in the first pass. */
typedef struct {
    FileReport file;
    bool is_finished;
    long long place;   /* in the archive, or 0 */
    const char *stamp; /* see cache_compile */
} Stored;

// clang-format off
static const Schema stored_schema = STRUCT_OF(Stored,
    INLINE(Stored, file, &file_schema),
    MEMBER("is_finished", Stored, is_finished, &bool_schema),
    MEMBER("place", Stored, place, &integer_schema),
    MEMBER("stamp", Stored, stamp, OR_NULL(&text_schema)));
// clang-format on

typedef struct {
    const LinkedRun *run;
    Cache *cache;       /* or NULL */
    Archive *archive;   /* NULL for a source that is alone */
    GHashTable *stored; /* Source -> Stored */
} Passes;

static void *compile_one(Arena *arena, const Source *source, const void *data)
{
    const Passes *passes = data;
    Stored *stored = ARENA_NEW(arena, Stored, 1);
    Compiled compiled = passes->cache
                            ? cache_compile(arena, passes->cache, source, !passes->archive, &stored->stamp)
                            : compile_source(arena, passes->run->scanner, source, !passes->archive, NULL);
    stored->place = compiled_store(arena, &compiled, passes->archive);
    stored->file = *compiled.file;
    stored->is_finished = compiled.is_finished;
    return stored;
}

static void *judge_one(Arena *arena, const Source *source, const void *data)
{
    const Passes *passes = data;
    const Stored *stored = g_hash_table_lookup(passes->stored, source);
    g_autoptr(LinkPlan) plan = link_plan_new(passes->archive, source);
    return stored->stamp
               ? cache_scan_linked(arena, passes->cache, source, stored->stamp, passes->archive, plan)
               : scan_linked(arena, passes->run->scanner, source, passes->archive, plan);
}

/* Those that the first pass has not seen yet. */
static void compile_all(Passes *passes, const GPtrArray *sources)
{
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    for (unsigned i = 0; i < sources->len; i++)
        if (!g_hash_table_contains(passes->stored, sources->pdata[i]))
            g_ptr_array_add(left, sources->pdata[i]);
    const GPtrArray *answers = run_workers(passes->run->arena, left, passes->run->arguments,
                                           &(Job){compile_one, passes, &stored_schema});
    for (unsigned i = 0; i < left->len; i++)
        g_hash_table_insert(passes->stored, left->pdata[i], answers->pdata[i]);
}

static void fill_archive(Passes *passes)
{
    const GPtrArray *program = passes->run->program;
    compile_all(passes, program);
    for (unsigned i = 0; i < program->len; i++) {
        const Source *source = program->pdata[i];
        Stored *stored = g_hash_table_lookup(passes->stored, source);
        g_autoptr(GError) error = NULL;
        if (stored->place > 0 && !archive_admit(passes->archive, source, stored->place, &error))
            *stored = (Stored){.file = file_report_failed(passes->run->arena, source->path, error->message)};
    }
}

static bool is_waiting(const Stored *stored)
{
    return stored->place > 0 && !stored->is_finished;
}

static GPtrArray *all_failed(Arena *arena, const GPtrArray *sources, const char *message)
{
    GPtrArray *reports = arena_list(arena);
    for (unsigned i = 0; i < sources->len; i++) {
        FileReport report = file_report_failed(arena, ((const Source *)sources->pdata[i])->path, message);
        g_ptr_array_add(reports, arena_copy(arena, &report, sizeof report));
    }
    return reports;
}

GPtrArray *linked_scan(const LinkedRun *run, const GPtrArray *sources)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Archive) archive = run->program->len > 1 ? archive_new(&error) : NULL;
    if (error)
        return all_failed(run->arena, sources, error->message);
    g_autoptr(Cache) cache = run->has_cache ? cache_new(run->scanner) : NULL;
    Passes passes = {run, cache, archive, arena_set(run->arena)};
    compile_all(&passes, sources);
    bool needs_others = false;
    for (unsigned i = 0; i < sources->len; i++)
        needs_others |= is_waiting(g_hash_table_lookup(passes.stored, sources->pdata[i]));
    if (needs_others)
        fill_archive(&passes);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (unsigned i = 0; i < sources->len; i++)
        if (is_waiting(g_hash_table_lookup(passes.stored, sources->pdata[i])))
            g_ptr_array_add(waiting, sources->pdata[i]);
    const GPtrArray *judged =
        run_workers(run->arena, waiting, run->arguments, &(Job){judge_one, &passes, &file_schema});
    GPtrArray *reports = arena_list(run->arena);
    for (unsigned i = 0, next = 0; i < sources->len; i++) {
        Stored *stored = g_hash_table_lookup(passes.stored, sources->pdata[i]);
        g_ptr_array_add(reports, is_waiting(stored) ? judged->pdata[next++] : &stored->file);
    }
    return reports;
}

Archive *linked_archive(const LinkedRun *run)
{
    Archive *archive = run->program->len > 1 ? archive_new(NULL) : NULL;
    if (archive)
        fill_archive(&(Passes){run, NULL, archive, arena_set(run->arena)});
    return archive;
}
