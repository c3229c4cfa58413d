/* The public C interface. */
#include "include/loopjury.h"

#include "frontend/parse.h"
#include "fusion/format/format.h"
#include "fusion/report/codec.h"
#include "fusion/report/unread.h"
#include "fusion/report/wording.h"
#include "fusion/scan/compile.h"

#include <math.h>

struct loopjury_loop {
    const FileReport *file;
    const LoopReport *report;
};

struct loopjury_report {
    Arena *arena;
    const Report *report;
    loopjury_loop *loops;
};

const char *loopjury_version(void)
{
    return LOOPJURY_VERSION;
}

loopjury_scanner *loopjury_scanner_new(unsigned options, const char *model_path,
                                       const char *const *compiler_flags, char **error)
{
    g_autoptr(GError) failure = NULL;
    g_auto(GStrv) flags = flags_settled(compiler_flags, &(FlagOrigin){0}, &failure);
    Model *model = !flags || options & LOOPJURY_NO_MLM ? NULL : model_named(model_path, &failure);
    if (error)
        *error = failure ? g_utf8_make_valid(failure->message, -1) : NULL;
    if (failure)
        return NULL;
    loopjury_scanner *scanner = g_new(loopjury_scanner, 1);
    *scanner = (loopjury_scanner){.model = model,
                                  .flags = g_steal_pointer(&flags),
                                  .whole_program = (options & LOOPJURY_WHOLE_PROGRAM) != 0};
    return scanner;
}

void loopjury_scanner_delete(loopjury_scanner *scanner)
{
    if (!scanner)
        return;
    g_clear_pointer(&scanner->graph, graph_free);
    g_clear_pointer(&scanner->model, model_free);
    g_clear_pointer(&scanner->rivals, g_ptr_array_unref);
    g_strfreev(scanner->flags);
    config_clear(&scanner->config);
    g_free(scanner);
}

/* Without an archive, each source is judged alone. */
static void scan_sources(Arena *arena, const loopjury_scanner *scanner, const GPtrArray *sources,
                         GPtrArray *units)
{
    g_autoptr(Archive) archive = sources->len > 1 ? archive_new(NULL) : NULL;
    bool *is_finished = ARENA_NEW(arena, bool, sources->len);
    for (unsigned i = 0; i < sources->len; i++) {
        Compiled compiled = compile_source(arena, scanner, sources->pdata[i], !archive, NULL);
        int64_t place = compiled_store(arena, &compiled, archive);
        if (place > 0)
            archive_admit(archive, sources->pdata[i], place, NULL);
        is_finished[i] = compiled.is_finished;
        g_ptr_array_add(units, compiled.file);
    }
    for (unsigned i = 0; i < sources->len; i++) {
        if (is_finished[i])
            continue;
        g_autoptr(LinkPlan) plan = link_plan_new(archive, sources->pdata[i]);
        units->pdata[i] = scan_linked(arena, scanner, sources->pdata[i], archive, plan);
    }
}

loopjury_report *loopjury_scan(const loopjury_scanner *scanner, const char *const *paths)
{
    Arena *arena = arena_new();
    Omissions omissions = {0};
    g_autoptr(GPtrArray) sources = project_sources(arena, paths, NULL, &scanner->config, &omissions),
                         units = g_ptr_array_new();
    scan_sources(arena, scanner, sources, units);
    const Report *report = report_new(arena, merge_files(arena, units), &omissions);
    loopjury_loop *loops = ARENA_NEW(arena, loopjury_loop, report->summary.loops), *next = loops;
    for (unsigned i = 0; i < report->files->len; i++) {
        const FileReport *file = report->files->pdata[i];
        for (unsigned j = 0; j < file->loops->len; j++)
            *next++ = (loopjury_loop){file, file->loops->pdata[j]};
    }
    return arena_copy(arena, &(loopjury_report){arena, report, loops}, sizeof(loopjury_report));
}

void loopjury_report_delete(loopjury_report *report)
{
    if (report)
        arena_free(report->arena);
}

char *loopjury_report_json(const loopjury_report *report)
{
    return schema_print(&report_schema, report->report);
}

char *loopjury_report_text(const loopjury_report *report, bool has_colour)
{
    return report_as_text(report->report, &(ViewOptions){.has_colour = has_colour});
}

char *loopjury_report_errors(const loopjury_report *report)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < report->report->files->len; i++)
        file_tell_error(report->report->files->pdata[i], text);
    if (report->report->files->len == 0)
        g_string_append(text, "error: " NOTHING_READ "\n");
    return g_string_free(text, text->len == 0);
}

size_t loopjury_report_loop_count(const loopjury_report *report)
{
    return report->report->summary.loops;
}

const loopjury_loop *loopjury_report_loop(const loopjury_report *report, size_t index)
{
    return index < loopjury_report_loop_count(report) ? &report->loops[index] : NULL;
}

const char *loopjury_loop_path(const loopjury_loop *loop)
{
    return loop->file->path;
}

unsigned loopjury_loop_line(const loopjury_loop *loop)
{
    return loop->report->line;
}

const char *loopjury_loop_verdict(const loopjury_loop *loop)
{
    return verdict_name(loop->report->verdict->kind);
}

const char *loopjury_loop_pragma(const loopjury_loop *loop)
{
    return loop->report->verdict->pragma;
}

const char *loopjury_loop_assumption(const loopjury_loop *loop, size_t index)
{
    const GPtrArray *assumptions = loop->report->verdict->assumptions;
    return index < assumptions->len ? assumptions->pdata[index] : NULL;
}

const char *loopjury_loop_reason(const loopjury_loop *loop)
{
    const GPtrArray *reasons = loop->report->verdict->reasons;
    return reasons->len > 0 ? ((const ReasonReport *)reasons->pdata[0])->message : NULL;
}

const char *loopjury_loop_vote(const loopjury_loop *loop)
{
    return loop->report->vote ? answer_name(loop->report->vote->answer) : NULL;
}

double loopjury_loop_probability(const loopjury_loop *loop)
{
    return loop->report->vote ? loop->report->vote->probability : NAN;
}

bool loopjury_loop_is_confident(const loopjury_loop *loop)
{
    return loop->report->vote && loop->report->vote->is_confident;
}

const char *loopjury_loop_outcome(const loopjury_loop *loop)
{
    return outcome_name(loop->report->fusion.outcome);
}
