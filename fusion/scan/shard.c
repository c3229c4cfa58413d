#include "fusion/scan/shard.h"

#include "fusion/io/json.h"
#include "fusion/io/paths.h"
#include "fusion/report/codec.h"

#include <string.h>

#define FORMAT_NAME "loopjury-shard"

enum { FORMAT_VERSION = 1, MAX_SHARDS = 1000000, LISTED_SHARDS = 10 };

typedef enum { COMMAND_SCAN, COMMAND_CHECK, COMMAND_COUNT } Command;

typedef struct {
    const char *format;
    unsigned version, number, count;
    Command command;
    Level fail_on;
    const char *digest;
    Omissions omissions;
    bool fails_on_unread, allows_empty;
    GPtrArray *inputs;
    GPtrArray *units; /* FileReport */
} Shard;

static const char *command_name(Command command)
{
    return command == COMMAND_CHECK ? "check" : "scan";
}

DEFINE_ENUM_SCHEMA(command, Command, COMMAND_COUNT);
DEFINE_ENUM_SCHEMA(level, Level, LEVEL_COUNT);

/* Behind these stands "md5", their checksum. */
// clang-format off
static const Schema shard_schema = STRUCT_OF(Shard,
    MEMBER("format", Shard, format, &text_schema),
    MEMBER("version", Shard, version, &count_schema),
    MEMBER("shard", Shard, number, &count_schema),
    GROUP("run", Shard,
        MEMBER("shards", Shard, count, &count_schema),
        MEMBER("command", Shard, command, &command_schema),
        MEMBER("fail_on", Shard, fail_on, &level_schema),
        MEMBER("digest", Shard, digest, &text_schema),
        INLINE(Shard, omissions, &omissions_schema),
        MEMBER("fail_on_unread", Shard, fails_on_unread, OPTIONAL(&bool_schema)),
        MEMBER("allow_empty", Shard, allows_empty, OPTIONAL(&bool_schema))),
    MEMBER("inputs", Shard, inputs, OPTIONAL(&path_list_schema)),
    MEMBER("entries", Shard, units, LIST_OF(&file_schema)));
// clang-format on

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

char *shard_text(const loopjury_scanner *scanner, const RunSettings *settings, const GPtrArray *sources,
                 unsigned number, unsigned count, GPtrArray *units)
{
    g_autofree char *digest = digest_of_run(scanner, sources);
    Shard shard = {.format = FORMAT_NAME,
                   .version = FORMAT_VERSION,
                   .number = number,
                   .count = count,
                   .command = settings->is_check ? COMMAND_CHECK : COMMAND_SCAN,
                   .fail_on = settings->fail_on,
                   .digest = digest,
                   .omissions = settings->omissions,
                   .fails_on_unread = settings->fails_on_unread,
                   .allows_empty = settings->allows_empty,
                   .inputs = settings->inputs,
                   .units = units};
    g_autoptr(cJSON) tree = json_encode(&shard_schema, &shard);
    g_autofree char *checksum = checksum_of(tree);
    json_add_text(tree, "md5", checksum);
    return json_printed(tree);
}

/* No shard is made by a scanner that skips them, and the views count on that. */
static bool has_verdicts(const GPtrArray *files)
{
    for (unsigned i = 0; files && i < files->len; i++) {
        const FileReport *file = files->pdata[i];
        for (unsigned j = 0; j < file->loops->len; j++)
            if (!((const LoopReport *)file->loops->pdata[j])->verdict)
                return false;
        if (!has_verdicts(file->headers))
            return false;
    }
    return true;
}

static const Shard *shard_read(Arena *arena, const char *path, GError **error)
{
    g_autoptr(cJSON) tree = json_read(path, error);
    if (!tree)
        return NULL;
    g_autoptr(cJSON) stated = cJSON_DetachItemFromObject(tree, "md5");
    g_autofree char *checksum = checksum_of(tree);
    g_autoptr(GError) fault = NULL;
    const Shard *shard = json_decode(arena, &shard_schema, tree, &fault);
    if (!json_is(tree, "format", FORMAT_NAME))
        fail_at(error, path, 0, "not a shard; `--shard K/N` writes one");
    else if (json_count(tree, "version") != FORMAT_VERSION)
        fail_at(error, path, 0, "a newer loopjury is needed for this shard");
    else if (g_strcmp0(cJSON_GetStringValue(stated), checksum) != 0)
        fail_at(error, path, 0, "the shard is damaged: its contents do not match its checksum");
    else if (!shard)
        fail_at(error, path, 0, "the shard is damaged, or of a newer loopjury: %s", fault->message);
    else if (shard->number == 0 || shard->number > shard->count || shard->count > MAX_SHARDS)
        fail_at(error, path, 0, "the shard is damaged: there is no shard %u of %u", shard->number,
                shard->count);
    else if (!has_verdicts(shard->units))
        fail_at(error, path, 0, "the shard is damaged: a loop's `static` is null");
    else
        return shard;
    return NULL;
}

static bool is_same_run(const Shard *a, const Shard *b)
{
    return a->count == b->count && a->command == b->command && a->fail_on == b->fail_on &&
           g_str_equal(a->digest, b->digest) && a->fails_on_unread == b->fails_on_unread &&
           a->allows_empty == b->allows_empty &&
           memcmp(a->omissions.counts, b->omissions.counts, sizeof a->omissions.counts) == 0;
}

static bool has_all(GPtrArray *const *by_number, unsigned count, GError **error)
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

GPtrArray *shards_read(Arena *arena, const char *const *paths, RunSettings *settings, GError **error)
{
    g_autoptr(GPtrArray) shards = g_ptr_array_new();
    for (const char *const *path = paths; *path; path++) {
        const Shard *shard = shard_read(arena, *path, error);
        if (!shard)
            return NULL;
        g_ptr_array_add(shards, (void *)shard);
    }
    const Shard *first = shards->pdata[0];
    unsigned count = first->count;
    g_autofree GPtrArray **by_number = g_new0(GPtrArray *, count);
    for (unsigned i = 0; i < shards->len; i++) {
        const Shard *shard = shards->pdata[i];
        bool is_alike = is_same_run(shard, first);
        if (!is_alike || by_number[shard->number - 1]) {
            if (is_alike)
                fail_at(error, paths[i], 0, "shard %u of %u is given twice", shard->number, count);
            else
                fail_at(error, paths[i], 0,
                        "it is of another run than %s: the number of shards, the files or the options differ",
                        paths[0]);
            return NULL;
        }
        by_number[shard->number - 1] = shard->units;
    }
    if (!has_all(by_number, count, error))
        return NULL;
    *settings = (RunSettings){first->command == COMMAND_CHECK, first->fail_on,      first->omissions,
                              first->fails_on_unread,          first->allows_empty, arena_list(arena)};
    for (unsigned i = 0; i < shards->len; i++)
        if (((const Shard *)shards->pdata[i])->inputs)
            g_ptr_array_extend(settings->inputs, ((const Shard *)shards->pdata[i])->inputs, NULL, NULL);
    GPtrArray *units = arena_list(arena);
    for (unsigned i = 0; i / count < by_number[i % count]->len; i++)
        g_ptr_array_add(units, by_number[i % count]->pdata[i / count]);
    return units;
}
