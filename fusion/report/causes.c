#include "fusion/report/causes.h"

#include "fusion/report/remedies.h"

typedef struct {
    Arena *arena;
    const GPtrArray *files;
    GPtrArray *groups;
    GHashTable *known; /* description -> CauseGroup */
} Grouping;

/* Causes that are told in the same words are one. */
static CauseGroup *group_of(const Grouping *grouping, const Cause *cause, const char *path, unsigned line)
{
    g_autofree char *description = cause_description(cause);
    CauseGroup *group = g_hash_table_lookup(grouping->known, description);
    if (group)
        return group;
    g_autofree char *remedy = cause_remedy(cause, grouping->files);
    group = ARENA_NEW(grouping->arena, CauseGroup, 1);
    *group = (CauseGroup){.cause = *cause,
                          .path = path,
                          .line = line,
                          .description = arena_printf(grouping->arena, "%s", description),
                          .remedy = arena_printf(grouping->arena, "%s", remedy)};
    g_hash_table_insert(grouping->known, (void *)group->description, group);
    g_ptr_array_add(grouping->groups, group);
    return group;
}

/* Each once. A shard of an earlier version has no blockers. */
static GPtrArray *groups_of(const Grouping *grouping, const GPtrArray *blockers, const char *path,
                            unsigned line)
{
    GPtrArray *groups = g_ptr_array_new();
    for (unsigned i = 0; blockers && i < blockers->len; i++) {
        CauseGroup *group = group_of(grouping, &((const Blocker *)blockers->pdata[i])->cause, path, line);
        if (!g_ptr_array_find(groups, group, NULL))
            g_ptr_array_add(groups, group);
    }
    if (groups->len == 0)
        g_ptr_array_add(groups, group_of(grouping, &(Cause){0}, path, line));
    return groups;
}

static void count_loops(const Grouping *grouping, const FileReport *file)
{
    for (unsigned i = 0; i < file->loops->len; i++) {
        const LoopDirective *directive = ((const LoopReport *)file->loops->pdata[i])->directive;
        if (!directive || directive->status != DIRECTIVE_UNPROVEN)
            continue;
        g_autoptr(GPtrArray) groups = groups_of(grouping, directive->blockers, file->path, directive->line);
        for (unsigned j = 0; j < groups->len; j++) {
            CauseGroup *group = groups->pdata[j];
            group->loops++;
            group->alone += groups->len == 1;
        }
    }
}

static bool holds_unproven_loop(const FileReport *file, const FindingDirective *region)
{
    for (unsigned i = 0; i < file->loops->len; i++) {
        const LoopReport *loop = file->loops->pdata[i];
        if (loop->directive && loop->directive->status == DIRECTIVE_UNPROVEN &&
            region->at.line <= loop->line && loop->line <= region->end_line)
            return true;
    }
    return false;
}

static void count_regions(const Grouping *grouping, const FileReport *file, const GPtrArray *findings)
{
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (!finding->blockers || !finding->directive || holds_unproven_loop(file, finding->directive))
            continue;
        g_autoptr(GPtrArray) groups = groups_of(grouping, finding->blockers, file->path, finding->at.line);
        for (unsigned j = 0; j < groups->len; j++)
            ((CauseGroup *)groups->pdata[j])->regions++;
    }
}

static int compare_counts(unsigned a, unsigned b)
{
    return (a < b) - (a > b);
}

static int compare_groups(const void *left, const void *right)
{
    const CauseGroup *a = *(CauseGroup *const *)left, *b = *(CauseGroup *const *)right;
    return a->loops != b->loops       ? compare_counts(a->loops, b->loops)
           : a->regions != b->regions ? compare_counts(a->regions, b->regions)
                                      : compare_counts(a->alone, b->alone);
}

GPtrArray *group_causes(Arena *arena, const GPtrArray *files)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    Grouping grouping = {arena, files, arena_list(arena), known};
    for (unsigned i = 0; i < files->len; i++)
        count_loops(&grouping, files->pdata[i]);
    for (unsigned i = 0; i < files->len; i++) {
        const FileReport *file = files->pdata[i];
        count_regions(&grouping, file, file->findings);
        count_regions(&grouping, file, file->silenced);
    }
    g_ptr_array_sort(grouping.groups, compare_groups);
    return grouping.groups->len > 0 ? grouping.groups : NULL;
}
