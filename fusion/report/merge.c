/* One entry for each file, however many translation units read it. */
#include "fusion/report/report.h"

#include "fusion/io/paths.h"

static int rank_of(const cJSON *object, const char *path, const char *const *worst_last)
{
    int rank = 0;
    while (worst_last[rank] && !json_is(object, path, worst_last[rank]))
        rank++;
    return rank;
}

/* A verdict holds only as far as it holds in every unit. */
static bool is_worse_loop(const cJSON *loop, const cJSON *known)
{
    static const char *const statuses[] = {"safe", "conditional", "unproven", "race", NULL};
    static const char *const verdicts[] = {"parallel", "conditional", "unknown", "sequential", NULL};
    if (json_at(loop, "directive") && !json_at(known, "directive"))
        return true;
    int order = json_at(loop, "directive") ? rank_of(loop, "directive.status", statuses) -
                                                 rank_of(known, "directive.status", statuses)
                : json_at(known, "directive") ? -1
                                              : 0;
    return order != 0
               ? order > 0
               : rank_of(loop, "static.verdict", verdicts) > rank_of(known, "static.verdict", verdicts);
}

static int compare_places(const cJSON *a, const cJSON *b)
{
    int lines = (int)json_count(a, "line") - (int)json_count(b, "line");
    return lines != 0 ? lines : (int)json_count(a, "column") - (int)json_count(b, "column");
}

/* Several items may stand at one place, so each that is known is matched only once. */
static void merge_list(cJSON *into, cJSON *from, const char *name)
{
    cJSON *list = json_at(into, name), *others = json_at(from, name);
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    while (others->child) {
        cJSON *item = cJSON_DetachItemViaPointer(others, others->child), *twin = list->child;
        while (twin && (compare_places(twin, item) != 0 || g_hash_table_contains(matched, twin) ||
                        !json_is(twin, "rule", json_text(item, "rule"))))
            twin = twin->next;
        bool is_taken = !twin || (g_str_equal(name, "loops") && is_worse_loop(item, twin));
        g_hash_table_add(matched, is_taken ? item : twin);
        if (!twin)
            cJSON_AddItemToArray(list, item);
        else if (is_taken)
            cJSON_ReplaceItemViaPointer(list, twin, item);
        else
            cJSON_Delete(item);
    }
    json_sort(list, compare_places);
}

/* Code is unread only if every unit left it out. */
static void keep_common(cJSON *lines, const cJSON *others)
{
    for (cJSON *line = lines->child, *next = NULL; line; line = next) {
        const cJSON *other = others->child;
        while (other && other->valueint != line->valueint)
            other = other->next;
        next = line->next;
        if (!other)
            cJSON_Delete(cJSON_DetachItemViaPointer(lines, line));
    }
}

static void add_entry(cJSON *files, GHashTable *known, cJSON *entry)
{
    static const char *const lists[] = {"errors", "loops", "findings", "silenced"};
    static const char *const statuses[] = {"ok", "partial", "failed", NULL};
    g_autofree char *real = path_real(json_text(entry, "path"));
    cJSON *first = g_hash_table_lookup(known, real);
    json_sort(json_at(entry, "findings"), compare_places);
    if (!first) {
        g_hash_table_insert(known, g_steal_pointer(&real), entry);
        cJSON_AddItemToArray(files, entry);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        merge_list(first, entry, lists[i]);
    keep_common(json_at(first, "skipped_directives"), json_at(entry, "skipped_directives"));
    if (rank_of(entry, "status", statuses) > rank_of(first, "status", statuses))
        cJSON_ReplaceItemInObject(first, "status", cJSON_DetachItemFromObject(entry, "status"));
    cJSON_Delete(entry);
}

cJSON *merge_entries(cJSON *entries)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(cJSON) headers = cJSON_CreateArray();
    cJSON *files = cJSON_CreateArray();
    while (entries->child) {
        cJSON *entry = cJSON_DetachItemViaPointer(entries, entries->child);
        g_autoptr(cJSON) included = cJSON_DetachItemFromObject(entry, "headers");
        while (included && included->child)
            cJSON_AddItemToArray(headers, cJSON_DetachItemViaPointer(included, included->child));
        add_entry(files, known, entry);
    }
    while (headers->child)
        add_entry(files, known, cJSON_DetachItemViaPointer(headers, headers->child));
    cJSON_Delete(entries);
    return files;
}
