#include "fusion/gate/baseline.h"

#include "fusion/io/json.h"
#include "fusion/io/paths.h"

#define FORMAT "loopjury-baseline"
enum { VERSION = 1 };

char *baseline_of(const Report *report, const char *path)
{
    g_autoptr(cJSON) baseline = cJSON_CreateObject();
    g_autofree char *folder = g_path_get_dirname(path);
    json_add_text(baseline, "format", FORMAT);
    cJSON_AddNumberToObject(baseline, "version", VERSION);
    cJSON *findings = cJSON_AddArrayToObject(baseline, "findings");
    for (unsigned i = 0; i < report->files->len; i++) {
        const FileReport *file = report->files->pdata[i];
        g_autofree char *relative = path_from(folder, file->path);
        for (unsigned j = 0; j < file->findings->len; j++) {
            const Finding *finding = file->findings->pdata[j];
            cJSON *item = json_append_object(findings);
            json_add_text(item, "path", relative);
            json_add_text(item, "fingerprint", finding->fingerprint);
            json_add_text(item, "rule", rule_name(finding->rule));
            json_add_text(item, "function", finding->function);
            json_add_text(item, "message", finding->message);
        }
    }
    return json_printed(baseline);
}

static char *key_of(const char *path, const char *fingerprint)
{
    g_autofree char *real = path_real(path);
    return g_strconcat(fingerprint, " ", real, NULL);
}

GHashTable *baseline_read(const char *path, GError **error)
{
    g_autoptr(cJSON) tree = json_read(path, error);
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    bool is_good = tree != NULL;
    if (is_good && json_is(tree, "format", FORMAT) && json_count(tree, "version") > VERSION)
        is_good = fail_at(error, path, 0, "a baseline of version %u needs a newer loopjury",
                          json_count(tree, "version"));
    else if (is_good && (!json_is(tree, "format", FORMAT) || json_count(tree, "version") != VERSION ||
                         !cJSON_IsArray(json_at(tree, "findings"))))
        is_good = fail_at(error, path, 0, "not a baseline; `loopjury check --write-baseline` writes one");
    unsigned number = 1;
    for (const cJSON *item = json_first(tree, "findings"); is_good && item; item = item->next, number++) {
        g_autofree char *file = g_build_filename(folder, json_text(item, "path"), NULL);
        if (json_text(item, "path") && json_text(item, "fingerprint"))
            g_hash_table_add(keys, key_of(file, json_text(item, "fingerprint")));
        else
            is_good = fail_at(error, path, 0, "finding %u lacks `path` or `fingerprint`", number);
    }
    return is_good ? g_steal_pointer(&keys) : NULL;
}

static bool is_accepted(const FileReport *file, const Finding *finding, const void *baseline)
{
    g_autofree char *key = key_of(file->path, finding->fingerprint);
    return g_hash_table_contains((GHashTable *)baseline, key);
}

void baseline_apply(GHashTable *baseline, FileReport *file)
{
    file_silence(file, SILENCER_BASELINE, is_accepted, baseline);
}
