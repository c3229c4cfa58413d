#include "bench/oracle/layout.h"

#include "bench/oracle/cxx_form.h"
#include "bench/oracle/helpers.h"

#include <string.h>

enum { FIRST_LINE = 200 }; /* behind any file's helpers */

typedef enum { FILE_MAIN, FILE_AWAY, FILE_ONE, FILE_TWO, FILE_DECOY, FILE_HEADER, FILE_COUNT } File;

static const char *const file_names[FILE_COUNT] = {"plain.c", "rest.c",  "one.c",
                                                   "two.c",   "decoy.c", "helpers.h"};

static const char data_definitions[] =
    "unsigned a[LENGTH], b[LENGTH], grid[GRID][GRID], bins[8], total, gain;\n"
    "int key[LENGTH], starts[GRID];\n";

static bool is_own(const Helper *helper)
{
    return g_str_has_prefix(helper->text, "static ");
}

/* Of a function, all before its body; of a variable, all before its value. */
static int head_length(const Helper *helper)
{
    return (int)strcspn(helper->text, "={") - 1;
}

static bool is_function(const Helper *helper)
{
    return helper->text[head_length(helper) + 1] == '{';
}

static void name_twins(GString *text, bool is_split)
{
    static const char *const suffixes[][2] = {{"@ONE", "_one"}, {"@TWO", "_two"}, {"@MAIN", "_main"}};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        g_string_replace(text, suffixes[i][0], is_split ? "" : suffixes[i][1], 0);
}

void append_helpers(GString *file, const char *linkage)
{
    g_string_append(file, helper_types);
    for (const Helper *helper = helpers; helper < helpers + helper_count; helper++)
        if (helper->home != HOME_DECOY && !is_own(helper) && is_function(helper))
            g_string_append_printf(file, "%s%.*s;\n", linkage, head_length(helper), helper->text);
    for (const Helper *helper = helpers; helper < helpers + helper_count; helper++)
        if (helper->home != HOME_DECOY)
            g_string_append_printf(file, "%s%s\n", is_own(helper) ? "" : linkage, helper->text);
    name_twins(file, false);
}

/* Where a helper is defined, and what stands before it. An inline definition also needs an external one
 * (C11 6.7.4p7). */
typedef struct {
    File file;
    const char *specifiers;
} Placement;

static Placement placement_of(const Helper *helper, unsigned layout)
{
    static const Placement any[] = {{FILE_ONE, ""},
                                    {FILE_HEADER, "static inline "},
                                    {FILE_TWO, ""},
                                    {FILE_HEADER, "inline "},
                                    {FILE_ONE, ""}};
    static const File homes[] = {
        [HOME_MAIN] = FILE_MAIN, [HOME_ONE] = FILE_ONE, [HOME_TWO] = FILE_TWO, [HOME_DECOY] = FILE_DECOY};
    return helper->home == HOME_ANY ? any[((size_t)(helper - helpers) + layout) % G_N_ELEMENTS(any)]
                                    : (Placement){homes[helper->home], ""};
}

static void split_helpers(GString *const *files, unsigned layout)
{
    g_string_append(g_string_append(files[FILE_HEADER], "#include \"data.h\"\n"), helper_types);
    for (File file = FILE_MAIN; file <= FILE_TWO; file++)
        g_string_append(files[file], "#include \"helpers.h\"\n");
    g_string_append(files[FILE_TWO], data_definitions);
    for (const Helper *helper = helpers; helper < helpers + helper_count; helper++)
        if (helper->home != HOME_DECOY && !is_own(helper))
            g_string_append_printf(files[FILE_HEADER], "%s%.*s;\n",
                                   is_function(helper) ? placement_of(helper, layout).specifiers : "extern ",
                                   head_length(helper), helper->text);
    for (const Helper *helper = helpers; helper < helpers + helper_count; helper++) {
        Placement place = placement_of(helper, layout);
        g_string_append_printf(files[place.file], "%s%s\n", place.specifiers, helper->text);
        if (g_str_equal(place.specifiers, "inline "))
            g_string_append_printf(files[FILE_ONE], "extern %.*s;\n", head_length(helper), helper->text);
    }
    for (File file = 0; file < FILE_COUNT; file++)
        name_twins(files[file], true);
}

static int count_lines(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

int *sample_starts(const Batch *batch)
{
    int *starts = g_new(int, batch->count + 1);
    starts[0] = FIRST_LINE;
    for (unsigned i = 0; i < batch->count; i++)
        starts[i + 1] = starts[i] + count_lines(batch->samples[i].text);
    return starts;
}

static void pad(GString *file)
{
    int lines = count_lines(file->str);
    g_assert(lines < FIRST_LINE);
    for (; lines < FIRST_LINE - 1; lines++)
        g_string_append_c(file, '\n');
}

/* Each line goes to one file, and the other gets an empty one. */
static void append_sample(GString *const *files, const char *text, bool is_split)
{
    File file = FILE_MAIN;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        if (is_split && g_str_has_prefix(text, AWAY_COMMENT))
            file = FILE_AWAY;
        g_string_append_len(files[file], text, end - text);
        if (g_str_has_prefix(text, BACK_COMMENT))
            file = FILE_MAIN;
        g_string_append_c(files[FILE_MAIN], '\n');
        g_string_append_c(files[FILE_AWAY], '\n');
    }
}

cJSON *batch_ask(const Batch *batch, const char *command, const char *includes, bool is_split)
{
    GString *files[FILE_COUNT];
    for (File file = 0; file < FILE_COUNT; file++)
        files[file] = g_string_new(file <= FILE_AWAY ? includes : "");
    for (File file = 0; file <= FILE_AWAY && batch->is_cxx; file++)
        g_string_append(files[file], cxx_prelude);
    if (is_split)
        split_helpers(files, batch->layout);
    else
        append_helpers(files[FILE_MAIN], batch->is_split ? "" : "static ");
    pad(files[FILE_MAIN]);
    pad(files[FILE_AWAY]);
    for (unsigned i = 0; i < batch->count; i++) {
        g_autoptr(GString) text = plain_text(batch, &batch->samples[i], i);
        append_sample(files, text->str, is_split);
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, batch->loopjury, command, "--no-mlm", "--no-cache", "-j", "1",
                            "--format", "json", NULL);
    for (File file = 0; file < FILE_COUNT; file++) {
        if (is_split || file == FILE_MAIN)
            batch_write(batch, file_names[file], files[file]);
        if ((is_split || file == FILE_MAIN) && file != FILE_HEADER)
            g_strv_builder_add(builder, file_names[file]);
        g_string_free(files[file], TRUE);
    }
    g_strv_builder_add_many(builder, "--", "-I", ORACLE_HEADERS, batch->is_cxx ? "-xc++" : NULL, NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autofree char *json = batch_output(batch, (const char *const *)arguments, 1);
    cJSON *report = cJSON_Parse(json);
    g_assert(g_str_equal(member(member(report, "files")->child, "path")->valuestring, file_names[FILE_MAIN]));
    return report;
}
