/* `loopjury audit` on code that a tool has changed.
 *
 * A file of tests/rewrites holds both versions, and the rewrite is the one with REWRITTEN defined. A
 * function's name begins with its status. In kernels/, KERNEL-HOW.STATUS.c is a rewrite of KERNEL.original.c.
 */
#include "tests/support.h"

#include <string.h>

static const cJSON *first_rewrite(const cJSON *report)
{
    return json_first(json_first(report, "tools"), "rewrites");
}

static cJSON *audit(const char *original, const char *rewritten)
{
    g_autofree char *arguments =
        g_strdup_printf("audit --no-mlm --format json --original '%s' '%s'", original, rewritten);
    g_auto(Outcome) outcome = run_loopjury(arguments);
    g_assert_cmpint(outcome.status, <, 2);
    return cJSON_Parse(outcome.out);
}

static void check_functions(const char *name)
{
    g_autofree char *path = g_build_filename(SOURCE_ROOT, "tests", "rewrites", name, NULL),
                    *text = read_text(path), *rewritten = g_strconcat("#define REWRITTEN\n", text, NULL);
    g_auto(GStrv) parts = g_strsplit(text, "#ifndef REWRITTEN", -1);
    write_text(name, rewritten);
    g_autoptr(cJSON) report = audit(path, name);
    unsigned count = 0;
    for (const cJSON *rewrite = first_rewrite(report); rewrite; rewrite = rewrite->next, count++)
        if (!g_str_has_prefix(json_text(rewrite, "function"), json_text(rewrite, "status")))
            g_test_fail_printf("%s: %s", json_text(rewrite, "function"), json_text(rewrite, "message"));
    g_assert_cmpuint(count + 1, ==, g_strv_length(parts));
}

static void test_functions(void)
{
    static const char *const names[] = {"schedules.c", "values.c", "sums.c", "spellings.c"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        check_functions(names[i]);
}

static void check_kernel(const void *path)
{
    g_autofree char *name = g_path_get_basename(path), *folder = g_path_get_dirname(path),
                    *status = between(name, ".", ".c"),
                    *original = g_strdup_printf("%s/%.*s.original.c", folder, (int)strcspn(name, "-."), name);
    g_autoptr(cJSON) report = audit(original, path);
    if (g_str_equal(status, "original"))
        g_assert_null(first_rewrite(report));
    else
        g_assert_cmpstr(json_text(first_rewrite(report), "status"), ==, status);
}

static void write_versions(void)
{
    write_text("src/a.c", "int next(int);\n"
                          "void scan(int n, int *a) { for (int i = 1; i < n; i++) a[i] = a[i - 1] + 1; }\n"
                          "void fill(int n, int *a) { for (int i = 0; i < n; i++) a[i] = 1; }\n"
                          "void copy(int n, int *a, int *b) { for (int i = 0; i < n; i++) a[i] = b[i]; }\n"
                          "void note(int *a) { next(1); for (int i = 0; i < 9; i++) a[i] = 0; }\n"
                          "void same(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; }\n");
    write_text(
        "out/a.c",
        "int next(int);\n"
        "void scan(int n, int *a) {\n#pragma omp parallel for\nfor (int i = 1; i < n; i++) a[i] = a[i] + 1; "
        "}\n"
        "void fill(int n, int *a) {\n#pragma omp parallel for\nfor (int t = 0; t < n; t += 8)\n"
        "for (int u = t; u < t + 8 && u < n; u++) a[u] = 1; }\n"
        "void copy(int n, int *a, int *b) { for (int i = n - 1; i >= 0; i--) a[i] = b[i]; }\n"
        "void note(int *a) { next(2);\n#pragma omp parallel for\nfor (int i = 0; i < 9; i++) a[i] = 0; }\n"
        "void same(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; }\n");
}

/* Each directive is safe, but only one stands on code that is proved. */
static void test_directives_alone_confirm_nothing(void)
{
    write_versions();
    g_autoptr(cJSON) report = run_for_json("audit --format json --original src out", 1);
    const cJSON *tool = json_first(report, "tools"), *rewrite = first_rewrite(report);
    static const char *const ones[] = {"confirmed", "rewrites.equivalent", "rewrites.assumed",
                                       "rewrites.differs", "rewrites.open"};
    for (size_t i = 0; i < G_N_ELEMENTS(ones); i++)
        g_assert_cmpuint(json_count(json_at(tool, "scorecard"), ones[i]), ==, 1);
    g_assert_cmpuint(json_count(tool, "scorecard.claims"), ==, 3);
    g_assert_cmpuint(json_count(tool, "scorecard.unmatched"), ==, 0);
    g_assert_cmpuint(json_count(tool, "scorecard.rewritten"), >, 0);
    g_assert_cmpstr(json_text(rewrite, "path"), ==, "out/a.c");
    g_assert_cmpuint(json_count(rewrite, "line"), ==, 2);
    g_assert_cmpuint(json_count(rewrite, "witness.parameters.n"), ==, 2);
    g_assert_cmpstr(json_text(rewrite, "witness.element"), ==, "a[1]");
    g_assert_cmpstr(json_text(rewrite, "witness.original"), !=, json_text(rewrite, "witness.rewritten"));
}

static void test_formats(void)
{
    write_versions();
    assert_run("audit --original src out", 1,
               "out/a.c:2: tool: differs: scan(): with n=2, the original leaves");
    assert_run("audit --original src out", 1, "out/a.c:10: tool: open: note(): not proved equivalent");
    assert_run("audit --notes --original src out", 1, "copy(): equivalent if a does not overlap b");
    assert_run("audit --original src out", 1, "changed functions  equivalent  assumed  differs  open");
    assert_run("audit --format markdown --original src out", 1, "| tool | 4 | 1 | 1 | 1 | 1 |");
    assert_run("audit --format csv --original src out", 1, "tool,out/a.c,5,fill,equivalent,rewrite,");
    write_text(".loopjury", "assume-no-alias = true\n");
    assert_run("audit --format markdown --original src out", 1, "| tool | 4 | 2 | 0 | 1 | 1 |");
}

static void test_interface(void)
{
    write_text("src/a.c", "int step = 1;\nint f(int *a) { return a[0] + step; }\nlong g(long n) { return n; "
                          "}\nvoid h(void) {}\n");
    write_text("out/a.c",
               "int step = 2;\nint f(int *a) { return a[0] + step; }\nlong g(int n) { return n; }\n");
    assert_run("audit --original src out", 0,
               "f(): not proved equivalent: `step` has another type or first value");
    assert_run("audit --original src out", 0,
               "g(): not proved equivalent: its parameters or its result have other types");
    assert_run("audit --original src out", 0, "h(): not proved equivalent: the rewrite does not define it");
    write_text("out/a.c", "int step = 1;\nint f(int *a) { return a[0] + step + missing; }\n");
    assert_run("audit --original src out", 2, "f(): not proved equivalent: a compile error");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/rewrites/functions", test_functions);
    tests_add_files("rewrites/kernels", check_kernel);
    tests_add("/rewrites/directives-alone-confirm-nothing", test_directives_alone_confirm_nothing);
    tests_add("/rewrites/formats", test_formats);
    tests_add("/rewrites/interface", test_interface);
    return g_test_run();
}
