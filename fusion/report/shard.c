#include "fusion/report/shard.h"

#include "fusion/io/paths.h"

#define FORMAT_NAME "loopjury-shard"

enum { FORMAT_VERSION = 1, MAX_SHARDS = 1000000, LISTED_SHARDS = 10 };

bool shard_parse(const char *text, unsigned *number, unsigned *count)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    guint64 values[2] = {0};
    bool is_valid = g_strv_length(parts) == 2 &&
                    g_ascii_string_to_unsigned(parts[1], 10, 1, MAX_SHARDS, &values[1], NULL) &&
                    g_ascii_string_to_unsigned(parts[0], 10, 1, values[1], &values[0], NULL);
    *number = (unsigned)values[0];
    *count = (unsigned)values[1];
    return is_valid;
}

GPtrArray *shard_sources(const GPtrArray *sources, unsigned number, unsigned count)
{
    GPtrArray *own = g_ptr_array_new();
    for (unsigned i = number - 1; i < sources->len; i += count)
        g_ptr_array_add(own, sources->pdata[i]);
    return own;
}

static char *checksum_of(const cJSON *tree)
{
    g_autofree char *text = cJSON_PrintUnformatted(tree);
    return g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1);
}

static char *digest_of_run(const loopjury_scanner *scanner, const GPtrArray *sources)
{
    g_autofree char *settings = scanner_digest(scanner);
    g_autoptr(cJSON) list = cJSON_CreateArray();
    json_add_text(list, NULL, settings);
    for (unsigned i = 0; i < sources->len; i++)
        json_add_text(list, NULL, ((const Source *)sources->pdata[i])->path);
    return checksum_of(list);
}

cJSON *shard_new(const loopjury_scanner *scanner, const RunSettings *settings, const GPtrArray *sources,
                 unsigned number, unsigned count, cJSON *entries)
{
    cJSON *shard = cJSON_CreateObject();
    json_add_text(shard, "format", FORMAT_NAME);
    cJSON_AddNumberToObject(shard, "version", FORMAT_VERSION);
    cJSON_AddNumberToObject(shard, "shard", number);
    cJSON *run = cJSON_AddObjectToObject(shard, "run");
    g_autofree char *digest = digest_of_run(scanner, sources);
    cJSON_AddNumberToObject(run, "shards", count);
    json_add_text(run, "command", settings->is_check ? "check" : "scan");
    json_add_text(run, "fail_on", level_name(settings->fail_on));
    json_add_text(run, "digest", digest);
    cJSON_AddNumberToObject(run, "other_languages", settings->omissions.other_languages);
    cJSON_AddNumberToObject(run, "excluded", settings->omissions.excluded);
    cJSON_AddNumberToObject(run, "not_built", settings->omissions.not_built);
    cJSON_AddItemToObject(shard, "entries", entries);
    g_autofree char *checksum = checksum_of(shard);
    json_add_text(shard, "md5", checksum);
    return shard;
}

static cJSON *shard_read(const char *path, GError **error)
{
    g_autoptr(cJSON) shard = json_read(path, error);
    if (!shard)
        return NULL;
    g_autoptr(cJSON) stated = cJSON_DetachItemFromObject(shard, "md5");
    g_autofree char *checksum = checksum_of(shard);
    if (!json_is(shard, "format", FORMAT_NAME))
        fail_at(error, path, 0, "not a shard; `--shard K/N` writes one");
    else if (json_count(shard, "version") != FORMAT_VERSION)
        fail_at(error, path, 0, "a newer loopjury is needed for this shard");
    else if (g_strcmp0(cJSON_GetStringValue(stated), checksum) != 0 || json_count(shard, "shard") == 0 ||
             json_count(shard, "shard") > json_count(shard, "run.shards") ||
             json_count(shard, "run.shards") > MAX_SHARDS || !json_text(shard, "run.fail_on") ||
             !json_at(shard, "entries"))
        fail_at(error, path, 0, "the shard is damaged: its contents do not match its checksum");
    else
        return g_steal_pointer(&shard);
    return NULL;
}

static bool has_all(cJSON *const *by_number, unsigned count, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned missing = 0;
    for (unsigned i = 0; i < count; i++)
        if (!by_number[i] && missing++ < LISTED_SHARDS)
            g_string_append_printf(list, "%s%u", list->len > 0 ? ", " : "", i + 1);
    if (missing > 0)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT, "%u of the %u shards %s missing: %s%s", missing,
                    count, missing == 1 ? "is" : "are", list->str, missing > LISTED_SHARDS ? ", ..." : "");
    return missing == 0;
}

cJSON *shards_read(const char *const *paths, RunSettings *settings, GError **error)
{
    g_autoptr(cJSON) shards = cJSON_CreateArray();
    for (const char *const *path = paths; *path; path++)
        if (!cJSON_AddItemToArray(shards, shard_read(*path, error)))
            return NULL;
    const cJSON *run = json_at(shards->child, "run");
    unsigned count = json_count(run, "shards");
    g_autofree cJSON **by_number = g_new0(cJSON *, count + 1);
    const char *const *path = paths;
    for (const cJSON *shard = shards->child; shard; shard = shard->next, path++) {
        unsigned number = json_count(shard, "shard");
        bool is_alike = cJSON_Compare(json_at(shard, "run"), run, true);
        if (!is_alike || by_number[number - 1]) {
            if (is_alike)
                fail_at(error, *path, 0, "shard %u of %u is given twice", number, count);
            else
                fail_at(error, *path, 0,
                        "it is of another run than %s: the number of shards, the files or the options differ",
                        paths[0]);
            return NULL;
        }
        by_number[number - 1] = json_at(shard, "entries");
    }
    if (!has_all(by_number, count, error))
        return NULL;
    *settings = (RunSettings){
        json_is(run, "command", "check"),
        level_named(json_text(run, "fail_on")),
        {json_count(run, "other_languages"), json_count(run, "excluded"), json_count(run, "not_built")}};
    cJSON *entries = cJSON_CreateArray();
    for (unsigned i = 0; by_number[i] && by_number[i]->child; i = i + 1 < count ? i + 1 : 0)
        cJSON_AddItemToArray(entries, cJSON_DetachItemViaPointer(by_number[i], by_number[i]->child));
    return entries;
}
