/* A file's name stands for the program, the scanner's settings, the source with its flags, and the pass. The
 * file holds a checksum, a record in JSON, and behind a null byte any object file. */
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

/* Of the first pass. */
typedef struct {
    GPtrArray *inputs;        /* Input: the source first */
    const char *surroundings; /* a digest of what else a search for those finds */
    FileReport *report;
    bool is_finished;
} Record;

/* Of the second. */
typedef struct {
    const char *stamp;
    const char *links;  /* the plan's digest */
    bool cites_callees; /* so their places count too */
    FileReport *report;
} LinkedRecord;

// clang-format off
static const Schema input_schema = STRUCT_OF(Input,
    MEMBER("path", Input, path, &bytes_schema),
    MEMBER("digest", Input, digest, &text_schema));

static const Schema record_schema = STRUCT_OF(Record,
    MEMBER("inputs", Record, inputs, MAP_OF(&input_schema)),
    MEMBER("surroundings", Record, surroundings, &text_schema),
    MEMBER("report", Record, report, POINTER_TO(&file_schema)),
    MEMBER("is_finished", Record, is_finished, &bool_schema));

static const Schema linked_schema = STRUCT_OF(LinkedRecord,
    MEMBER("stamp", LinkedRecord, stamp, &text_schema),
    MEMBER("links", LinkedRecord, links, &text_schema),
    MEMBER("cites_callees", LinkedRecord, cites_callees, &bool_schema),
    MEMBER("report", LinkedRecord, report, POINTER_TO(&file_schema)));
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

static char *place_of(const Cache *cache, const Source *source, const char *pass)
{
    g_autofree char *flags = source->flags ? g_strjoinv("\n", source->flags) : NULL;
    g_autofree char *all = g_strjoin("\n\n", cache->identity, pass, source->path, flags, NULL),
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

/* What a file of the cache holds. */
typedef struct {
    const void *record; /* NULL if the file is missing or damaged */
    const char *checksum;
    GBytes *object_file; /* or NULL */
} Entry;

static Entry read_entry(Arena *arena, const char *place, const Schema *schema)
{
    char *text = NULL;
    size_t size = 0;
    if (!g_file_test(place, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(place, &text, &size, NULL))
        return (Entry){0};
    g_autoptr(GBytes) all = g_bytes_new_take(text, size);
    g_autofree char *checksum = size > DIGITS ? input_digest(text + DIGITS, size - DIGITS) : NULL;
    if (!checksum || !g_str_has_prefix(text, checksum))
        return (Entry){0};
    if (age_in_days(place) > 0)
        (void)g_utime(place, NULL);
    size_t start = strlen(text) + 1;
    return (Entry){schema_parse(arena, schema, text + DIGITS, NULL), arena_printf(arena, "%s", checksum),
                   start < size ? g_bytes_new_from_bytes(all, start, size - start) : NULL};
}

/* Returns its checksum. */
static const char *write_entry(Arena *arena, const char *place, const Schema *schema, const Entry *entry)
{
    g_autofree char *record = schema_print_line(schema, entry->record);
    g_autoptr(GString) text = g_string_new(record);
    if (entry->object_file)
        g_string_append_len(g_string_append_c(text, 0), g_bytes_get_data(entry->object_file, NULL),
                            (gssize)g_bytes_get_size(entry->object_file));
    g_autofree char *checksum = input_digest(text->str, text->len);
    g_string_prepend(text, checksum);
    (void)g_file_set_contents_full(place, text->str, (gssize)text->len,
                                   G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600,
                                   NULL);
    return arena_printf(arena, "%s", checksum);
}

static bool is_current(Cache *cache, const Source *source, const Record *record)
{
    for (unsigned i = 0; i < record->inputs->len; i++) {
        const Input *input = record->inputs->pdata[i];
        const Text *now = text_now(cache, input->path);
        if (!now || !g_str_equal(now->digest, input->digest))
            return false;
    }
    g_autofree char *surroundings = surroundings_of(cache, source, record->inputs);
    return record->inputs->len > 0 && g_strcmp0(record->surroundings, surroundings) == 0;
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

Compiled cache_compile(Arena *arena, Cache *cache, const Source *source, bool is_alone, const char **stamp)
{
    g_autofree char *place = place_of(cache, source, is_alone ? "alone" : "compiled");
    Entry known = source->fault ? (Entry){0} : read_entry(arena, place, &record_schema);
    const Record *record = known.record;
    if (record && is_current(cache, source, record)) {
        *stamp = known.checksum;
        return (Compiled){record->report, record->is_finished, known.object_file};
    }
    g_clear_pointer(&known.object_file, g_bytes_unref);
    GPtrArray *inputs = arena_list(arena);
    Compiled compiled = compile_source(arena, cache->scanner, source, is_alone, inputs);
    g_autofree char *surroundings =
        inputs->len == 0 || lacks_a_file(compiled.file) ? NULL : surroundings_of(cache, source, inputs);
    Entry entry = {&(Record){inputs, surroundings, compiled.file, compiled.is_finished}, NULL,
                   compiled.object_file};
    *stamp = surroundings ? write_entry(arena, place, &record_schema, &entry) : NULL;
    return compiled;
}

static bool cites_callees(const FileReport *report, const LinkPlan *plan)
{
    const GPtrArray *paths = link_plan_paths(plan);
    for (unsigned i = 0; i < paths->len; i++)
        if (file_cites(report, paths->pdata[i]))
            return true;
    return false;
}

FileReport *cache_scan_linked(Arena *arena, const Cache *cache, const Source *source, const char *stamp,
                              const Archive *archive, const LinkPlan *plan)
{
    g_autofree char *place = place_of(cache, source, "linked");
    Entry entry = read_entry(arena, place, &linked_schema);
    const LinkedRecord *known = entry.record;
    g_clear_pointer(&entry.object_file, g_bytes_unref);
    g_autofree char *now = known ? link_plan_digest(plan, known->cites_callees) : NULL;
    if (known && g_str_equal(known->stamp, stamp) && g_str_equal(known->links, now))
        return known->report;
    FileReport *report = scan_linked(arena, cache->scanner, source, archive, plan);
    bool cites = cites_callees(report, plan);
    g_autofree char *links = link_plan_digest(plan, cites);
    if (report->status != FILE_FAILED)
        write_entry(arena, place, &linked_schema,
                    &(Entry){.record = &(LinkedRecord){stamp, links, cites, report}});
    return report;
}
