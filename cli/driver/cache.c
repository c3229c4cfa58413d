/* A file's name stands for the program, the scanner's settings, and the source with its flags. The file holds
 * a checksum, the digests of all that was included, the names that could shadow those, and the report. */
#include "cli/driver/cache.h"

#include "frontend/parse.h"
#include "fusion/io/paths.h"
#include "fusion/report/codec.h"

#include <glib/gstdio.h>
#include <string.h>
#include <time.h>
#include <utime.h>

#define FORMAT_FOLDER "1"

enum { DIGITS = 32, MAX_INCLUDE_DEPTH = 4, DAY_SECONDS = 24 * 60 * 60, KEPT_DAYS = 30 };

struct Cache {
    const loopjury_scanner *scanner;
    char *folder, *identity;
    GHashTable *digests;  /* path -> text */
    GHashTable *listings; /* folder -> GPtrArray of paths */
};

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

Cache *cache_new(const loopjury_scanner *scanner)
{
    GStatBuf program = {0};
    (void)g_stat("/proc/self/exe", &program);
    g_autofree char *settings = scanner_digest(scanner), *here = g_get_current_dir();
    Cache *cache = g_new(Cache, 1);
    *cache = (Cache){
        scanner, g_build_filename(g_get_user_cache_dir(), "loopjury", FORMAT_FOLDER, NULL),
        g_strdup_printf("%s\n%s\n%lld %lld.%ld\n%s\n%s\n%s\n%s\n%s", g_get_prgname(), settings,
                        (long long)program.st_size, (long long)program.st_mtime, program.st_mtim.tv_nsec,
                        here, scanner->config.folder ? scanner->config.folder : "", variable("CPATH"),
                        variable("C_INCLUDE_PATH"), variable("LOOPJURY_CONFIRM")),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    if (g_mkdir_with_parents(cache->folder, 0700) == 0)
        sweep(cache->folder);
    return cache;
}

void cache_free(Cache *cache)
{
    g_free(cache->folder);
    g_free(cache->identity);
    g_hash_table_unref(cache->digests);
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

static const char *digest_now(Cache *cache, const char *path)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    if (!g_hash_table_contains(cache->digests, path) && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        g_file_get_contents(path, &text, &size, NULL))
        g_hash_table_insert(cache->digests, g_strdup(path), input_digest(text, size));
    return g_hash_table_lookup(cache->digests, path);
}

static void add_listing(Cache *cache, GChecksum *checksum, const char *folder, GHashTable *names,
                        unsigned depth)
{
    if (!g_hash_table_contains(cache->listings, folder)) {
        GPtrArray *listed = folder_entries(folder);
        g_hash_table_insert(cache->listings, g_strdup(folder), listed ? listed : g_ptr_array_new());
    }
    const GPtrArray *paths = g_hash_table_lookup(cache->listings, folder);
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        bool is_named = g_hash_table_contains(names, strrchr(path, '/') + 1),
             is_header = g_str_has_suffix(path, ".h");
        if (is_named || is_header)
            g_checksum_update(checksum, (const guchar *)path, (gssize)strlen(path) + 1);
        if (is_named && !is_header && depth < MAX_INCLUDE_DEPTH)
            add_listing(cache, checksum, path, names, depth + 1);
    }
}

static void add_search_folders(GPtrArray *folders, char *const *flags)
{
    static const char *const options[] = {"-I", "-iquote", "-isystem", "-idirafter"};
    for (; flags && *flags; flags++)
        for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
            if (g_str_has_prefix(*flags, options[i]) && ((*flags)[strlen(options[i])] || flags[1]))
                g_ptr_array_add(
                    folders, g_strdup((*flags)[strlen(options[i])] ? *flags + strlen(options[i]) : flags[1]));
}

/* A new file may be found in place of one that was included. So this covers the headers of each folder that
 * is searched, and whatever is named there like a part of an included path. */
static char *surroundings_of(Cache *cache, const Source *source, const GPtrArray *inputs)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *variables = g_strjoin(":", "/usr/local/include", variable("CPATH"),
                                           variable("C_INCLUDE_PATH"), variable("LOOPJURY_CONFIRM"), NULL);
    g_auto(GStrv) implied = g_strsplit(variables, ":", -1);
    for (char **folder = implied; *folder; folder++)
        g_ptr_array_add(folders, g_strdup(*folder));
    add_search_folders(folders, source->flags);
    add_search_folders(folders, cache->scanner->flags);
    for (unsigned i = 0; i < inputs->len; i++) {
        const char *path = ((const Input *)inputs->pdata[i])->path;
        g_auto(GStrv) parts = g_strsplit(path, "/", -1);
        for (char **part = parts; *part && i > 0; part++)
            g_hash_table_add(names, g_strdup(*part));
        if (!g_str_has_prefix(path, "/usr/include/") && !g_str_has_prefix(path, "/usr/lib/"))
            g_ptr_array_add(folders, g_path_get_dirname(path));
    }
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    for (unsigned i = 0; i < folders->len; i++)
        if (g_hash_table_add(seen, folders->pdata[i]))
            add_listing(cache, checksum, folders->pdata[i], names, 1);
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
        if (g_strcmp0(digest_now(cache, input->path), input->digest) != 0)
            return NULL;
    }
    g_autofree char *surroundings = surroundings_of(cache, source, record->inputs);
    if (age_in_days(place) > 0)
        (void)g_utime(place, NULL);
    return g_str_equal(record->surroundings, surroundings) ? record->report : NULL;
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
    g_autofree char *body = schema_print_line(&record_schema, &(Record){inputs, surroundings, report}),
                    *checksum = g_compute_checksum_for_string(G_CHECKSUM_MD5, body, -1),
                    *text = g_strconcat(checksum, body, NULL);
    (void)g_file_set_contents_full(
        place, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL);
    return report;
}
