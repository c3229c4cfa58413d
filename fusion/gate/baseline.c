#include "fusion/gate/gate.h"

#include "fusion/io/paths.h"
#include "fusion/report/report.h"

#define FORMAT "loopjury-baseline"
enum { VERSION = 1 };

char *baseline_of(const cJSON *files, const char *path)
{
    g_autoptr(cJSON) baseline = cJSON_CreateObject();
    g_autofree char *folder = g_path_get_dirname(path);
    json_add_text(baseline, "format", FORMAT);
    cJSON_AddNumberToObject(baseline, "version", VERSION);
    cJSON *findings = cJSON_AddArrayToObject(baseline, "findings");
    for (const cJSON *file = files->child; file; file = file->next) {
        g_autofree char *relative = path_from(folder, json_text(file, "path"));
        for (const cJSON *finding = json_first(file, "findings"); finding; finding = finding->next) {
            cJSON *item = json_append_object(findings);
            json_add_text(item, "path", relative);
            for (const char *const *name =
                     (const char *[]){"fingerprint", "rule", "function", "message", NULL};
                 *name; name++)
                json_add_text(item, *name, json_text(finding, *name));
        }
    }
    return json_printed(baseline);
}

static char *key_of(const char *path, const cJSON *finding)
{
    g_autofree char *real = path_real(path);
    return g_strconcat(json_text(finding, "fingerprint"), " ", real, NULL);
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
            g_hash_table_add(keys, key_of(file, item));
        else
            is_good = fail_at(error, path, 0, "finding %u lacks `path` or `fingerprint`", number);
    }
    return is_good ? g_steal_pointer(&keys) : NULL;
}

void baseline_apply(GHashTable *baseline, cJSON *files)
{
    for (cJSON *file = files->child; file; file = file->next) {
        for (cJSON *finding = json_first(file, "findings"), *next = NULL; finding; finding = next) {
            g_autofree char *key = key_of(json_text(file, "path"), finding);
            next = finding->next;
            if (g_hash_table_contains(baseline, key))
                silence_finding(file, cJSON_DetachItemViaPointer(json_at(file, "findings"), finding),
                                "baseline");
        }
    }
}
