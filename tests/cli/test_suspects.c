/* What the gate does with suspects, with stores of one value, and with synchronisation in libraries. */
#include "tests/support.h"

#define STRICT "check --fail-on warning --baseline known.json "

static const char counts[] = "void note(int i);\n"
                             "void count(int n, int *restrict h, int *restrict g, const int *restrict v) {\n"
                             "#pragma omp parallel for\n"
                             "    for (int i = 0; i < n; i++) {\n"
                             "        note(i);\n"
                             "        /* first */\n"
                             "        /* second */\n"
                             "    }\n"
                             "}\n";

static const char flag[] = "int any(int n, const int *a) {\n"
                           "    int found = 0;\n"
                           "#pragma omp parallel for\n"
                           "    for (int i = 0; i < n; i++)\n"
                           "        if (a[i] < 0)\n"
                           "            found = 1;\n"
                           "    return found;\n"
                           "}\n";

static void write_histogram(void)
{
    write_text("a.c", counts);
    run_shell("sed -i 's|/. first ./|h[v[i]] += 1;|' a.c");
}

static void test_baseline_hides_no_new_suspect(void)
{
    write_text("a.c", counts);
    assert_run("check --write-baseline known.json a.c", 0, "now holds");
    write_histogram();
    assert_run(STRICT "a.c", 1, "a.c:6:9: warning: iterations may race on `h`");
    assert_run("check --baseline known.json a.c", 0, "0 errors, 1 warning, 0 notes");
    assert_run("check --write-baseline known.json a.c", 0, "now holds");
    run_shell("sed -i '1i /* moved */' a.c");
    assert_run(STRICT "a.c", 0, "0 errors, 0 warnings");
    run_shell("sed -i 's|/. second ./|g[v[i]] += 1;|' a.c");
    assert_run(STRICT "a.c", 1, "may race on `g`");
    assert_run(STRICT "a.c", 1, "0 errors, 1 warning");
}

static void test_doubt_stays_beside(void)
{
    write_histogram();
    assert_run("check --no-mlm a.c", 0, "0 errors, 1 warning, 1 note");
    assert_run("check a.c", 0, "1 waits on `note`");
    run_shell("sed -i '2a // loopjury: ignore[unproven-directive] the call is harmless' a.c");
    assert_run("check a.c", 0, "0 errors, 1 warning, 0 notes");
    run_shell("sed -i 's/ignore.unproven-directive/ignore[possible-race/' a.c");
    assert_run("check --no-mlm a.c", 0, "0 errors, 0 warnings, 1 note");
    write_histogram();
    write_text(".loopjury", "[loopjury]\ndisable = possible-race\n");
    assert_run("check --no-mlm a.c", 0, "warning: not proved safe");
}

static void test_formats(void)
{
    write_histogram();
    g_autoptr(cJSON) log = run_for_json("check --format sarif a.c", 0);
    const cJSON *result = json_first(json_first(log, "runs"), "results")->next;
    g_assert_cmpstr(json_text(result, "ruleId"), ==, "possible-race");
    g_assert_cmpstr(json_text(result, "level"), ==, "warning");
    assert_contains(json_text(result, "message.text"), "[the read](1), [the write](2)");
}

static void test_one_value(void)
{
    write_text("a.c", flag);
    assert_run("check a.c", 1, "[same-value-store]");
    write_text("old.json", "{\"format\": \"loopjury-baseline\", \"version\": 1, \"findings\": [{\"path\": "
                           "\"a.c\", \"fingerprint\": \"df6db779da510344:1\"}]}");
    assert_run("check --baseline old.json a.c", 0, "1 by the baseline");
    write_text(".loopjury", "[loopjury]\ndisable = missing-reduction\n");
    assert_run("check a.c", 0, "1 by the configuration");
    write_text(".loopjury", "[loopjury]\ndisable = same-value-store\n");
    assert_run("check a.c", 0, "1 by the configuration");
    run_shell("sed 's/found = 1/found = i/' a.c >b.c; rm .loopjury;"
              "sed -i '2a // loopjury: ignore[missing-reduction] all store 1' a.c");
    assert_run("check --fail-on note a.c", 0, "1 by comments");
    write_text(".loopjury", "[loopjury]\ndisable = same-value-store\n");
    assert_run("check b.c", 1, "1 error");
}

static void test_library_synchronisation(void)
{
    write_text("lib.c", "void add(long *total, long x) {\n"
                        "#pragma omp atomic\n"
                        "    *total += x;\n"
                        "}\n"
                        "void clear(long *total) {\n"
                        "#pragma omp critical\n"
                        "    *total = 0;\n"
                        "}\n");
    write_text("use.c", "void add(long *total, long x), clear(long *total);\n"
                        "long sum(int n) {\n"
                        "    long total;\n"
                        "    clear(&total);\n"
                        "#pragma omp parallel for\n"
                        "    for (int i = 0; i < n; i++)\n"
                        "        add(&total, i);\n"
                        "    return total;\n"
                        "}\n");
    assert_run("check lib.c", 0, "unchecked    2 directives");
    g_autoptr(cJSON) report = run_for_json("check --format json lib.c use.c", 0);
    const cJSON *lines = json_at(json_first(report, "files"), "unchecked_directives");
    g_assert_cmpuint(json_count(report, "summary.unchecked_directives"), ==, 1);
    g_assert_cmpint(lines->child->valueint, ==, 6);
    run_shell("for n in 1 2; do loopjury check --shard $n/2 -o part$n lib.c use.c; done");
    assert_run("merge part1 part2", 0, "unchecked    1 directive ");
    assert_run("check --format html lib.c", 0, "no region in sight runs");
    run_shell("sed -i 's/add(&total, i);/{ & if (i % 9 == 0) clear(\\&total); }/' use.c");
    assert_run("check lib.c use.c", 1, "[ineffective-lock]");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/suspects/baseline", test_baseline_hides_no_new_suspect);
    tests_add("/suspects/doubt", test_doubt_stays_beside);
    tests_add("/suspects/formats", test_formats);
    tests_add("/suspects/one-value", test_one_value);
    tests_add("/suspects/library", test_library_synchronisation);
    return g_test_run();
}
