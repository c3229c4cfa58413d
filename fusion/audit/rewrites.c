#include "fusion/audit/rewrites.h"

FileRewrites *compare_sources(Arena *arena, const Source *original, const Source *output,
                              const loopjury_scanner *scanner)
{
    FileRewrites *result = arena_copy(arena, &(FileRewrites){.rewrites = arena_list(arena)}, sizeof *result);
    const char *const *flags = (const char *const *)scanner->flags;
    g_autoptr(Program) before = parse_source(arena, original, flags, &result->file);
    g_autoptr(Program) after = before ? parse_source(arena, output, flags, &result->file) : NULL;
    if (after) {
        apply_settings(before, &scanner->config);
        apply_settings(after, &scanner->config);
        result->rewrites = compare_programs(arena, before, after);
    }
    return result;
}

static const DirectiveReport *doubted_region(const FileReport *output, const char *function)
{
    for (unsigned i = 0; i < output->directives->len; i++) {
        const DirectiveReport *directive = output->directives->pdata[i];
        if (directive->record.is_region && directive->record.status >= DIRECTIVE_UNPROVEN &&
            g_strcmp0(directive->record.function, function) == 0)
            return directive;
    }
    return NULL;
}

GPtrArray *rewrite_reports(Arena *arena, const FileReport *original, const FileReport *output,
                           const FileRewrites *compared)
{
    GPtrArray *reports = arena_list(arena);
    if (compared && compared->file.status == FILE_FAILED) {
        const ErrorReport *error = compared->file.errors->pdata[0];
        RewriteReport all = {output->path,
                             original->path,
                             {.function = "",
                              .line = 1,
                              .status = REWRITE_OPEN,
                              .message = arena_printf(arena, "not compared: %s", error->message)}};
        g_ptr_array_add(reports, arena_copy(arena, &all, sizeof all));
    }
    for (unsigned i = 0; compared && i < compared->rewrites->len; i++) {
        RewriteReport report = {output->path, original->path, *(const Rewrite *)compared->rewrites->pdata[i]};
        const DirectiveReport *region =
            report.rewrite.status <= REWRITE_ASSUMED ? doubted_region(output, report.rewrite.function) : NULL;
        if (region) {
            report.rewrite.status = REWRITE_OPEN;
            report.rewrite.message = arena_printf(
                arena, "not proved equivalent: in one thread it is, but the region at line %u %s",
                region->at.line,
                region->record.status == DIRECTIVE_RACE ? "has a race" : "is not proved safe");
        }
        g_ptr_array_add(reports, arena_copy(arena, &report, sizeof report));
    }
    return reports;
}

const Rewrite *rewrite_of(const GPtrArray *reports, const LoopReport *loop)
{
    for (unsigned i = 0; i < reports->len; i++) {
        const Rewrite *rewrite = &((const RewriteReport *)reports->pdata[i])->rewrite;
        if (!rewrite->function[0] || g_strcmp0(rewrite->function, loop->function) == 0)
            return rewrite;
    }
    return NULL;
}

static const char *ruling_text(const Rewrite *rewrite)
{
    static const char *const texts[REWRITE_STATUSES] = {"is equivalent", "is equivalent under an assumption",
                                                        "differs from the original",
                                                        "is not proved equivalent"};
    return texts[rewrite->status];
}

Assessment *within_rewrite(Arena *arena, Assessment *directive, const Rewrite *rewrite)
{
    if (!rewrite || rewrite->status == REWRITE_EQUIVALENT || directive->status > AUDIT_ASSUMED)
        return directive;
    if (directive->status == AUDIT_CONFIRMED)
        directive->status = rewrite->status == REWRITE_ASSUMED ? AUDIT_ASSUMED : AUDIT_OPEN;
    directive->message =
        arena_printf(arena, "%s; the rewritten function %s", directive->message, ruling_text(rewrite));
    return directive;
}

Assessment *assess_unmatched(Arena *arena, const char *lack, const Rewrite *rewrite)
{
    if (!rewrite)
        return assessment_new(arena, AUDIT_UNMATCHED, lack);
    return assessment_new(arena, rewrite->status == REWRITE_OPEN ? AUDIT_UNMATCHED : AUDIT_REWRITTEN,
                          arena_printf(arena, "%s; the rewritten function %s", lack, ruling_text(rewrite)));
}
