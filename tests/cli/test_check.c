/* `loopjury check` on single files: levels, messages, repairs, comments and bad directives. */
#include "tests/support.h"

#include <glib/gstdio.h>
#include <string.h>

/* A function whose directive is on line 5 and whose loop is on line 6. */
static void write_loop(const char *path, const char *directive, const char *body)
{
    g_autofree char *text =
        g_strdup_printf("int g(int);\nint f(int n, int *a, int *b)\n{\n    int s = 0, t = 0, v = 0;\n"
                        "%s\n    for (int i = 0; i < n; i++) {\n        %s\n    }\n    return s;\n}\n",
                        directive, body);
    write_text(path, text);
}

static void test_message(void)
{
    write_loop("a.c", "#pragma omp parallel for", "a[i + 1] = a[i];");
    g_auto(Outcome) outcome = run_loopjury("check a.c");
    g_assert_cmpint(outcome.status, ==, 1);
    g_assert_cmpstr(outcome.out, ==,
                    "a.c:7:20: error: i=1 reads a[1], which i=0 wrote [loop-carried-dependence]\n"
                    "    5 | #pragma omp parallel for\n"
                    "    7 |         a[i + 1] = a[i];\n"
                    "      |         ~~~~~~~~   ^~~~\n\n"
                    "1 error, 0 warnings, 0 notes in 1 file\n"
                    "  directives   1 with a race\n");
    g_autoptr(cJSON) checked = run_for_json("check --format json a.c", 1),
                     scanned = run_for_json("scan --format json a.c", 0);
    g_assert_true(cJSON_Compare(json_first(checked, "files"), json_first(scanned, "files"), true));
}

static void test_levels(void)
{
    write_loop("safe.c", "#pragma omp parallel for", "a[i] = 0;");
    write_loop("note.c", "#pragma omp parallel for", "a[i] = b[i];");
    write_loop("warning.c", "#pragma omp parallel for", "a[i] = g(i);");
    assert_run("check --fail-on note safe.c", 0, "0 errors, 0 warnings, 0 notes");
    assert_run("check --fail-on warning note.c", 0, "--notes` shows the note");
    assert_run("check --notes note.c", 0, "note: safe if a does not overlap b");
    assert_run("check --fail-on note note.c", 1, "note: safe if");
    assert_run("check --no-mlm warning.c", 0, "warning: not proved safe: `g` is defined elsewhere");
    assert_run("check --no-mlm --fail-on warning warning.c", 1, "1 warning");
    assert_run("check --fail-on fatal safe.c", 2, "--fail-on must be");
    assert_run("check", 2, "name at least one");
    g_autoptr(cJSON) report = run_for_json("check --format json warning.c", 0);
    const cJSON *file = json_first(report, "files");
    const cJSON *vote = json_at(json_first(file, "loops"), "mlm");
    g_assert_cmpstr(
        json_text(json_first(file, "findings"), "level"), ==,
        json_is(vote, "vote", "parallel") && cJSON_IsTrue(json_at(vote, "confident")) ? "note" : "warning");
}

static void test_unread_code(void)
{
    write_loop("race.c", "#pragma omp parallel for", "s += a[i];");
    write_loop("broken.c", "#pragma omp parallel for", "a[i + 1] = a[i] + missing;");
    write_loop("skipped.c", "#ifdef FAST\n#pragma omp parallel for\n_Pragma(\"omp simd\")\n#endif",
               "s += a[i];");
    assert_run("check race.c broken.c", 2, "missing-reduction");
    assert_run("check broken.c", 2, "a compile error may have changed");
    assert_run("check absent.c", 2, "absent.c: error: No such file");
    assert_run("check skipped.c", 0, "2 directives that #if leaves out");
    assert_run("check skipped.c -- -DFAST", 1, "missing-reduction");
}

static void test_bad_directives(void)
{
    static const char *const cases[][2] = {
        {"paralel for", "`paralel` is not a directive"},
        {"parallel for privat(t)", "`privat` is not a clause"},
        {"parallel for private(x)", "`x` is not declared here"},
        {"parallel for private(t", "`private` lacks its closing parenthesis"},
        {"parallel for private()", "`private` needs an argument"},
        {"parallel for private(t v)", "a comma may be missing"},
        {"parallel for private(t) shared(t)", "`t` is in two data-sharing clauses"},
        {"parallel for reduction(s)", "`reduction` needs an operator"},
        {"parallel for schedule(fast)", "`fast` is no kind of schedule"},
        {"parallel for collapse(2)", "`collapse` does not match"},
        {"parallel for default(none) shared(n)", "`a` is in no data-sharing clause"},
        {"parallel for\n    t = 1;", "must stand before a `for` loop"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *directive = g_strconcat("#pragma omp ", cases[i][0], NULL);
        write_loop("a.c", directive, "a[i] = 0;");
        assert_run("check a.c", 2, "a.c:5:1: error: bad OpenMP directive: ");
        assert_run("check a.c", 2, cases[i][1]);
    }
}

static void test_repairs(void)
{
    static const char *const cases[][3] = {
        {"parallel for", "s += a[i];", "parallel for reduction(+:s)"},
        {"parallel for /* t */ // why", "t = i; v = t; a[i] = v;",
         "parallel for private(t, v) /* t */ // why"},
        {"parallel for shared(a, t, n)", "t = i; a[i] = t;", "parallel for shared(a, n) private(t)"},
        {"parallel for shared(a, /* \xe9 */ \\\r\n t) private(v)", "t = i; a[i] = t;",
         "parallel for shared(a/* \xe9 */\\\r\n) private(v, t)"},
        {"parallel for reduction(*: s) private(t)", "s += a[i];", "parallel for private(t) reduction(+:s)"},
        {"parallel for private(t,s)", "s += a[i];", "parallel for private(t) reduction(+:s)"},
        {"parallel for linear(t:3)", "a[i] = t; t += 2;", "parallel for linear(t:2)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *before = g_strconcat("#pragma omp ", cases[i][0], NULL),
                        *after = g_strconcat("#pragma omp ", cases[i][2], NULL);
        write_loop("a b.c", before, cases[i][1]);
        write_loop("expected.c", after, cases[i][1]);
        run_shell("mkdir -p copy; cp 'a b.c' copy; chmod 751 'a b.c'; loopjury check --diff 'a b.c' > patch "
                  "|| test $? = 1;"
                  "cmp 'a b.c' 'copy/a b.c'; (cd copy; git apply ../patch)");
        assert_run("check --fix 'a b.c'", 0, "a b.c: applied");
        g_autofree char *fixed = read_text("a b.c"), *patched = read_text("copy/a b.c"),
                        *expected = read_text("expected.c");
        g_assert_cmpstr(fixed, ==, expected);
        g_assert_cmpstr(patched, ==, expected);
        run_shell("test $(stat -c %a 'a b.c') = 751");
    }
}

static void test_repair_keeps_bytes(void)
{
    write_text(
        "real.c",
        "\xef\xbb\xbf/* caf\xe9 */\r\nint f(int *a)\r\n{\r\n\tint s = 0;\r\n\t#pragma omp parallel for\r\n"
        "\tfor (int i = 0; i < 9; i++) s += a[i]; return s; }");
    run_shell("ln -s real.c link.c; sed 's/parallel for/& reduction(+:s)/' real.c > expected; loopjury check "
              "--fix link.c;"
              "test -L link.c; cmp real.c expected");
    write_loop("macro.c", "#define GO _Pragma(\"omp parallel for\")\nGO", "s += a[i];");
    run_shell("cp macro.c before");
    assert_run("check --fix macro.c", 1, "fix: add reduction(+:s)");
    run_shell("cmp macro.c before");
}

static void test_ignore(void)
{
    static const struct {
        const char *directive;
        int status;
        const char *text;
    } cases[] = {
        {"// loopjury: ignore[missing-reduction] a rough count\n/* more */\n#pragma omp parallel for", 0,
         "1 by comments"},
        {"#pragma omp parallel for /* loopjury: ignore[data-race, missing-reduction]: rough */", 0,
         "1 by comments"},
        {"#pragma omp parallel for\n// loopjury: ignore[missing-reduction] rough", 0, "1 by comments"},
        {"// loopjury: ignore[missing-private] wrong rule\n#pragma omp parallel for", 1,
         "silences no finding"},
        {"// loopjury: ignore[missing-reduction] too early\nt = 1;\n#pragma omp parallel for", 1,
         "a.c:5:1: warning"},
        {"// loopjury: ignore[missing-reduction]\n#pragma omp parallel for", 1,
         "expected `loopjury: ignore[rule] reason`"},
        {"// loopjury: ignore[reduction] why\n#pragma omp parallel for", 1, "`reduction` is not a rule"},
        {"// loopjury: ignore[missing-reduction] stale\n#pragma omp parallel for reduction(+:s)", 1,
         "unused-ignore"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_loop("a.c", cases[i].directive, "s += a[i];");
        assert_run("check --fail-on warning a.c", cases[i].status, cases[i].text);
    }
}

static void test_rules_are_documented(void)
{
    g_autofree char *page = read_text(SOURCE_ROOT "/docs/rules.md");
    g_auto(Outcome) outcome = run_loopjury("check --rules");
    g_auto(GStrv) lines = g_strsplit(g_strchomp(outcome.out), "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), >, 10);
    for (char **line = lines; *line; line++) {
        g_autofree char *entry = g_strdup_printf("| `%.*s` |", (int)strcspn(*line, " "), *line);
        assert_contains(page, entry);
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/check/message", test_message);
    tests_add("/check/levels", test_levels);
    tests_add("/check/unread-code", test_unread_code);
    tests_add("/check/bad-directives", test_bad_directives);
    tests_add("/check/repairs", test_repairs);
    tests_add("/check/repair-keeps-bytes", test_repair_keeps_bytes);
    tests_add("/check/ignore", test_ignore);
    tests_add("/check/rules-are-documented", test_rules_are_documented);
    return g_test_run();
}
