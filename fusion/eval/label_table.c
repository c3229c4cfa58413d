#include "fusion/eval/label_table.h"

#include "frontend/ast/pattern.h"
#include "fusion/io/csv_reader.h"
#include "fusion/io/paths.h"

#include <string.h>

enum { COLUMN_FILE, COLUMN_LINE, COLUMN_LABEL, COLUMN_COLUMN, COLUMN_SUITE, COLUMN_LABELLER, KNOWN_COLUMNS };
enum { NEEDED_COLUMNS = COLUMN_COLUMN };

static const char *const headings[KNOWN_COLUMNS] = {"file",   "line",  "label",
                                                    "column", "suite", "labelled_by"};

typedef struct {
    LabelTable *table;
    const char *const *folders;
    unsigned known[KNOWN_COLUMNS]; /* where each stands in a record; 0 if nowhere */
    GArray *tools;                 /* likewise */
    const GPtrArray *record;
    GError **error;
} Reading;

static unsigned record_line(const GPtrArray *record)
{
    return (unsigned)g_ascii_strtoull(record->pdata[0], NULL, 10);
}

static const char *cell_at(const Reading *reading, unsigned at)
{
    return at > 0 && at < reading->record->len ? reading->record->pdata[at] : "";
}

static bool read_headings(Reading *reading)
{
    LabelTable *table = reading->table;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 1; i < reading->record->len; i++) {
        g_autofree char *valid = g_utf8_make_valid(cell_at(reading, i), -1),
                        *lower = g_ascii_strdown(valid, -1);
        const char *name = arena_printf(table->arena, "%s", lower);
        unsigned column = 0;
        while (column < KNOWN_COLUMNS && !g_str_equal(headings[column], name))
            column++;
        if (name[0] && !g_hash_table_add(seen, (void *)name))
            return fail_at(reading->error, table->path, record_line(reading->record),
                           "two columns are named `%s`", name);
        if (column < KNOWN_COLUMNS) {
            reading->known[column] = i;
        } else if (name[0]) {
            g_ptr_array_add(table->tools, (void *)name);
            g_array_append_val(reading->tools, i);
        }
    }
    for (unsigned column = 0; column < NEEDED_COLUMNS; column++)
        if (reading->known[column] == 0)
            return fail_at(reading->error, table->path, record_line(reading->record),
                           "the first row must name the columns `file`, `line` and `label`, and lacks `%s`",
                           headings[column]);
    return true;
}

bool label_table_answer(const char *cell, Answer *answer)
{
    static const char *const spellings[][6] = {[ANSWER_NONE] = {"", "-", "unknown"},
                                               [ANSWER_SEQUENTIAL] = {"sequential", "no", "false", "0"},
                                               [ANSWER_PARALLEL] = {"parallel", "yes", "true", "1"}};
    g_autofree char *word = g_ascii_strdown(cell, -1);
    for (*answer = ANSWER_NONE; *answer < ANSWER_PARALLEL; ++*answer)
        if (g_strv_contains(spellings[*answer], word))
            return true;
    return g_strv_contains(spellings[ANSWER_PARALLEL], word);
}

static bool read_answer(const Reading *reading, unsigned at, const char *heading, Answer *answer)
{
    return label_table_answer(cell_at(reading, at), answer) ||
           fail_at(reading->error, reading->table->path, record_line(reading->record),
                   "`%s` in the column `%s` is none of parallel, sequential and -", cell_at(reading, at),
                   heading);
}

unsigned label_table_number(const char *cell)
{
    g_autofree char *whole = g_strndup(cell, strlen(cell) - (matches_pattern("*?.0", cell) ? 2 : 0));
    guint64 value = 0;
    return g_ascii_string_to_unsigned(whole, 10, 1, G_MAXINT32, &value, NULL) ? (unsigned)value : 0;
}

static bool read_number(const Reading *reading, unsigned column, unsigned *number)
{
    const char *cell = cell_at(reading, reading->known[column]);
    *number = label_table_number(cell);
    return *number > 0 || (!cell[0] && column >= NEEDED_COLUMNS) ||
           fail_at(reading->error, reading->table->path, record_line(reading->record), "`%s` is no %s number",
                   cell, headings[column]);
}

/* One that is nowhere is named as if it were in the first folder. */
static const char *find_file(const Reading *reading, const char *file)
{
    g_autofree char *beside = g_path_get_dirname(reading->table->path),
                    *plain = g_strdelimit(g_strdup(file), "\\", '/');
    const char *first = NULL;
    for (const char *const *folder = reading->folders; !g_path_is_absolute(plain); folder++) {
        g_autofree char *joined = g_build_filename(*folder ? *folder : beside, plain, NULL);
        const char *path = arena_printf(reading->table->arena, "%s", joined);
        first = first ? first : path;
        if (g_file_test(path, G_FILE_TEST_EXISTS) || !*folder)
            return g_file_test(path, G_FILE_TEST_EXISTS) ? path : first;
    }
    return file;
}

static bool read_row(const Reading *reading, const char *suite)
{
    LabelTable *table = reading->table;
    Arena *arena = table->arena;
    Row *row = ARENA_NEW(arena, Row, 1);
    *row = (Row){.place = record_line(reading->record),
                 .file = arena_printf(arena, "%s", cell_at(reading, reading->known[COLUMN_FILE])),
                 .suite = arena_printf(arena, "%s", cell_at(reading, reading->known[COLUMN_SUITE])),
                 .labeller = arena_printf(arena, "%s", cell_at(reading, reading->known[COLUMN_LABELLER])),
                 .votes = ARENA_NEW(arena, Answer, table->tools->len)};
    if (!row->file[0])
        return fail_at(reading->error, table->path, row->place, "this row names no file");
    if (!read_number(reading, COLUMN_LINE, &row->line) ||
        !read_number(reading, COLUMN_COLUMN, &row->column) ||
        !read_answer(reading, reading->known[COLUMN_LABEL], "label", &row->label))
        return false;
    for (unsigned i = 0; i < table->tools->len; i++)
        if (!read_answer(reading, g_array_index(reading->tools, unsigned, i), table->tools->pdata[i],
                         &row->votes[i]))
            return false;
    if (row->label == ANSWER_NONE || (suite && g_ascii_strcasecmp(suite, row->suite) != 0))
        return true;
    const Row *before = table->rows->len > 0 ? table->rows->pdata[table->rows->len - 1] : NULL;
    row->path = before && g_str_equal(before->file, row->file) ? before->path : find_file(reading, row->file);
    g_autofree char *real = path_real(row->path);
    if (!g_hash_table_contains(table->by_file, real))
        g_hash_table_insert(table->by_file, (void *)arena_printf(arena, "%s", real), arena_list(arena));
    g_ptr_array_add(g_hash_table_lookup(table->by_file, real), row);
    g_ptr_array_add(table->rows, row);
    return true;
}

LabelTable *label_table_read(const char *path, const char *const *folders, const char *suite, GError **error)
{
    g_autoptr(GPtrArray) records = read_records(path, error);
    g_autoptr(GArray) tools = g_array_new(FALSE, FALSE, sizeof(unsigned));
    Arena *arena = arena_new();
    g_autoptr(LabelTable) table = ARENA_NEW(arena, LabelTable, 1);
    *table = (LabelTable){arena_printf(arena, "%s", path), arena_list(arena), arena_list(arena),
                          g_hash_table_new(g_str_hash, g_str_equal), arena};
    Reading reading = {.table = table,
                       .folders = folders ? folders : (const char *[]){NULL},
                       .tools = tools,
                       .error = error};
    for (unsigned i = 0; records && i < records->len; i++) {
        reading.record = records->pdata[i];
        if (!(i == 0 ? read_headings(&reading) : read_row(&reading, suite)))
            return NULL;
    }
    if (records && table->rows->len == 0)
        fail_at(error, path, 0, "no row%s%s has a label", suite ? " of the suite " : "", suite ? suite : "");
    return table->rows->len > 0 ? g_steal_pointer(&table) : NULL;
}

void label_table_free(LabelTable *table)
{
    g_hash_table_unref(table->by_file);
    arena_free(table->arena);
}

const GPtrArray *label_table_rows_of(const LabelTable *table, const char *path)
{
    g_autofree char *real = path_real(path);
    return g_hash_table_lookup(table->by_file, real);
}
