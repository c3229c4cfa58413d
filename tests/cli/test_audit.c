/* `loopjury audit`: outputs, the claims of compilers, and its formats. */
#include "tests/support.h"

static const char original[] = "#define N 1000\n"
                               "int g(int); double a[N], b[N], c[N][N];\n"
                               "void f(double *p, double *q, int n) { int i, j;\n"
                               "for (i = 0; i < N; i++) a[i] = 1;\n"
                               "for (i = 1; i < N; i++) a[i] = a[i - 1] + b[i];\n"
                               "for (i = 0; i < N; i++)\n"
                               "  for (j = 0; j < N; j++) c[i][j] = 2;\n"
                               "for (i = 0; i < n; i++) p[i] = q[i];\n"
                               "for (i = 0; i < N; i++) b[i] = g(i);\n"
                               "for (i = 0; i < N; i++) b[i] = 3; }\n";

/* The statuses of a tool's rulings, in the order of the loops, then those of its strays. */
static void check_rulings(const cJSON *report, const char *tool, const char *expected)
{
    g_autoptr(GString) found = g_string_new(NULL);
    for (const cJSON *file = json_first(report, "files"); file; file = file->next)
        for (const cJSON *loop = json_first(file, "loops"); loop; loop = loop->next)
            for (const cJSON *ruling = json_first(loop, "audit"); ruling; ruling = ruling->next)
                if (json_is(ruling, "tool", tool))
                    g_string_append_printf(found, "%s ", json_text(ruling, "status"));
    for (const cJSON *one = json_first(report, "tools"); one; one = one->next)
        for (const cJSON *stray = json_first(one, "unmatched"); stray && json_is(one, "name", tool);
             stray = stray->next)
            g_string_append_printf(found, "+%s ", json_text(stray, "status"));
    g_assert_cmpstr(g_strchomp(found->str), ==, expected);
}

static void write_outputs(void)
{
    write_text("src/a.c", original);
    write_text("src/b.c", "void h(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; }");
    write_text("rose/rose_a.c",
               "int g(int);\ndouble a[1000];\ndouble b[1000];\ndouble c[1000][1000];\n"
               "void f(double *p,double *q,int n)\n{\nint i;\nint j;\n"
               "#pragma omp parallel for private (i)\nfor (i = 0; i <= 999; i += 1) {\na[i] = 1;\n}\n"
               "#pragma cetus private(i)\n#pragma omp parallel for\nfor (i = 1; i <= 999; i += 1) {\na[i] = "
               "(a[(i - 1)] + b[i]);\n}\n"
               "#pragma omp parallel for private (i,j)\nfor (i = 0; i <= 999; i += 1) {\nfor (j = 0; j <= "
               "999; j += 1) {\nc[i][j] = 2;\n}\n}\n"
               "#pragma omp parallel for\nfor (i = 0; i <= n - 1; i += 1) {\np[i] = q[i];\n}\n"
               "for (i = 0; i <= 999; i += 1) {\nb[i] = g(i);\n}\nfor (i = 0; i <= 999; i += 1) {\nb[i] = "
               "3;\n}\n}\n");
    /* It drops a loop, moves one, and adds one of its own. */
    write_text(
        "other/renamed.c",
        "int g(int); double a[1000], b[1000], c[1000][1000], t[9];\n"
        "void f(double *p, double *q, int n) { int i, j;\n"
        "#pragma omp parallel for\nfor (i = 0; i < n; i++) p[i] = q[i];\n"
        "for (i = 1; i < 1000; i++) a[i] = a[i - 1] + b[i];\n"
        "#pragma omp parallel for\nfor (int z = 1; z < 9; z++) t[z] = t[z - 1];\n"
        "#pragma omp parallel for\nfor (i = 0; i < 1000; i++) for (j = 0; j < 1000; j++) c[i][j] = 2;\n"
        "#pragma omp parallel for\nfor (i = 0; i < 1000; i++) b[i] = g(i);\n"
        "for (i = 0; i < 1000; i++) b[i] = 3; }\n");
}

static void test_outputs(void)
{
    write_outputs();
    g_autoptr(cJSON) report = run_for_json("audit --format json --original src one=rose two=other", 1);
    check_rulings(report, "one", "confirmed refuted confirmed rightly-left assumed open missed");
    check_rulings(report, "two", "unmatched rightly-left refuted rightly-left assumed open missed +refuted");
    const cJSON *tool = json_first(report, "tools");
    g_assert_cmpuint(json_count(tool, "scorecard.claims"), ==, 4);
    g_assert_cmpuint(json_count(tool->next, "scorecard.refuted"), ==, 2);
    g_assert_cmpuint(json_count(tool, "model.confirmed") + json_count(tool, "model.missed"), ==, 4);
    g_assert_cmpstr(json_first(tool, "not_covered")->valuestring, ==, "src/b.c");
    assert_run("audit --original src one=rose", 1,
               "src/a.c:5: one: refuted: i=2 reads a[1], which i=1 wrote\nrose/rose_a.c:14: one: #pragma omp "
               "parallel for\n");
    assert_run("audit --original src two=other", 1, "other/renamed.c:7: two: refuted, and unmatched: ");
    assert_run("audit src", 0, "src/b.c:1: tool: missed: proved parallel with #pragma omp parallel for\n");
    g_autoptr(cJSON) alone = run_for_json("audit --no-mlm --format json rose/rose_a.c", 1);
    check_rulings(alone, "tool", "confirmed refuted confirmed rightly-left assumed open missed");
}

/* Whatever these compilers make of it, they are right. */
static void test_real_compilers(void)
{
    write_text(
        "a.c",
        "double a[100000], b[100000]; int u[100000], v[100000];\n"
        "void plain(void) { for (int i = 0; i < 100000; i++)\n a[i] = b[i] + 1; }\n"
        "void ahead(void) { for (int i = 0; i < 99999; i++) a[i] = a[i + 1] * b[i]; }\n"
        "void far(void) { for (int i = 64; i < 100000; i++) a[i] = a[i - 64] + b[i]; }\n"
        "void guarded(int n, int k) { for (int i = 0; i < n; i++) a[i + k] = a[i] + b[i]; }\n"
        "void counts(void) { for (int i = 1; i < 100000; i++) u[i] = u[i - 1] + 1; }\n"
        "void split(void) { for (int i = 1; i < 100000; i++) { u[i] = u[i - 1] + v[i]; a[i] = b[i] * 3; } }\n"
        "void walks(int n) { int i = 0; while (i < n) { a[i] = b[i] + 2; i++; } }\n");
    run_shell("gcc -c -O3 -ftree-parallelize-loops=2 -fopt-info-loop-optimized=threads.txt a.c;"
              "gcc -c -O3 -fopt-info-optimized a.c 2>lanes.txt;"
              "clang-19 -c -O3 -mllvm -enable-loop-distribute -Rpass=loop-vectorize "
              "-Rpass-missed=loop-vectorize \"$PWD/a.c\" 2>clang.txt");
    g_autoptr(cJSON) report = run_for_json(
        "audit --format json --claims gcc=threads.txt --claims wide=lanes.txt --claims clang=clang.txt a.c",
        0);
    const cJSON *loop = json_first(json_first(report, "files"), "loops");
    g_assert_cmpstr(json_text(json_first(loop, "audit"), "status"), ==, "confirmed");
    for (int i = 0; i < 3; i++, loop = loop->next) {
        g_assert_cmpstr(json_text(json_first(loop, "audit")->prev, "tool"), ==, "clang");
        g_assert_cmpstr(json_text(json_first(loop, "audit")->prev, "status"), ==, "confirmed");
    }
    const cJSON *clang = json_first(report, "tools")->prev;
    g_assert_cmpstr(json_text(clang, "kind"), ==, "lanes");
    g_assert_cmpuint(json_count(json_first(clang, "unmatched"), "line"), ==, 9);
}

static void check_claims(const char *text, int status, const char *expected)
{
    write_text("src/a.c", original);
    write_text("claims", text);
    g_autoptr(cJSON) report =
        run_for_json("audit --no-mlm --format json --original src --claims x=claims", status);
    check_rulings(report, "x", expected);
}

static void test_false_claims(void)
{
    check_claims("/build/src/a.c:5:15: optimized: parallelizing inner loop 1\n../a.c:7:35: optimized: "
                 "parallelizing inner loop 2\n",
                 1, "missed refuted missed confirmed open open missed");
    check_claims("a.c:5:15: optimized: Loop 1 distributed: split to 2 loops\na.c:5:15: optimized: "
                 "parallelizing inner loop 1\n",
                 0, "missed open missed missed open open missed");
    check_claims("a.c:5:1: remark: vectorized loop (vectorization width: 4, interleaved count: 2)\n", 1,
                 "missed refuted rightly-left missed open open missed");
    check_claims("LOOP BEGIN at C:\\src\\a.c(6,1)\r\n remark #17109: LOOP WAS AUTO-PARALLELIZED\r\n LOOP "
                 "BEGIN at a.c(7,3)\r\n LOOP END\r\nLOOP END\r\n"
                 "LOOP BEGIN at a.c(5,1)\r\n remark #17109: LOOP WAS AUTO-PARALLELIZED\r\nLOOP END\r\n",
                 1, "missed refuted confirmed rightly-left open open missed");
    check_claims(
        "LOOP BEGIN at a.c(5,1)\n<Multiversioned v1>\n remark #17109: LOOP WAS AUTO-PARALLELIZED\nLOOP END\n",
        0, "missed open missed missed open open missed");
    check_claims(
        "\xef\xbb\xbfLine;File;Label\r\n4;a.c;yes\r\n5;a.c;no\r\n8;a.c;\r\n9;a.c;Parallel\r\n2;a.c;yes\r\n",
        0, "confirmed rightly-left missed missed assumed open missed +unmatched");
    check_claims("a.c\t5\nelsewhere.c\t3\n", 1, "missed refuted missed missed open open missed +unmatched");
}

static void test_bad_input(void)
{
    check_claims("a.c:4:15: optimized: parallelizing inner loop 1\nrubbish\na.c: optimized: parallelizing "
                 "inner loop 1\n",
                 2, "confirmed rightly-left missed missed open open missed");
    assert_run("audit --claims x=claims src", 2,
               "claims:2: this is no message of GCC or Clang: rubbish\nloopjury: claims:3: this claim has no "
               "line number");
    check_claims("a.c,four\na.c,4\n", 2, "confirmed rightly-left missed missed open open missed");
    write_text("claims", "a.c,\x91\xe2\xe2\xe2\n");
    assert_run("audit --claims x=claims src", 2, "claims:1: ");
    assert_run("audit --claims x=absent src", 2, "absent: No such file");
    assert_run("audit --claims x=claims", 2, "--original");
    assert_run("audit --claims x=claims -o claims src", 2, "would overwrite");
    assert_run("audit --original src --claims x=claims x=src", 2, "different names");
    assert_run("audit", 2, "name a parallelizer's output");
    write_outputs();
    write_text("rose/b.c",
               "void h(int *a) {\n#pragma omp parallel for\nfor (int i = 0; i < 9; i++) a[i] = lost; }");
    g_auto(Outcome) outcome = run_loopjury("audit --original src one=rose two=absent");
    g_assert_cmpint(outcome.status, ==, 2);
    assert_contains(outcome.err, "rose/b.c:3:36: error: ");
    assert_contains(outcome.err, "absent: error: ");
    assert_contains(outcome.out, "src/a.c:5: one: refuted");
}

static void test_tables(void)
{
    write_outputs();
    write_text("=x.c", "void h(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; }");
    assert_run("audit --no-mlm --format csv '@t==x.c'", 0, "\n'@t,'=x.c,1,h,missed,,parallel,,");
    assert_run("audit --no-mlm --format markdown --original src 'a|b=rose'", 1,
               "| a\\|b | 4 | 2 | 1 | 1 | 1 | 1 | 1 | 0 | 0 |\n");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/audit/outputs", test_outputs);
    tests_add("/audit/real-compilers", test_real_compilers);
    tests_add("/audit/false-claims", test_false_claims);
    tests_add("/audit/bad-input", test_bad_input);
    tests_add("/audit/tables", test_tables);
    return g_test_run();
}
