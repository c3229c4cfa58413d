/* A file's name stands for the program, the scanner's settings, and the source with its flags. The file holds
 * a checksum, the digests of all that was included, one of what else a search for those finds, and the
 * report. */
#include "cli/driver/cache.h"

#include "cli/driver/header_names.h"
#include "frontend/parse.h"
#include "fusion/io/paths.h"
#include "fusion/report/codec.h"

#include <glib/gstdio.h>
#include <string.h>
#include <time.h>
#include <utime.h>

#define FORMAT_FOLDER "1"

enum { DIGITS = 32, DAY_SECONDS = 24 * 60 * 60, KEPT_DAYS = 30 };

struct Cache {
    const loopjury_scanner *scanner;
    char *folder, *identity;
    GHashTable *texts;    /* path -> Text */
    GHashTable *listings; /* folder -> the set of its names; NULL if it cannot be listed */
};

typedef struct {
    char *digest;
    GPtrArray *names; /* by header_names */
} Text;

typedef struct {
    GPtrArray *inputs; /* Input: the source first */
    const char *surroundings;
    FileReport *report;
} Record;

// clang-format off
static const Schema input_schema = STRUCT_OF(Input,
    MEMBER("path", Input, path, &bytes_schema),
    MEMBER("digest", Input, digest, &text_schema));

static const Schema record_schema = STRUCT_OF(Record,
    MEMBER("inputs", Record, inputs, MAP_OF(&input_schema)),
    MEMBER("surroundings", Record, surroundings, &text_schema),
    MEMBER("report", Record, report, POINTER_TO(&file_schema)));
// clang-format on

static long age_in_days(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 ? (long)((time(NULL) - status.st_mtime) / DAY_SECONDS) : G_MAXLONG;
}

/* Once a day, records that have lain unused are deleted. */
static void sweep(const char *folder)
{
    g_autofree char *stamp = g_build_filename(folder, ".swept", NULL);
    if (age_in_days(stamp) < 1 ||
        !g_file_set_contents_full(stamp, "", 0, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL))
        return;
    g_autoptr(GPtrArray) paths = folder_entries(folder);
    for (unsigned i = 0; paths && i < paths->len; i++)
        if (age_in_days(paths->pdata[i]) > KEPT_DAYS)
            (void)g_unlink(paths->pdata[i]);
}

static const char *variable(const char *name)
{
    return g_getenv(name) ? g_getenv(name) : "";
}

static void text_free(void *data)
{
    Text *text = data;
    g_clear_pointer(&text->names, g_ptr_array_unref);
    g_free(text->digest);
    g_free(text);
}

static void listing_free(void *names)
{
    if (names)
        g_hash_table_unref(names);
}

Cache *cache_new(const loopjury_scanner *scanner)
{
    GStatBuf program = {0};
    (void)g_stat("/proc/self/exe", &program);
    g_autofree char *settings = scanner_digest(scanner), *here = g_get_current_dir();
    Cache *cache = g_new(Cache, 1);
    *cache = (Cache){scanner, g_build_filename(g_get_user_cache_dir(), "loopjury", FORMAT_FOLDER, NULL),
                     g_strdup_printf("%s\n%s\n%lld %lld.%ld\n%s\n%s\n%s\n%s\n%s", g_get_prgname(), settings,
                                     (long long)program.st_size, (long long)program.st_mtime,
                                     program.st_mtim.tv_nsec, here,
                                     scanner->config.folder ? scanner->config.folder : "", variable("CPATH"),
                                     variable("C_INCLUDE_PATH"), variable("LOOPJURY_CONFIRM")),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, text_free),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, listing_free)};
    if (g_mkdir_with_parents(cache->folder, 0700) == 0)
        sweep(cache->folder);
    return cache;
}

void cache_free(Cache *cache)
{
    g_free(cache->folder);
    g_free(cache->identity);
    g_hash_table_unref(cache->texts);
    g_hash_table_unref(cache->listings);
    g_free(cache);
}

static char *place_of(const Cache *cache, const Source *source)
{
    g_autofree char *flags = source->flags ? g_strjoinv("\n", source->flags) : NULL;
    g_autofree char *all = g_strjoin("\n\n", cache->identity, source->path, flags, NULL),
                    *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
    return g_build_filename(cache->folder, name, NULL);
}

/* NULL if the file cannot be read. */
static const Text *text_now(Cache *cache, const char *path)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (!g_hash_table_contains(cache->texts, path) && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        g_file_get_contents(path, &bytes, &size, NULL)) {
        Text text = {input_digest(bytes, size), strlen(bytes) == size ? header_names(bytes) : NULL};
        g_hash_table_insert(cache->texts, g_strdup(path), g_memdup2(&text, sizeof text));
    }
    return g_hash_table_lookup(cache->texts, path);
}

static GHashTable *listing_of(Cache *cache, const char *folder)
{
    if (!g_hash_table_contains(cache->listings, folder)) {
        g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
        GHashTable *names = entries || !g_file_test(folder, G_FILE_TEST_IS_DIR)
                                ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)
                                : NULL;
        for (const char *name = entries ? g_dir_read_name(entries) : NULL; name;
             name = g_dir_read_name(entries))
            g_hash_table_add(names, g_strdup(name));
        g_hash_table_insert(cache->listings, g_strdup(folder), names);
    }
    return g_hash_table_lookup(cache->listings, folder);
}

/* Where the preprocessor may have looked for a file, and under which names. Both are in the order of adding.
 */
typedef struct {
    Arena *arena;
    GHashTable *known;
    GPtrArray *folders, *names;
    GPtrArray *heads; /* of each name, its first part; NULL for `.`, `..` and the root */
} Lookups;

static void add_folder(Lookups *lookups, const char *folder)
{
    const char *key = arena_printf(lookups->arena, "%s/", folder);
    if (g_hash_table_add(lookups->known, (void *)key))
        g_ptr_array_add(lookups->folders, (void *)key);
}

static void add_name(Lookups *lookups, const char *name)
{
    if (g_hash_table_contains(lookups->known, name))
        return;
    char *copy = arena_copy(lookups->arena, name, strlen(name) + 1);
    g_hash_table_add(lookups->known, copy);
    g_ptr_array_add(lookups->names, copy);
    g_ptr_array_add(lookups->heads,
                    strchr("./", name[0])
                        ? NULL
                        : (void *)arena_printf(lookups->arena, "%.*s", (int)strcspn(name, "/"), name));
}

static bool add_names(Lookups *lookups, const GPtrArray *names)
{
    for (unsigned i = 0; names && i < names->len; i++)
        add_name(lookups, names->pdata[i]);
    return names != NULL;
}

static bool add_flags(Cache *cache, Lookups *lookups, const Source *source)
{
    g_auto(GStrv) flags = flags_joined(source->flags, cache->scanner->flags),
                  folders = flags_search_folders(flags);
    add_folder(lookups, "."); /* for -include */
    for (char **folder = folders; *folder; folder++)
        add_folder(lookups, *folder);
    g_autofree char *definitions = g_strjoinv("\n#define X ", flags);
    g_autoptr(GPtrArray) names = header_names(definitions);
    return add_names(lookups, names);
}

/* A macro or a flag may have named a header, by any end of its path. */
static bool add_input(Cache *cache, Lookups *lookups, const char *path, bool is_header)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (!g_str_has_prefix(path, "/usr/include/"))
        add_folder(lookups, folder);
    for (const char *end = is_header ? path : NULL; end; end = strchr(end, '/')) {
        end += strspn(end, "/");
        add_name(lookups, end);
    }
    const Text *text = text_now(cache, path);
    return text && add_names(lookups, text->names);
}

static void add_found(Cache *cache, GChecksum *checksum, const Lookups *lookups, const char *folder)
{
    GHashTable *listing = listing_of(cache, folder);
    for (unsigned i = 0; i < lookups->names->len; i++) {
        const char *name = lookups->names->pdata[i], *head = lookups->heads->pdata[i];
        if (head && listing && !g_hash_table_contains(listing, head))
            continue;
        g_autofree char *path = g_strconcat(name[0] == '/' ? "" : folder, name, NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        /* A header is reported, and excluded, under the name that its links lead to. */
        g_autofree char *real = g_str_has_prefix(path, "/usr/") ? g_strdup("") : path_real(path);
        g_checksum_update(checksum, (const guchar *)path, (gssize)strlen(path) + 1);
        g_checksum_update(checksum, (const guchar *)real, (gssize)strlen(real) + 1);
    }
}

/* A new file may be found in place of one that was included, or where __has_include found none. So this
 * covers what each name finds in each folder. NULL if the names are not known. */
static char *surroundings_of(Cache *cache, const Source *source, const GPtrArray *inputs)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    Lookups lookups = {arena, known, arena_list(arena), arena_list(arena), arena_list(arena)};
    if (!add_flags(cache, &lookups, source))
        return NULL;
    for (unsigned i = 0; i < inputs->len; i++)
        if (!add_input(cache, &lookups, ((const Input *)inputs->pdata[i])->path, i > 0))
            return NULL;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    for (unsigned i = 0; i < lookups.folders->len; i++)
        add_found(cache, checksum, &lookups, lookups.folders->pdata[i]);
    return g_strdup(g_checksum_get_string(checksum));
}

static FileReport *recall(Arena *arena, Cache *cache, const Source *source, const char *place)
{
    g_autofree char *text = read_whole(place, NULL);
    g_autofree char *checksum = text && strlen(text) > DIGITS
                                    ? g_compute_checksum_for_string(G_CHECKSUM_MD5, text + DIGITS, -1)
                                    : NULL;
    const Record *record = checksum && g_str_has_prefix(text, checksum)
                               ? schema_parse(arena, &record_schema, text + DIGITS, NULL)
                               : NULL;
    if (!record || record->inputs->len == 0)
        return NULL;
    for (unsigned i = 0; i < record->inputs->len; i++) {
        const Input *input = record->inputs->pdata[i];
        const Text *now = text_now(cache, input->path);
        if (!now || !g_str_equal(now->digest, input->digest))
            return NULL;
    }
    g_autofree char *surroundings = surroundings_of(cache, source, record->inputs);
    if (age_in_days(place) > 0)
        (void)g_utime(place, NULL);
    return g_strcmp0(record->surroundings, surroundings) == 0 ? record->report : NULL;
}

/* What is missing may come to be anywhere. */
static bool lacks_a_file(const FileReport *report)
{
    for (unsigned i = 0; i < report->errors->len; i++) {
        const ErrorReport *error = report->errors->pdata[i];
        if (strstr(error->message, "file not found") || strstr(error->message, "cannot open"))
            return true;
    }
    return false;
}

FileReport *cache_scan(Arena *arena, Cache *cache, const Source *source)
{
    g_autofree char *place = place_of(cache, source);
    FileReport *report = source->fault ? NULL : recall(arena, cache, source, place);
    if (report)
        return report;
    GPtrArray *inputs = arena_list(arena);
    report = scan_file(arena, cache->scanner, source, inputs);
    if (inputs->len == 0 || lacks_a_file(report))
        return report;
    g_autofree char *surroundings = surroundings_of(cache, source, inputs);
    if (!surroundings)
        return report;
    g_autofree char *body = schema_print_line(&record_schema, &(Record){inputs, surroundings, report}),
                    *checksum = g_compute_checksum_for_string(G_CHECKSUM_MD5, body, -1),
                    *text = g_strconcat(checksum, body, NULL);
    (void)g_file_set_contents_full(
        place, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL);
    return report;
}
