/* Programs that `loopjury cc` builds, and what their traces show. */
#include "tests/support.h"

#include <string.h>

#define OBSERVED SOURCE_ROOT "/tests/observed/"

static const char shift[] = "int at(int i);\n"
                            "void shift(int n, double *a, double *b) {\n"
                            "#pragma omp parallel for\n"
                            "    for (int i = 0; i < n; i++)\n"
                            "        a[i] = b[i];\n"
                            "}\n"
                            "void gather(int n, double *a, const int *v) {\n"
                            "    for (int i = 0; i < n; i++)\n"
                            "        a[i] = a[v[i]];\n"
                            "    for (int i = 0; i < n; i++)\n"
                            "        a[i] = a[v[i] + n];\n"
                            "}\n"
                            "void idle(int n, int *a) { for (int i = 0; i < n; i++) a[i] = 0; }\n";

static const char driver[] =
    "void shift(int n, double *a, double *b), gather(int n, double *a, const int *v);\n"
    "int main(void) { static double a[9]; static int v[4]; shift(4, a + 1, a); gather(4, a, v); }\n";

static void run_shift(void)
{
    write_text("shift.c", shift);
    write_text("main.c", driver);
    run_shell("loopjury cc gcc -fopenmp shift.c main.c && LOOPJURY_TRACE=t ./a.out");
}

static cJSON *loop_at(const cJSON *report, unsigned line)
{
    cJSON *loop = json_first(json_first(report, "files"), "loops");
    while (loop && json_count(loop, "line") != line)
        loop = loop->next;
    g_assert_nonnull(loop);
    return loop;
}

static char *observation_of(const cJSON *loop)
{
    const cJSON *unseen = json_first(loop, "observed.unseen");
    const char *witness = json_text(loop, "observed.witness.message");
    return !json_at(loop, "observed") ? g_strdup("nothing")
           : unseen                   ? g_strconcat("unseen ", unseen->valuestring, NULL)
                                      : g_strjoin(" ", json_text(loop, "observed.verdict"), witness, NULL);
}

static void observe_loops(const char *compiler)
{
    g_autofree char *command =
        g_strdup_printf("cp " OBSERVED "loops.c . && loopjury cc %s loops.c 2>err && test ! -s err && "
                        "{ LOOPJURY_TRACE=t ./a.out >out; test $? = 3; } && grep -q '4096 leaves' out",
                        compiler);
    run_shell(command);
    g_autoptr(cJSON) report = run_for_json("scan --no-mlm --format json --observed t loops.c", 0);
    g_autofree char *text = read_text("loops.c");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (unsigned i = 0; lines[i]; i++) {
        g_autofree char *expected = between(lines[i], "/* observed: ", " */");
        if (!expected)
            continue;
        g_autofree char *seen = observation_of(loop_at(report, i + 1));
        size_t verdict = strcspn(expected, " ");
        if (strncmp(seen, expected, verdict) != 0 ||
            !strstr(seen, expected + verdict + (expected[verdict] != '\0')))
            g_test_fail_printf("line %u: expected %s, but got %s", i + 1, expected, seen);
    }
    g_assert_cmpuint(json_count(report, "summary.observed.contradictions"), ==, 0);
}

static void observe_directives(const char *compiler)
{
    g_autofree char *command =
        g_strdup_printf("cp " OBSERVED "directives.c . && loopjury cc %s -fopenmp directives.c " OBSERVED
                        "callees.c 2>err && "
                        "test ! -s err && LOOPJURY_TRACE=t ./a.out >out && grep -qx '5 8' out",
                        compiler);
    run_shell(command);
    assert_run("check directives.c", 0, "0 errors");
    g_auto(Outcome) outcome = run_loopjury("check --observed t directives.c");
    g_autofree char *text = read_text("directives.c");
    g_auto(GStrv) parts = g_strsplit(text, "/* finding: ", -1);
    for (char **part = parts + 1; *part; part++) {
        *strstr(*part, " */") = '\0';
        assert_contains(outcome.out, *part);
    }
    g_autofree char *count = g_strdup_printf("%u errors", g_strv_length(parts) - 1);
    assert_contains(outcome.out, count);
    g_assert_cmpint(outcome.status, ==, 1);
}

static void test_gcc(void)
{
    observe_loops("gcc -O2");
    observe_directives("gcc -O2");
}

static void test_clang(void)
{
    observe_loops("clang-19 -O2");
    observe_directives("clang-19");
}

static void test_report(void)
{
    run_shift();
    g_autoptr(cJSON) plain = run_for_json("scan --format json shift.c", 0),
                     report = run_for_json("scan --format json --observed t shift.c", 0);
    g_assert_true(cJSON_IsNull(cJSON_GetObjectItem(loop_at(plain, 8), "observed")));
    g_assert_true(cJSON_IsNull(cJSON_GetObjectItem(json_at(loop_at(plain, 8), "fusion"), "ml_observed")));
    for (unsigned line = 8; line <= 10; line += 2) {
        const cJSON *loop = loop_at(report, line);
        g_assert_true(cJSON_Compare(json_at(loop, "static"), json_at(loop_at(plain, line), "static"), true));
        g_assert_true(cJSON_Compare(json_at(loop, "mlm"), json_at(loop_at(plain, line), "mlm"), true));
        bool says_yes = json_is(loop, "mlm.vote", "parallel");
        g_assert_cmpstr(json_text(loop, "fusion.ml_observed"), ==,
                        line == 8 ? (says_yes ? "false-positive" : "true-negative")
                                  : (says_yes ? "true-positive" : "false-negative"));
    }
    const cJSON *earlier = json_first(loop_at(report, 8), "observed.witness.accesses");
    g_assert_cmpuint(json_count(earlier, "column"), ==, 9);
    g_assert_cmpuint(json_count(earlier->next, "column"), ==, 16);
    g_assert_cmpuint(json_count(earlier->next, "iteration"), ==, 1);
    g_assert_cmpuint(json_count(loop_at(report, 10), "observed.iterations"), ==, 4);
    g_assert_cmpuint(json_count(report, "summary.observed.never_ran"), ==, 1);
    assert_run("scan --observed t shift.c", 0, "so a run broke an assumption");
    assert_run("check shift.c", 0, "0 errors");
    assert_run("check --observed t shift.c", 1, "a run broke the assumption that a does not overlap b");
    run_shell("loopjury check --observed t --shard 1/1 -o s.json shift.c");
    assert_run("merge s.json", 1, "[broken-assumption]");
    assert_run("eval --observed t shift.c", 0, "2 loops that ran and that the prover left open, 1 parallel");
    assert_run("corpus --observed t -o c.jsonl shift.c", 0, "2 by observed");
    write_text("claims.tsv", "file\tline\nshift.c\t8\n");
    assert_run("audit --claims tool=claims.tsv shift.c", 0, "tool");
    assert_run("audit --observed t --claims tool=claims.tsv shift.c", 1, "in a run, i=1 read `a[v[i]]`");
    run_shell("mkdir out && sed '8i #pragma omp parallel for' shift.c >out/shift.c");
    assert_run("audit --observed t --original shift.c out", 1, "in a run, i=1 read `a[v[i]]`");
}

static void test_contradiction(void)
{
    write_text("main.c", driver);
    write_text("shift.c", shift);
    run_shell("sed -i 's/double .a, double .b/double *restrict a, double *restrict b/' shift.c && "
              "loopjury cc gcc shift.c main.c && LOOPJURY_TRACE=t ./a.out");
    assert_run("scan --observed t shift.c", 0, "FAULT: a run contradicts the proof of 1 loop");
    assert_run("check --observed t shift.c", 1, "a fault of loopjury");
}

static void test_bad_traces(void)
{
    run_shift();
    run_shell("cp t/*.trace whole && head -c 200 whole >t/cut.trace && echo '{}' >t/other.trace && "
              "sed 's/\"version\":1/\"version\":2/' whole >t/new.trace && sed 's/\"unit\":./\"unit\":9/' "
              "whole >t/wild.trace");
    g_auto(Outcome) outcome = run_loopjury("scan --observed t shift.c");
    assert_contains(outcome.err, "t/cut.trace is not used: it is cut short");
    assert_contains(outcome.err, "t/other.trace is not used: it is not a trace");
    assert_contains(outcome.err, "t/new.trace is not used: a newer loopjury");
    assert_contains(outcome.err, "t/wild.trace is not used: `loops[0]` has a number");
    assert_contains(outcome.out, "in 4 iterations of 1 entry");
    assert_run("scan --observed t -o whole --observed whole shift.c", 2, "input");
    assert_run("scan --observed none shift.c", 2, "none: No such file");
    run_shell("mkdir moved && mv shift.c moved");
    assert_run("scan --observed whole moved", 0, "observed dependent: i=1 read `a[v[i]]`");
    run_shell("echo >>main.c");
    assert_run("scan --observed whole moved", 2,
               "whole is not used: it comes from other source text, as main.c has changed");
}

static void test_processes(void)
{
    write_text("a.c", "#include <pthread.h>\n#include <sys/wait.h>\n#include <unistd.h>\nint a[4];\n"
                      "void *fill(void *p) {\n for (int i = 0; i < 4; i++) a[i] = i;\n return p; }\n"
                      "int main(int n, char **v) { pthread_t t; fill(0);\n"
                      " if (n > 1) return pthread_create(&t, 0, fill, v) || pthread_join(t, 0);\n"
                      " if (chdir(\"/\") || fork() == 0) { fill(0); _exit(0); }\n wait(0); }\n");
    run_shell(
        "loopjury cc gcc -pthread a.c && ./a.out && test \"$(ls)\" = \"$(printf 'a.c\\na.out')\" && mkdir "
        "sub && "
        "LOOPJURY_TRACE=new/t sh -c '(cd sub; for i in 1 2 3 4 5 6 7 8; do ../a.out & done; wait); true'");
    assert_run("scan --observed new/t a.c", 0, "in 64 iterations of 16 entries");
    run_shell("LOOPJURY_TRACE=u ./a.out thread");
    assert_run("scan --observed u a.c", 0, "ran threads of its own, and only its first was observed");
    assert_run("scan --observed u a.c", 0, "in 4 iterations of 1 entry");
    run_shell("LOOPJURY_TRACE=a.c/t ./a.out 2>err && grep -q 'no trace is written: Not a directory' err");
}

static void test_long_run_in_little_memory(void)
{
    write_text("a.c", "int a[9];\nint main(void) { for (long i = 0; i < 12000000; i++) a[i % 9] = 1; }\n");
    run_shell("loopjury cc gcc a.c && LOOPJURY_TRACE=t sh -c 'ulimit -v 150000; ./a.out'");
    assert_run("scan --observed t a.c", 0, "observed independent in 12000000 iterations");
}

static void test_stands_in(void)
{
    write_text("a.h", "inline int twice(int x) { return 2 * x; }\n");
    write_text("a.c", "#include \"a.h\"\nint main(void) { int unused, s = 0;\n for (int i = 0; i < 3; i++) s "
                      "+= twice(i); return s; }\n");
    run_shell(
        "gcc -O2 -Wall -MD -c a.c 2>plain && mv a.d plain.d && loopjury cc gcc -O2 -Wall -MD -c a.c 2>own && "
        "cmp plain own && cmp plain.d a.d && nm a.o | grep -q loopjury_enter && gcc a.o && { ./a.out; test "
        "$? = 6; } && "
        "test \"$(gcc -E a.c)\" = \"$(loopjury cc gcc -E a.c)\" && loopjury cc gcc -c a.c -o /dev/null && "
        "test -c /dev/null");
    write_text("flags", "-O1 -x c 'a.c' -o 'my prog'");
    run_shell("loopjury cc gcc @flags && { LOOPJURY_TRACE=t './my prog'; test $? = 6; } && ls t/*.trace "
              ">/dev/null");
    write_text("bad.c", "int main(void) { return x; }\n");
    assert_run("cc gcc -c bad.c", 1, "bad.c:1:25: error");
    write_text("nested.c", "int main(void) { int f(void) { return 0; } return f(); }\n");
    assert_run("cc gcc nested.c", 0, "nested.c is compiled without marks");
    run_shell("./a.out && cp nested.c conftest.c && loopjury cc gcc conftest.c 2>err && test ! -s err");
    assert_run("cc gcc -fsanitize=address -c a.c", 0, "it is built with -fsanitize=address");
    assert_run("cc no-such-compiler -c a.c", 127, "no-such-compiler");
    assert_run("cc", 2, "name a compiler");
}

/* Only compiling goes through a launcher, so the objects must link as they are. */
static void test_cmake_and_libraries(void)
{
    write_text(
        "main.c",
        "void bump(void), plain(void), shift(int, double *, double *);\nint main(void) { double a[4];\n"
        " for (int i = 0; i < 2; i++) bump();\n for (int i = 0; i < 2; i++) plain();\n shift(2, a, a + 2); "
        "}\n");
    write_text("bump.c", "static int n;\nvoid bump(void) { n++; }\n");
    write_text("plain.c", "void plain(void) {}\n");
    write_text("shift.c", shift);
    write_text("CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.20)\nproject(p C)\nadd_library(bump SHARED bump.c)\n"
               "add_library(shift STATIC shift.c)\nadd_executable(p main.c plain.o)\ntarget_link_libraries(p "
               "bump shift)\n");
    run_shell("gcc -c plain.c && cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "
              "'-DCMAKE_C_COMPILER_LAUNCHER=loopjury;cc' >log && "
              "cmake --build build >log && LOOPJURY_TRACE=t build/p");
    g_auto(Outcome) outcome = run_loopjury("scan --no-mlm -p build --observed t");
    assert_contains(outcome.out, "observed dependent: i=1 read `n`");
    assert_contains(outcome.out, "not seen: the accesses of plain");
    assert_contains(outcome.out,
                    "2 independent (1 with accesses that were not seen), 1 dependent, 3 never ran");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/observe/gcc", test_gcc);
    tests_add("/observe/clang", test_clang);
    tests_add("/observe/report", test_report);
    tests_add("/observe/contradiction", test_contradiction);
    tests_add("/observe/bad-traces", test_bad_traces);
    tests_add("/observe/processes", test_processes);
    tests_add("/observe/long-run", test_long_run_in_little_memory);
    tests_add("/observe/stands-in", test_stands_in);
    tests_add("/observe/cmake-and-libraries", test_cmake_and_libraries);
    return g_test_run();
}
