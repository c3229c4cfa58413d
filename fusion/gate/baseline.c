#include "fusion/gate/baseline.h"

#include "fusion/gate/pairing.h"
#include "fusion/gate/regressions.h"
#include "fusion/io/json.h"
#include "fusion/io/paths.h"
#include "fusion/report/codec.h"

#define FORMAT "loopjury-baseline"
enum { VERSION = 2, FIRST_WITH_DIRECTIVES = 2 };

static const Schema recorded_schema =
    STRUCT_OF(RecordedDirective, MEMBER("path", RecordedDirective, path, &text_schema),
              INLINE(RecordedDirective, record, &directive_record_schema));

char *baseline_of(const Report *report, const char *path)
{
    g_autoptr(cJSON) baseline = cJSON_CreateObject();
    g_autofree char *folder = g_path_get_dirname(path);
    json_add_text(baseline, "format", FORMAT);
    cJSON_AddNumberToObject(baseline, "version", VERSION);
    cJSON *findings = cJSON_AddArrayToObject(baseline, "findings"),
          *directives = cJSON_AddArrayToObject(baseline, "directives");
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
        for (unsigned j = 0; file->directives && j < file->directives->len; j++) {
            const DirectiveReport *directive = file->directives->pdata[j];
            cJSON_AddItemToArray(
                directives, json_encode(&recorded_schema, &(RecordedDirective){relative, directive->record}));
        }
    }
    return json_printed(baseline);
}

static char *key_of(const char *path, const char *fingerprint)
{
    g_autofree char *real = path_real(path);
    return g_strconcat(fingerprint, " ", real, NULL);
}

static bool read_findings(const Baseline *baseline, const cJSON *tree, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    unsigned number = 1;
    for (const cJSON *item = json_first(tree, "findings"); item; item = item->next, number++) {
        if (!json_text(item, "path") || !json_text(item, "fingerprint"))
            return fail_at(error, path, 0, "finding %u lacks `path` or `fingerprint`", number);
        g_autofree char *file = g_build_filename(folder, json_text(item, "path"), NULL);
        g_hash_table_add(baseline->accepted, key_of(file, json_text(item, "fingerprint")));
    }
    return true;
}

static bool read_directives(const Baseline *baseline, const cJSON *tree, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (!cJSON_IsArray(json_at(tree, "directives")))
        return fail_at(error, path, 0, "the list `directives` is missing");
    for (const cJSON *item = json_first(tree, "directives"); item; item = item->next) {
        g_autoptr(GError) fault = NULL;
        RecordedDirective *directive = json_decode(baseline->arena, &recorded_schema, item, &fault);
        if (!directive)
            return fail_at(error, path, 0, "directive %u: %s", baseline->directives->len + 1, fault->message);
        g_autofree char *file = g_build_filename(folder, directive->path, NULL), *real = path_real(file);
        directive->path = arena_printf(baseline->arena, "%s", real);
        g_ptr_array_add(baseline->directives, directive);
    }
    return true;
}

Baseline *baseline_read(const char *path, GError **error)
{
    g_autoptr(cJSON) tree = json_read(path, error);
    unsigned version = json_is(tree, "format", FORMAT) ? json_count(tree, "version") : 0;
    if (!tree)
        return NULL;
    g_autoptr(Baseline) baseline = g_new(Baseline, 1);
    *baseline = (Baseline){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), NULL, arena_new()};
    baseline->directives = arena_list(baseline->arena);
    bool is_good =
        version > VERSION
            ? fail_at(error, path, 0, "a baseline of version %u needs a newer loopjury", version)
        : version == 0 || !cJSON_IsArray(json_at(tree, "findings"))
            ? fail_at(error, path, 0, "not a baseline; `loopjury check --write-baseline` writes one")
            : read_findings(baseline, tree, path, error) &&
                  (version < FIRST_WITH_DIRECTIVES || read_directives(baseline, tree, path, error));
    return is_good ? g_steal_pointer(&baseline) : NULL;
}

static bool is_accepted(const FileReport *file, const Finding *finding, const void *accepted)
{
    g_autofree char *key = key_of(file->path, finding->fingerprint);
    return g_hash_table_contains((GHashTable *)accepted, key);
}

void baseline_apply(const Baseline *baseline, const GPtrArray *files)
{
    g_autoptr(GHashTable) pairs = pair_directives(baseline->directives, files);
    for (unsigned i = 0; i < files->len; i++) {
        file_silence(files->pdata[i], SILENCER_BASELINE, is_accepted, baseline->accepted);
        add_regressions(baseline->arena, files->pdata[i], pairs);
    }
}

void baseline_free(Baseline *baseline)
{
    g_hash_table_unref(baseline->accepted);
    arena_free(baseline->arena);
    g_free(baseline);
}
