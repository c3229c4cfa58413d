/* Holds each directive of tests/directives to its comment.
 *
 * On a loop, `expect: STATUS` may go on with a rule, a cause's code, or a part of a message or repair. On a
 * region's directive, `finds:` names the rule of its findings, or `nothing`. A `.loopjury` beside the file is
 * its configuration. */
#include "tests/support.h"

#include <string.h>

static bool mentions(const cJSON *finding, const char *detail)
{
    const char *repair = json_text(finding, "repair.message");
    return json_is(finding, "rule", detail) || json_is(finding, "cause.code", detail) ||
           strstr(json_text(finding, "message"), detail) || (repair && strstr(repair, detail));
}

/* A finding of the loop's directive or of a region around it, or of the region that calls an orphan. */
static bool is_explained(const cJSON *file, const cJSON *loop, const char *detail)
{
    unsigned line = json_count(loop, "line");
    for (const cJSON *finding = json_first(file, "findings"); finding; finding = finding->next) {
        bool is_around = json_count(finding, "directive.line") <= line &&
                         line <= json_count(finding, "directive.end_line");
        bool is_callers = !json_is(finding, "function", json_text(loop, "function")) &&
                          json_count(json_first(finding, "accesses"), "line") == line + 1;
        if ((is_around || is_callers || json_count(finding, "line") == line + 1) && mentions(finding, detail))
            return true;
    }
    return false;
}

static bool holds_on_loop(const cJSON *file, unsigned line, const char *expectation)
{
    g_auto(GStrv) expected = g_strsplit(expectation, " ", 2);
    for (const cJSON *loop = json_first(file, "loops"); loop; loop = loop->next)
        if (json_count(loop, "line") == line)
            return json_is(loop, "directive.status", expected[0]) &&
                   (!expected[1] || is_explained(file, loop, expected[1]));
    return false;
}

static bool holds_on_region(const cJSON *file, unsigned line, const char *rule)
{
    bool has_any = false, has_other = false;
    for (const cJSON *finding = json_first(file, "findings"); finding; finding = finding->next) {
        has_any |= json_count(finding, "directive.line") == line;
        has_other |= json_count(finding, "directive.line") == line && !json_is(finding, "rule", rule);
    }
    return !has_other && has_any != g_str_equal(rule, "nothing");
}

static cJSON *check(const char *options, const char *path)
{
    g_autofree char *arguments = g_strdup_printf("check --no-mlm --format json %s '%s'", options, path);
    return run_for_json(arguments, 1);
}

static void check_file(const void *path)
{
    g_autofree char *source = read_text(path);
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    g_autofree char *folder = g_path_get_dirname(path), *config = g_build_filename(folder, ".loopjury", NULL);
    g_autofree char *options = g_strdup_printf("--config '%s'", config);
    g_autoptr(cJSON) report = check(g_file_test(config, G_FILE_TEST_EXISTS) ? options : "", path);
    const cJSON *file = json_first(report, "files");
    unsigned checked = 0;
    for (unsigned i = 0; lines[i]; i++) {
        g_autofree char *status = between(lines[i], "/* expect: ", " */"),
                        *rule = between(lines[i], "/* finds: ", " */");
        checked += status || rule;
        if ((status && !holds_on_loop(file, i + 1, status)) ||
            (rule && !holds_on_region(file, i + 1, rule))) {
            g_printerr("%s:%u: expected %s\n", (const char *)path, i + 1, status ? status : rule);
            g_test_fail();
        }
    }
    g_assert_cmpuint(checked, >, 0);
}

/* After all repairs, GCC takes the files and Clang those that it took, and no directive that was repaired has
 * an error left. */
static void test_repairs_cure(void)
{
    run_shell("cp '" SOURCE_ROOT "'/tests/directives/*.c .");
    g_autoptr(cJSON) before = check("", "."), after = check("--fix", ".");
    g_assert_cmpuint(json_count(before, "summary.repairs"), >, 20);
    g_assert_cmpuint(json_count(after, "summary.repairs"), ==, 0);
    g_assert_cmpuint(json_count(after, "summary.findings.error"), ==,
                     json_count(before, "summary.findings.error") - json_count(before, "summary.repairs"));
    g_assert_cmpuint(json_count(after, "summary.findings.warning"), ==,
                     json_count(before, "summary.findings.warning"));
    run_shell(
        "gcc -fopenmp -w -c *.c || exit; parse='clang-19 -fopenmp -w -fsyntax-only'; for file in *.c; do "
        "$parse $file || ! $parse '" SOURCE_ROOT "'/tests/directives/$file || exit; done");
}

static void test_repairs_of_tasks(void)
{
    static const char *const lines[] = {"#pragma omp task depend(in: x)\r\n",
                                        "\r\n        #pragma omp taskwait\r\n        y = x;",
                                        "#pragma omp task firstprivate(i)\r\n", "map(tofrom: result[0 : 2])"};
    run_shell("sed 's/$/\\r/' '" SOURCE_ROOT "'/tests/directives/tasks/repairs.c >repairs.c");
    assert_run("check --no-mlm repairs.c", 1, "add #pragma omp taskwait before line");
    assert_run("check --no-mlm --fix --fail-on note repairs.c", 0, "applied 4 repairs");
    g_autofree char *text = read_text("repairs.c");
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        g_assert_nonnull(strstr(text, lines[i]));
    run_shell("gcc -fopenmp -w -c repairs.c && clang-19 -fopenmp -w -fsyntax-only repairs.c");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add_files("directives", check_file);
    tests_add("/repairs/cure", test_repairs_cure);
    tests_add("/repairs/tasks", test_repairs_of_tasks);
    return g_test_run();
}
