/* Counts over all loops, and how the model would have done alone. */
#include "frontend/parse.h"
#include "fusion/io/paths.h"
#include "fusion/report/causes.h"

enum { REPORT_VERSION = 1 };

static const ModelQuality *quality_of(Arena *arena, const unsigned *ml_alone, unsigned open_yeses)
{
    unsigned hits = ml_alone[ALONE_TRUE_POSITIVE], yeses = hits + ml_alone[ALONE_FALSE_POSITIVE],
             parallels = hits + ml_alone[ALONE_FALSE_NEGATIVE];
    ModelQuality quality = {
        .unverifiable_yes = open_yeses,
        .precision = {proportion_of(hits, yeses),
                      {share(hits, yeses + open_yeses), share(hits + open_yeses, yeses + open_yeses)}},
        .recall = {proportion_of(hits, parallels),
                   {share(hits, parallels), share(hits + open_yeses, parallels + open_yeses)}}};
    return arena_copy(arena, &quality, sizeof quality);
}

static void count_loop(Summary *summary, const LoopReport *loop)
{
    summary->loops++;
    if (loop->verdict)
        summary->verdicts[loop->verdict->kind]++;
    summary->outcomes[loop->fusion.outcome]++;
    summary->ml_alone[loop->fusion.ml_alone]++;
    if (loop->directive)
        summary->directives[loop->directive->status]++;
}

static void count_regions(Summary *summary, const FileReport *file)
{
    for (unsigned i = 0; file->directives && i < file->directives->len; i++) {
        DirectiveReport *directive = file->directives->pdata[i];
        const DirectiveRecord *record = &directive->record;
        directive->reach = NULL;
        summary->directives[record->status] += record->is_region;
        summary->regions[record->status] += record->is_region;
    }
}

static void count_findings(Summary *summary, const FileReport *file)
{
    for (unsigned i = 0; i < file->findings->len; i++) {
        const Finding *finding = file->findings->pdata[i];
        summary->findings[finding->level]++;
        summary->repairs += finding->fix_it && finding->fix_it->edit;
    }
    for (unsigned i = 0; i < file->silenced->len; i++)
        summary->silenced[((const Finding *)file->silenced->pdata[i])->silenced_by]++;
}

/* With the headers that only the files' own reports know of. */
static Omissions all_omissions(Arena *arena, const GPtrArray *files, const Omissions *known)
{
    Omissions all = *known;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    if (known->files)
        g_ptr_array_extend(all.files = arena_list(arena), known->files, NULL, NULL);
    for (unsigned i = 0; all.files && i < all.files->len; i++)
        g_hash_table_add(seen, (void *)((const OmittedFile *)all.files->pdata[i])->path);
    for (unsigned i = 0; i < files->len; i++) {
        const GPtrArray *headers = g_steal_pointer(&((FileReport *)files->pdata[i])->excluded_headers);
        for (unsigned j = 0; headers && j < headers->len; j++)
            if (g_hash_table_add(seen, headers->pdata[j]))
                omit(arena, &all, headers->pdata[j], OMITTED_EXCLUDED);
    }
    return all;
}

static char *line_key(const char *path, unsigned line)
{
    g_autofree char *real = path_real(path);
    return g_strdup_printf("%u %s", line, real);
}

/* Leaves to each file the synchronisation that no other file's regions run either, and counts that. */
static unsigned settle_unchecked(const GPtrArray *files)
{
    g_autoptr(GHashTable) checked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    unsigned count = 0;
    for (unsigned i = 0; i < files->len; i++) {
        const GPtrArray *places = g_steal_pointer(&((FileReport *)files->pdata[i])->checked_elsewhere);
        for (unsigned j = 0; places && j < places->len; j++) {
            const Origin *place = places->pdata[j];
            if (place->path)
                g_hash_table_add(checked, line_key(place->path, place->first));
        }
    }
    for (unsigned i = 0; i < files->len; i++) {
        const FileReport *file = files->pdata[i];
        GPtrArray *lines = file->unchecked_directives;
        for (unsigned j = lines ? lines->len : 0; j-- > 0;) {
            g_autofree char *key = line_key(file_on_disk(file), *(const unsigned *)lines->pdata[j]);
            if (g_hash_table_contains(checked, key))
                g_ptr_array_remove_index(lines, j);
            else
                count++;
        }
    }
    return count;
}

static void count_observed(Arena *arena, ObservedCounts *counts, const LoopReport *loop)
{
    if (!loop->observed) {
        counts->never_ran++;
        return;
    }
    counts->verdicts[loop->observed->verdict]++;
    counts->incomplete += observed_answer(loop->observed) == ANSWER_NONE;
    if (!loop->vote)
        return;
    ObservedQuality *model =
        counts->model ? (ObservedQuality *)counts->model : ARENA_NEW(arena, ObservedQuality, 1);
    model->counts[loop->fusion.ml_observed]++;
    unsigned hits = model->counts[ALONE_TRUE_POSITIVE];
    model->precision = proportion_of(hits, hits + model->counts[ALONE_FALSE_POSITIVE]);
    model->recall = proportion_of(hits, hits + model->counts[ALONE_FALSE_NEGATIVE]);
    counts->model = model;
}

static const ObservedSummary *summarise_observed(Arena *arena, const GPtrArray *files)
{
    ObservedSummary summary = {0};
    bool has_traces = false;
    for (unsigned i = 0; i < files->len; i++) {
        const FileReport *file = files->pdata[i];
        has_traces |= file->has_traces;
        for (unsigned j = 0; j < file->loops->len; j++) {
            const LoopReport *loop = file->loops->pdata[j];
            count_observed(arena, &summary.all, loop);
            if (loop->verdict && loop->verdict->kind == VERDICT_UNKNOWN)
                count_observed(arena, &summary.open, loop);
            if (loop->verdict && observed_answer(loop->observed) == ANSWER_SEQUENTIAL) {
                summary.broken_assumptions += loop->verdict->kind == VERDICT_CONDITIONAL;
                summary.contradictions += loop->verdict->kind == VERDICT_PARALLEL;
            }
        }
    }
    return has_traces ? arena_copy(arena, &summary, sizeof summary) : NULL;
}

static Summary summarise(Arena *arena, const GPtrArray *files, const Omissions *omissions)
{
    Summary summary = {.omissions = all_omissions(arena, files, omissions),
                       .unchecked_directives = settle_unchecked(files),
                       .causes = group_causes(arena, files),
                       .observed = summarise_observed(arena, files)};
    unsigned votes = 0, open_yeses = 0;
    for (unsigned i = 0; i < files->len; i++) {
        const FileReport *file = files->pdata[i];
        summary.files[file->status]++;
        summary.skipped_directives += file->skipped_directives->len;
        summary.has_cxx |= language_of_name(file->path) == LANGUAGE_CXX;
        count_findings(&summary, file);
        count_regions(&summary, file);
        for (unsigned j = 0; j < file->loops->len; j++) {
            const LoopReport *loop = file->loops->pdata[j];
            count_loop(&summary, loop);
            votes += loop->vote != NULL;
            open_yeses +=
                loop->fusion.basis == BASIS_MODEL && loop->vote && loop->vote->answer == ANSWER_PARALLEL;
        }
    }
    summary.model = votes > 0 ? quality_of(arena, summary.ml_alone, open_yeses) : NULL;
    return summary;
}

Report *report_new(Arena *arena, GPtrArray *files, const Omissions *omissions)
{
    Report report = {
        .version = REPORT_VERSION, .files = files, .summary = summarise(arena, files, omissions)};
    return arena_copy(arena, &report, sizeof report);
}

unsigned findings_from(const Report *report, Level level)
{
    unsigned total = 0;
    for (; level < LEVEL_COUNT; level++)
        total += report->summary.findings[level];
    return total;
}
