/* A baseline holds each directive to the status that it had. */
#include "tests/support.h"

#define CHECK "check --baseline known.json "

static const char histogram[] = "void count(int n, int *restrict h, const int *restrict v) {\n"
                                "#pragma omp parallel for\n"
                                "    for (int i = 0; i < n; i++) {\n"
                                "#pragma omp atomic\n"
                                "        h[v[i]] += 1;\n"
                                "    }\n"
                                "}\n";

static const char caller[] = "int step(int i);\n"
                             "void fill(int n, int *a) {\n"
                             "#pragma omp parallel for\n"
                             "    for (int i = 0; i < n; i++)\n"
                             "        a[i] = step(i);\n"
                             "}\n";

static void accept(const char *path, const char *code)
{
    write_text(path, code);
    assert_run("check --write-baseline known.json .", 0, "now holds");
    assert_run(CHECK "--fail-on note .", 0, "0 errors, 0 warnings, 0 notes");
}

static void test_lost_atomic(void)
{
    accept("a.c", histogram);
    run_shell("sed -i '/omp atomic/d; 1i /* moved */' a.c");
    assert_run("check a.c", 0, "0 errors");
    assert_run(CHECK "a.c", 1,
               "a.c:3:1: error: proved in the baseline, and no longer: `omp atomic` in it is gone");
    assert_run(CHECK "--no-mlm --format sarif a.c", 1, "\"lost-proof\"");
    run_shell("loopjury check --shard 1/1 -o part a.c; loopjury " CHECK "a.c >whole || true;"
              "loopjury merge --baseline known.json part >merged || true; grep lost-proof merged; cmp merged "
              "whole");
    assert_run("check --write-baseline known.json a.c", 0, "now holds");
    assert_run(CHECK "a.c", 0, "0 errors");
}

/* The edit that breaks it may also rename its function or its file, or change its header. */
static void test_is_known_again(void)
{
    static const char *const edits[] = {
        "sed -i 's/count/tally/' a.c",
        "sed -i 's/i < n/i < n - 1/' a.c",
        "sed -i 's/parallel for/& schedule(static)/' a.c",
        "mv a.c b.c",
        "sed -i '1a #pragma omp parallel for\\nfor (int i = 0; i < n; i++) h[i] = 0;' a.c",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        run_shell("rm -f *.c");
        accept("a.c", histogram);
        run_shell(edits[i]);
        assert_run(CHECK "--fail-on warning .", 0, "0 errors");
        run_shell("sed -i '/omp atomic/d' *.c");
        assert_run(CHECK ".", 1, "[lost-proof]");
    }
}

static void test_new_directive(void)
{
    accept("a.c", histogram);
    run_shell("sed -i '1a #pragma omp parallel for\\nfor (int i = 0; i < n; i++) h[v[i]] -= 1;' a.c");
    assert_run(CHECK "a.c", 0, "0 errors");
    run_shell("sed 's/count/other/; /omp atomic/d' a.c >b.c");
    assert_run(CHECK "b.c", 0, "0 errors");
}

static void test_callee(void)
{
    write_text("step.c", "int step(int i) { return 2 * i; }\n");
    accept("a.c", caller);
    write_text("step.c", "int log_it(int); int step(int i) { return log_it(i); }\n");
    assert_run(CHECK ".", 1,
               "its own code is the same, so look at what it calls or follows; now `log_it` is");
    assert_run(CHECK ".", 1, "1 error, 0 warnings, 0 notes");
}

static void test_race_is_told_once(void)
{
    write_text("step.c", "int step(int i) { return 2 * i; }\n");
    accept("a.c", caller);
    run_shell("sed -i 's/step(i);/a[i + 1];/' a.c");
    assert_run(CHECK ".", 1, "[loop-carried-dependence]");
    assert_run(CHECK ".", 1, "1 error, 0 warnings");
}

static void test_region(void)
{
    accept("a.c", "void tell(void);\n"
                  "void f(int n, int *a) {\n"
                  "#pragma omp parallel\n"
                  "    {\n"
                  "#pragma omp for\n"
                  "        for (int i = 0; i < n; i++) a[i] = 0;\n"
                  "    }\n"
                  "}\n");
    run_shell("sed -i 's/^    {/& tell();/' a.c");
    assert_run(CHECK "a.c", 1, "a.c:3:1: error: proved in the baseline, and no longer: its code has changed");
    assert_run(CHECK "a.c", 1, "1 error,");
}

static void test_assumptions(void)
{
    accept("a.c", "void f(int n, int *restrict a, int *b) {\n"
                  "#pragma omp parallel for\n"
                  "    for (int i = 0; i < n; i++) a[i] = b[i + 1];\n"
                  "}\n");
    run_shell("sed -i 's/restrict//' a.c");
    assert_run(CHECK "a.c", 0, "warning: the proof assumes more than in the baseline");
    assert_run(CHECK "--fail-on warning a.c", 1, "now safe only if a does not overlap b [lost-proof]");
}

static void test_accepted_doubt(void)
{
    accept("a.c", "void note(int);\n"
                  "void f(int n) {\n"
                  "#pragma omp parallel for\n"
                  "    for (int i = 0; i < n; i++) {\n"
                  "#pragma omp critical\n"
                  "        note(i);\n"
                  "    }\n"
                  "}\n");
    run_shell("sed -i 's/note(i)/note( i ) \\/* why *\\//; s/omp critical/omp  critical/' a.c");
    assert_run(CHECK "--fail-on note a.c", 0, "1 by the baseline");
    run_shell("sed -i 's/note( i )/note(0)/' a.c");
    assert_run(CHECK "a.c", 0, "warning: ");
    assert_run(CHECK "--fail-on warning a.c", 1, "the baseline accepted that, but its code has changed");
    run_shell("sed -i '/critical/d' a.c");
    assert_run(CHECK "--fail-on warning a.c", 1,
               "the baseline accepted that, but `omp critical` in it is gone");
}

static void test_accepted_error(void)
{
    accept("a.c", "void note(int);\n"
                  "int count;\n"
                  "void f(void) {\n"
                  "#pragma omp parallel\n"
                  "    {\n"
                  "        count++;\n"
                  "#pragma omp critical\n"
                  "        note(1);\n"
                  "    }\n"
                  "}\n");
    run_shell("sed -i '/critical/d' a.c");
    assert_run(CHECK "a.c", 0, "warning: ");
    assert_run(CHECK "--fail-on warning a.c", 1,
               "the baseline accepted that, but `omp critical` in it is gone");
}

static void test_orphans(void)
{
    accept("a.c", "void note(int);\n"
                  "void f(void) {\n"
                  "#pragma omp barrier\n"
                  "    note(1);\n"
                  "#pragma omp barrier\n"
                  "}\n");
    assert_run(CHECK "--fail-on warning a.c", 0, "1 by the baseline");
    run_shell("sed -i 3d a.c");
    assert_run(CHECK "--fail-on warning a.c", 1,
               "the baseline accepted that, but `omp barrier` in it is gone");
}

static void test_silencing(void)
{
    write_text("step.c", "int step(int i) { return 2 * i; }\n");
    accept("a.c", caller);
    write_text("step.c", "int log_it(int); int step(int i) { return log_it(i); }\n");
    write_text(".loopjury", "disable = unproven-directive\n");
    assert_run(CHECK ".", 1, "[lost-proof]");
    write_text(".loopjury", "disable = lost-proof\n");
    assert_run(CHECK ".", 0, "1 by the configuration");
    run_shell("rm .loopjury; sed -i '/pragma/i // loopjury: ignore[lost-proof] it only logs' a.c");
    assert_run(CHECK ".", 0, "1 by comments");
    run_shell("sed -i 's/lost-proof/unproven-directive/' a.c");
    assert_run(CHECK "--fail-on note .", 0, "1 by comments");
}

static void test_first_version(void)
{
    accept("a.c", histogram);
    run_shell("sed -i '/omp atomic/d' a.c; sed -i 's/\\(\"version\":.\\)2/\\11/' known.json");
    assert_run(CHECK "a.c", 0, "0 errors");
}

static void test_damaged(void)
{
    accept("a.c", histogram);
    run_shell("sed -i 's/\"safe\"/\"fine\"/' known.json");
    assert_run(CHECK "a.c", 2, "known.json: directive 1: `status`");
    run_shell("sed -i 's/\"directives\"/\"other\"/' known.json");
    assert_run(CHECK "a.c", 2, "known.json: the list `directives` is missing");
}

static void test_summary_counts_regions(void)
{
    write_text("a.c", "int total;\nvoid f(void) {\n#pragma omp parallel\n    total++;\n}\n");
    assert_run("check a.c", 1, "directives   1 with a race");
    g_autoptr(cJSON) report = run_for_json("check --format json a.c", 1);
    g_assert_cmpuint(json_count(report, "summary.directives.race"), ==, 1);
    g_assert_cmpuint(json_count(report, "summary.regions.race"), ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    tests_add("/regressions/lost-atomic", test_lost_atomic);
    tests_add("/regressions/is-known-again", test_is_known_again);
    tests_add("/regressions/new-directive", test_new_directive);
    tests_add("/regressions/callee", test_callee);
    tests_add("/regressions/race-is-told-once", test_race_is_told_once);
    tests_add("/regressions/region", test_region);
    tests_add("/regressions/assumptions", test_assumptions);
    tests_add("/regressions/accepted-doubt", test_accepted_doubt);
    tests_add("/regressions/accepted-error", test_accepted_error);
    tests_add("/regressions/orphans", test_orphans);
    tests_add("/regressions/silencing", test_silencing);
    tests_add("/regressions/first-version", test_first_version);
    tests_add("/regressions/damaged", test_damaged);
    tests_add("/regressions/summary-counts-regions", test_summary_counts_regions);
    return g_test_run();
}
