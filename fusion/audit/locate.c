/* From the place that a claim names to its loop. */
#include "fusion/audit/compiler_remarks.h"
#include "fusion/audit/originals.h"

/* A claim without a column lies anywhere in its line. */
static int compare_to(const Claim *claim, Position place)
{
    int lines = (int)claim->line - (int)place.line;
    return lines != 0 || claim->column == 0 ? lines : (int)claim->column - (int)place.column;
}

static bool lies_within(const Claim *claim, Position begin, Position end)
{
    return compare_to(claim, begin) >= 0 && compare_to(claim, end) <= 0;
}

static bool is_in_other_loop(const Claim *claim, const LoopReport *loop)
{
    for (unsigned i = 0; i < loop->signature->whiles->len; i++) {
        const Extent *other = loop->signature->whiles->pdata[i];
        if (lies_within(claim, other->begin, other->end))
            return true;
    }
    return false;
}

/* Returns the outermost loop of its nest. */
static const LoopReport *find_loop(Claim *claim)
{
    const LoopReport *nest = NULL, *around = NULL;
    for (unsigned i = 0; claim->original && i < claim->original->loops->len; i++) {
        const LoopReport *loop = claim->original->loops->pdata[i];
        Position begin = {loop->line, loop->column};
        if (compare_to(claim, begin) < 0)
            break;
        nest = loop->depth == 1 ? loop : nest;
        if (compare_to(claim, begin) == 0 || lies_within(claim, begin, loop->signature->header_end)) {
            claim->loop = loop;
            claim->is_of_loop_as_written = true;
            return nest;
        }
        around = lies_within(claim, begin, loop->signature->end) ? loop : around;
    }
    claim->loop = around && claim->may_be_in_body && !is_in_other_loop(claim, around) ? around : NULL;
    return around ? nest : NULL;
}

/* A relative path may start from the report's folder. */
static const FileReport *find_original(const Originals *originals, const Claim *claim)
{
    g_autofree char *file = g_strdelimit(g_strdup(claim->file), "\\", '/'),
                    *folder = g_path_get_dirname(claim->report);
    g_autofree char *beside = g_build_filename(folder, file, NULL);
    const FileReport *original = original_named(originals, file);
    return original ? original : original_named(originals, beside);
}

void claims_locate(Claims *claims, const GPtrArray *files)
{
    g_autoptr(Originals) originals = originals_new(files);
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) nests = g_ptr_array_new();
    for (unsigned i = 0; i < claims->list->len; i++) {
        Claim *claim = claims->list->pdata[i];
        const Claim *before = i > 0 ? claims->list->pdata[i - 1] : NULL;
        claim->original = before && before->report == claim->report && g_str_equal(before->file, claim->file)
                              ? before->original
                              : find_original(originals, claim);
        g_ptr_array_add(nests, (void *)find_loop(claim));
        if (claim->kind == CLAIM_CHANGE)
            g_hash_table_add(changed, nests->pdata[i]);
    }
    for (unsigned i = 0; i < claims->list->len; i++)
        ((Claim *)claims->list->pdata[i])->is_of_loop_as_written &=
            !g_hash_table_contains(changed, nests->pdata[i]);
}
