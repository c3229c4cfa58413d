/* Holds each loop of tests/cases to its comment, through the public interface and the shared library.
 *
 * `expect: parallel CLAUSES` gives the exact clauses. After another verdict may stand a part of an
 * assumption, of the reason, or of the reason's code. A first line with `options:` gives --whole-program or
 * compiler flags. */
#include "tests/support.h"

#include <glib/gstdio.h>
#include <loopjury.h>
#include <math.h>
#include <string.h>

static loopjury_report *scan_case(const char *path, const char *first_line)
{
    g_autofree char *options = between(first_line, "/* options: ", " */");
    g_auto(GStrv) flags = g_strsplit(options ? options : "", " ", -1);
    bool is_whole = g_strv_contains((const char *const *)flags, "--whole-program");
    loopjury_scanner *scanner =
        loopjury_scanner_new(LOOPJURY_NO_MLM | (is_whole ? LOOPJURY_WHOLE_PROGRAM : 0), NULL,
                             is_whole ? NULL : (const char *const *)flags, NULL);
    loopjury_report *report = loopjury_scan(scanner, (const char *[]){path, NULL});
    loopjury_scanner_delete(scanner);
    return report;
}

static void check_loop(const loopjury_loop *loop, const char *code, const char *expectation)
{
    g_auto(GStrv) expected = g_strsplit(expectation, " ", 2);
    const char *detail = expected[1] ? expected[1] : "";
    g_autoptr(GString) found = g_string_new(loopjury_loop_reason(loop));
    for (size_t i = 0; loopjury_loop_assumption(loop, i); i++)
        g_string_append_printf(found, "%s; ", loopjury_loop_assumption(loop, i));
    g_autofree char *pragma = g_strchomp(g_strconcat("#pragma omp parallel for ", detail, NULL));
    bool has_detail = g_str_equal(expected[0], "parallel")
                          ? g_strcmp0(loopjury_loop_pragma(loop), pragma) == 0
                          : strstr(found->str, detail) || g_strcmp0(code, detail) == 0;
    if (g_str_equal(loopjury_loop_verdict(loop), expected[0]) && has_detail)
        return;
    g_printerr("%s:%u: expected %s, but it is %s: %s %s\n", loopjury_loop_path(loop),
               loopjury_loop_line(loop), expectation, loopjury_loop_verdict(loop),
               code ? code : loopjury_loop_pragma(loop), found->str);
    g_test_fail();
}

/* GCC and Clang take the file with every suggested directive before its loop. */
static void compile_suggestions(const char *path, char **lines, const loopjury_report *report,
                                const cJSON *entry)
{
    for (size_t i = 0; entry; i++, entry = entry->next) {
        const loopjury_loop *loop = loopjury_report_loop(report, i);
        char **line = &lines[loopjury_loop_line(loop) - 1];
        if (!loopjury_loop_pragma(loop) || !g_str_has_prefix(*line + strspn(*line, " "), "for (") ||
            !cJSON_IsNull(cJSON_GetObjectItem(entry, "directive")))
            continue;
        g_autofree char *plain = *line;
        *line = g_strconcat(loopjury_loop_pragma(loop), "\n", plain, NULL);
    }
    g_autofree char *annotated = g_strjoinv("\n", lines), *folder = g_path_get_dirname(path), *copy = NULL;
    g_close(g_file_open_tmp("suggested-XXXXXX.c", &copy, NULL), NULL);
    write_text(copy, annotated);
    g_autofree char *command = g_strdup_printf(
        "for cc in gcc clang-19; do $cc -fopenmp -w -DSHIFT=1 -I'%s' -S -o - '%s' >/dev/null || exit; done",
        folder, copy);
    run_shell(command);
    g_unlink(copy);
}

static void check_file(const void *path)
{
    g_autofree char *source = read_text(path);
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    loopjury_report *report = scan_case(path, lines[0]);
    g_assert_cmpstr(loopjury_report_errors(report), ==, NULL);
    g_autofree char *json = loopjury_report_json(report);
    g_autoptr(cJSON) tree = cJSON_Parse(json);
    const cJSON *first = cJSON_GetObjectItem(cJSON_GetObjectItem(tree, "files")->child, "loops")->child,
                *entry = first;
    unsigned checked = 0, expected = 0;
    for (size_t i = 0; i < loopjury_report_loop_count(report); i++, entry = entry->next) {
        const loopjury_loop *loop = loopjury_report_loop(report, i);
        g_autofree char *expectation = between(lines[loopjury_loop_line(loop) - 1], "/* expect: ", " */");
        const cJSON *reason = cJSON_GetObjectItem(cJSON_GetObjectItem(entry, "static"), "reasons")->child;
        if (expectation)
            check_loop(loop, cJSON_GetStringValue(cJSON_GetObjectItem(reason, "code")), expectation);
        checked += expectation != NULL;
    }
    for (char **line = lines; *line; line++)
        expected += strstr(*line, "expect:") != NULL;
    g_assert_cmpuint(checked, ==, expected);
    g_assert_cmpuint(checked, >, 0);
    compile_suggestions(path, lines, report, first);
    loopjury_report_delete(report);
}

static void test_votes(void)
{
    const char *paths[] = {SOURCE_ROOT "/docs/examples/tour.c", NULL};
    for (unsigned options = 0; options <= LOOPJURY_NO_MLM; options++) {
        loopjury_scanner *scanner = loopjury_scanner_new(options, NULL, NULL, NULL);
        loopjury_report *report = loopjury_scan(scanner, paths);
        const loopjury_loop *sum = loopjury_report_loop(report, 0);
        g_assert_cmpstr(loopjury_loop_vote(sum), ==, options ? NULL : "parallel");
        g_assert_cmpstr(loopjury_loop_outcome(sum), ==, options ? NULL : "agree");
        g_assert_true(options ? isnan(loopjury_loop_probability(sum)) : loopjury_loop_probability(sum) > 0.5);
        g_assert_null(loopjury_report_loop(report, loopjury_report_loop_count(report)));
        loopjury_report_delete(report);
        loopjury_scanner_delete(scanner);
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add_files("cases", check_file);
    g_test_add_func("/api/votes", test_votes);
    return g_test_run();
}
