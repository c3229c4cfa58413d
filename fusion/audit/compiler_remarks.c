/* The reports of GCC, Clang and ICC, and plain tables. */
#include "fusion/audit/compiler_remarks.h"

#include "frontend/ast/pattern.h"
#include "fusion/eval/label_table.h"
#include "fusion/io/csv_reader.h"
#include "fusion/io/paths.h"

#include <string.h>

enum { LEAST_LANES = 2, MOST_LANES = 64, SHOWN_BYTES = 60 };

typedef struct {
    Claims *claims;
    const char *path;
    unsigned line;
} Reading;

static void add_fault(const Reading *reading, const char *why, const char *text)
{
    g_ptr_array_add(reading->claims->faults,
                    (void *)arena_printf(reading->claims->arena, "%s:%u: %s: %.*s", reading->path,
                                         reading->line, why, SHOWN_BYTES, text));
}

static Claim *add(const Reading *reading, Claim claim)
{
    Arena *arena = reading->claims->arena;
    claim.report = reading->path;
    claim.report_line = reading->line;
    claim.file = arena_printf(arena, "%s", claim.file);
    claim.text = arena_printf(arena, "%s", claim.text);
    g_ptr_array_add(reading->claims->list, arena_copy(arena, &claim, sizeof claim));
    return reading->claims->list->pdata[reading->claims->list->len - 1];
}

/* 0 unless it is a whole number above that. */
static unsigned number_in(const char *text)
{
    guint64 value = 0;
    return text && g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT32, &value, NULL) ? (unsigned)value : 0;
}

static unsigned number_after(const char *text, const char *lead, unsigned otherwise)
{
    const char *at = strstr(text, lead);
    guint64 value = at ? g_ascii_strtoull(at + strlen(lead), NULL, 10) : 0;
    return value > 0 && value <= G_MAXINT16 ? (unsigned)value : otherwise;
}

/* The groups of a match, which begin at 1; NULL without one. Those that took no part are empty. */
static char **groups_of(const GRegex *regex, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (int i = 0; i <= g_regex_get_capture_count(regex); i++) {
        g_autofree char *group = g_match_info_fetch(match, i);
        g_strv_builder_add(builder, group ? group : "");
    }
    return g_strv_builder_end(builder);
}

static const struct {
    const char *pattern;
    ClaimKind kind;
} wordings[] = {
    {"parallelizing * loop*", CLAIM_THREADS}, {"loop vectorized*", CLAIM_LANES},
    {"vectorized loop*", CLAIM_LANES},        {"*versioned*", CLAIM_CHANGE},
    {"*distributed*", CLAIM_CHANGE},          {"*interchanged*", CLAIM_CHANGE},
    {"*loop split*", CLAIM_CHANGE},           {"*nswitching*", CLAIM_CHANGE},
    {"*unroll and jam*", CLAIM_CHANGE},       {"*loop nest optimized*", CLAIM_CHANGE},
    {"*completely unrolled*", CLAIM_CHANGE},
};

/* FILE, LINE, COLUMN, SEVERITY, MESSAGE. GCC before 9 calls all its messages notes. */
static void read_diagnostic(const Reading *reading, char *const *parts)
{
    const char *severity = parts[4], *message = g_strchug(parts[5]);
    bool is_clang = g_str_equal(severity, "remark");
    size_t at = 0;
    while (at < G_N_ELEMENTS(wordings) && !matches_pattern(wordings[at].pattern, message))
        at++;
    if (at == G_N_ELEMENTS(wordings) ||
        !(is_clang || g_str_equal(severity, "optimized") || g_str_equal(severity, "note")))
        return;
    if (number_in(parts[2]) == 0) {
        add_fault(reading, "this claim has no line number", parts[0]);
        return;
    }
    add(reading, (Claim){.kind = wordings[at].kind,
                         .text = message,
                         .file = parts[1],
                         .line = number_in(parts[2]),
                         .column = number_in(parts[3]),
                         .least_lanes = number_after(message, "width: ", LEAST_LANES),
                         .most_lanes = number_after(message, is_clang ? "width: " : "using ", MOST_LANES),
                         .by_compiler = true,
                         .may_be_in_body = !is_clang});
}

static void read_diagnostics(Reading *reading, char **lines)
{
    g_autoptr(GRegex) diagnostic = g_regex_new(
        "^(.+?)(?::(\\d+))?(?::(\\d+))?: (optimized|remark|note|missed|warning|(?:fatal )?error):(.*)",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) context = g_regex_new("^(\\s|$|In file included from |In function |\\d+ \\w+( and \\d+ "
                                            "\\w+)? generated\\.|.*: (In function|At top level))",
                                            G_REGEX_RAW, 0, NULL);
    for (; *lines; lines++, reading->line++) {
        bool is_excerpt = lines[1] && strchr(lines[1], '^') && !lines[1][strspn(lines[1], " \t~^")];
        g_auto(GStrv) parts = g_ascii_isspace(**lines) ? NULL : groups_of(diagnostic, *lines);
        if (parts)
            read_diagnostic(reading, parts);
        else if (!is_excerpt && !g_regex_match(context, *lines, 0, NULL))
            add_fault(reading, "this is no message of GCC or Clang", *lines);
    }
}

/* What stands between LOOP BEGIN and LOOP END. */
static void read_icc_remark(const Reading *reading, Claim *loop, const char *line)
{
    const char *colon = strstr(line, ": "), *message = colon ? colon + strlen(": ") : line;
    bool is_threads = strstr(message, "LOOP WAS AUTO-PARALLELIZED"),
         is_lanes = strstr(message, "LOOP WAS VECTORIZED");
    bool is_changed =
        (is_threads || is_lanes)
            ? !g_str_has_prefix(message, "LOOP WAS")
            : g_regex_match_simple("^<.*(Multiversioned|Distributed|Predicate)|Interchanged|Collapsed "
                                   "with|in Collapsing|Fused|Loop Distributed|Loop multiversioned",
                                   line, G_REGEX_RAW, 0);
    loop->most_lanes = number_after(message, "vector length ", loop->most_lanes);
    Claim claim = *loop;
    claim.text = message;
    claim.kind = CLAIM_CHANGE;
    if (is_changed)
        add(reading, claim);
    claim.kind = is_threads ? CLAIM_THREADS : CLAIM_LANES;
    if (is_threads || is_lanes)
        add(reading, claim);
}

static void read_icc(Reading *reading, char **lines)
{
    g_autoptr(GRegex) begin = g_regex_new("^LOOP BEGIN at (.+?)\\((\\d+),(\\d+)\\)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) open = g_ptr_array_new(); /* Claim; NULL for a loop without a place */
    reading->claims->names_every_file = true;
    for (; *lines; lines++, reading->line++) {
        const char *line = g_strchug(*lines);
        g_auto(GStrv) parts = g_str_has_prefix(line, "LOOP BEGIN") ? groups_of(begin, line) : NULL;
        if (parts) {
            g_ptr_array_add(open, add(reading, (Claim){.kind = CLAIM_MENTION,
                                                       .text = "",
                                                       .file = parts[1],
                                                       .line = number_in(parts[2]),
                                                       .column = number_in(parts[3]),
                                                       .least_lanes = LEAST_LANES,
                                                       .most_lanes = MOST_LANES,
                                                       .by_compiler = true}));
        } else if (g_str_has_prefix(line, "LOOP BEGIN")) {
            g_ptr_array_add(open, NULL);
            if (!g_str_equal(line, "LOOP BEGIN") && !strstr(line, "<compiler generated>"))
                add_fault(reading, "the place of this loop cannot be read", line);
        } else if (open->len > 0 && g_str_equal(line, "LOOP END")) {
            g_ptr_array_remove_index(open, open->len - 1);
        } else if (open->len > 0 && open->pdata[open->len - 1]) {
            read_icc_remark(reading, open->pdata[open->len - 1], line);
        } else if (open->len == 0 && strstr(line, "LOOP WAS")) {
            add_fault(reading, "this claim stands in no LOOP BEGIN", line);
        }
    }
}

enum { CELL_FILE, CELL_LINE, CELL_COLUMN, CELL_LABEL, CELL_COUNT };

/* Returns whether the record names the columns. Otherwise they are in their usual order. */
static bool find_columns(const GPtrArray *record, unsigned *columns)
{
    static const char *const headings[CELL_COUNT] = {"file", "line", "column", "label"};
    for (unsigned i = 1; i < record->len; i++)
        for (unsigned cell = 0; cell < CELL_COUNT; cell++)
            columns[cell] = g_ascii_strcasecmp(record->pdata[i], headings[cell]) == 0 ? i : columns[cell];
    bool has_headings = columns[CELL_FILE] > 0 && columns[CELL_LINE] > 0;
    for (unsigned cell = 0; !has_headings && cell < CELL_COUNT; cell++)
        columns[cell] = cell + 1;
    return has_headings;
}

static void read_record(const Reading *reading, const GPtrArray *record, const unsigned *columns)
{
    const char *cells[CELL_COUNT];
    for (unsigned cell = 0; cell < CELL_COUNT; cell++)
        cells[cell] = columns[cell] > 0 && columns[cell] < record->len ? record->pdata[columns[cell]] : "";
    Answer answer = ANSWER_PARALLEL;
    bool lacks_column = !cells[CELL_LABEL][0] && g_ascii_isalpha(cells[CELL_COLUMN][0]);
    const char *label = cells[lacks_column ? CELL_COLUMN : CELL_LABEL],
               *column = lacks_column ? "" : cells[CELL_COLUMN];
    unsigned line = label_table_number(cells[CELL_LINE]);
    if (!cells[CELL_FILE][0] || line == 0 || (column[0] && label_table_number(column) == 0))
        add_fault(reading, "this is neither a compiler's message nor a row with a file and a line",
                  record->pdata[1]);
    else if (label[0] && !label_table_answer(label, &answer))
        add_fault(reading, "the label is none of parallel, sequential and -", label);
    else if (answer == ANSWER_PARALLEL)
        add(reading, (Claim){.kind = CLAIM_THREADS,
                             .text = "parallel",
                             .file = cells[CELL_FILE],
                             .line = line,
                             .column = label_table_number(column)});
}

static bool read_table(Reading *reading, GError **error)
{
    g_autoptr(GPtrArray) records = read_records(reading->path, error);
    unsigned columns[CELL_COUNT] = {0};
    for (unsigned i = 0; records && i < records->len; i++) {
        const GPtrArray *record = records->pdata[i];
        reading->line = number_in(record->pdata[0]);
        if (i > 0 || !find_columns(record, columns))
            read_record(reading, record, columns);
    }
    return records != NULL;
}

static void read_report(Claims *claims, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = read_as_utf8(path, &error);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++)
        g_strchomp(*line);
    Reading reading = {claims, arena_printf(claims->arena, "%s", path), 1};
    if (text && (strstr(text, "LOOP BEGIN") || strstr(text, "Begin optimization report")))
        read_icc(&reading, lines);
    else if (text && g_regex_match_simple(": (optimized|remark|note|missed|warning):", text, G_REGEX_RAW, 0))
        read_diagnostics(&reading, lines);
    else if (!text || !read_table(&reading, &error))
        g_ptr_array_add(claims->faults, (void *)arena_printf(claims->arena, "%s", error->message));
}

/* Returns how many reports it has read. Links to folders are not followed. */
static unsigned read_folder(Claims *claims, const char *path)
{
    g_autoptr(GPtrArray) children = folder_entries(path);
    unsigned count = 0;
    for (unsigned i = 0; children && i < children->len; i++) {
        const char *child = children->pdata[i];
        if (g_file_test(child, G_FILE_TEST_IS_DIR) && !g_file_test(child, G_FILE_TEST_IS_SYMLINK)) {
            count += read_folder(claims, child);
        } else if (g_str_has_suffix(child, ".optrpt")) {
            read_report(claims, child);
            count++;
        }
    }
    return count;
}

Claims *claims_new(void)
{
    Arena *arena = arena_new();
    return arena_copy(arena, &(Claims){arena, arena_list(arena), arena_list(arena), false}, sizeof(Claims));
}

void claims_read(Claims *claims, const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        read_report(claims, path);
    else if (read_folder(claims, path) == 0)
        g_ptr_array_add(
            claims->faults,
            (void *)arena_printf(claims->arena, "%s: there is no report (*.optrpt) in this folder", path));
}

void claims_free(Claims *claims)
{
    arena_free(claims->arena);
}
