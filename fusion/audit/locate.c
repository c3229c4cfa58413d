/* From the place that a claim names to its loop. */
#include "fusion/audit/audit.h"

/* A claim without a column lies anywhere in its line. */
static int compare_to(const Claim *claim, const cJSON *place)
{
    int lines = (int)claim->line - (int)json_count(place, "line");
    return lines != 0 || claim->column == 0 ? lines : (int)claim->column - (int)json_count(place, "column");
}

static bool lies_within(const Claim *claim, const cJSON *begin, const cJSON *end)
{
    return compare_to(claim, begin) >= 0 && compare_to(claim, end) <= 0;
}

static bool is_in_other_loop(const Claim *claim, const cJSON *loop)
{
    for (const cJSON *other = json_first(loop, "shape.whiles"); other; other = other->next)
        if (lies_within(claim, other, json_at(other, "end")))
            return true;
    return false;
}

/* Returns the outermost loop of its nest. */
static const cJSON *find_loop(Claim *claim)
{
    const cJSON *nest = NULL, *around = NULL;
    for (const cJSON *loop = json_first(claim->entry, "loops"); loop && compare_to(claim, loop) >= 0;
         loop = loop->next) {
        nest = json_count(loop, "depth") == 1 ? loop : nest;
        if (compare_to(claim, loop) == 0 || lies_within(claim, loop, json_at(loop, "shape.header_end"))) {
            claim->loop = loop;
            claim->is_of_loop_as_written = true;
            return nest;
        }
        around = lies_within(claim, loop, json_at(loop, "shape.end")) ? loop : around;
    }
    claim->loop = around && claim->may_be_in_body && !is_in_other_loop(claim, around) ? around : NULL;
    return around ? nest : NULL;
}

/* A relative path may start from the report's folder. */
static const cJSON *find_entry(const Originals *originals, const Claim *claim)
{
    g_autofree char *file = g_strdelimit(g_strdup(claim->file), "\\", '/'),
                    *folder = g_path_get_dirname(claim->report);
    g_autofree char *beside = g_build_filename(folder, file, NULL);
    const cJSON *entry = original_named(originals, file);
    return entry ? entry : original_named(originals, beside);
}

void claims_locate(Claims *claims, const cJSON *files)
{
    g_autoptr(Originals) originals = originals_new(files);
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) nests = g_ptr_array_new();
    for (unsigned i = 0; i < claims->list->len; i++) {
        Claim *claim = claims->list->pdata[i];
        const Claim *before = i > 0 ? claims->list->pdata[i - 1] : NULL;
        claim->entry = before && before->report == claim->report && g_str_equal(before->file, claim->file)
                           ? before->entry
                           : find_entry(originals, claim);
        g_ptr_array_add(nests, (void *)find_loop(claim));
        if (claim->kind == CLAIM_CHANGE)
            g_hash_table_add(changed, nests->pdata[i]);
    }
    for (unsigned i = 0; i < claims->list->len; i++)
        ((Claim *)claims->list->pdata[i])->is_of_loop_as_written &=
            !g_hash_table_contains(changed, nests->pdata[i]);
}
