/* `loopjury annotate`: which loops it takes, what it writes, and that the programs still compute the same. */
#include "tests/support.h"

/* The patch and --in-place agree, a second run adds nothing, and the gate and both compilers accept it. */
static void check_annotation(const char *options, const char *before, const char *after)
{
    write_text("a.c", before);
    g_autofree char *command = g_strdup_printf(
        "options='%s'; cp a.c kept; loopjury annotate $options a.c >patch; cmp a.c kept;"
        "if [ -s patch ]; then GIT_CEILING_DIRECTORIES=$PWD/.. git apply patch; fi; mv a.c patched; cp kept "
        "a.c;"
        "loopjury annotate $options --in-place a.c; cmp a.c patched; loopjury annotate $options a.c >patch; "
        "test ! -s patch;"
        "loopjury check --no-mlm --fail-on warning a.c; gcc -fopenmp -c a.c; clang-19 -fopenmp -c a.c",
        options);
    run_shell(command);
    g_autofree char *text = read_text("a.c");
    g_assert_cmpstr(text, ==, after ? after : before);
}

static void test_layout(void)
{
    check_annotation(
        "",
        "int a[999][999]; /* \xe9 */\r\nvoid f(void) {\r\n\tint i, j;\r\n\tfor (i = 0; i < 999; "
        "i++)\r\n\t\tfor (j = 0; j < 999; j++) a[i][j] = 0;\r\n}",
        "int a[999][999]; /* \xe9 */\r\nvoid f(void) {\r\n\tint i, j;\r\n\t#pragma omp parallel for "
        "private(j)\r\n\tfor (i = 0; i < 999; i++)\r\n\t\tfor (j = 0; j < 999; j++) a[i][j] = 0;\r\n}");
    check_annotation(
        "",
        "void f(int *a, int n) { if (n) for (int i = 0; i < n; i++) a[i] = 0; else \\\n for (int i = 0; i < "
        "9999; i++) a[i] = 1; }",
        "void f(int *a, int n) { if (n) _Pragma(\"omp parallel for if(n > 7500)\") for (int i = 0; i < n; "
        "i++) a[i] = 0; "
        "else \\\n _Pragma(\"omp parallel for\") for (int i = 0; i < 9999; i++) a[i] = 1; }");
    check_annotation("",
                     "int a[999][9999];\nvoid f(void) {\nfor (int i = 1; i < 999; i++)\n  for (int j = 0; j "
                     "< 9999; j++) a[i][j] = a[i - 1][j];\n}\n",
                     "int a[999][9999];\nvoid f(void) {\nfor (int i = 1; i < 999; i++)\n  #pragma omp "
                     "parallel for\n  for (int j = 0; j < 9999; j++) a[i][j] = a[i - 1][j];\n}\n");
}

static void test_leaves_alone(void)
{
    check_annotation(
        "",
        "#define CLEAR for (int i = 0; i < 9999; i++) a[i] = 0;\n#define SAME(x) x\nint g(int);\n"
        "static void called(void) { int a[9999];\nfor (int i = 0; i < 9999; i++) a[i] = 0; }\n"
        "void f(int *a, int *b) { int few = 20;\nCLEAR\nSAME(for (int i = 0; i < 9999; i++) a[i] = 0;)\n"
        "for (int i = 0; i < few; i++) a[i] = 0;\n"
        "for (int i = 0; i < 9999; i++) a[i] = g(i);\n"
        "for (int i = 0; i < 9999; i++) a[i] = b[i];\n"
        "for (int i = 0; i < 9999; i++) {\n#ifdef TRACE\ng(i);\n#endif\na[i] = 0; }\n"
        "#pragma GCC unroll 4\nfor (int i = 0; i < 9999; i++) a[i] = 0;\n"
        "#if 0\n#pragma omp parallel for\n#endif\nfor (int i = 0; i < 9999; i++) a[i] = 0;\n"
        "#pragma omp parallel\n{ int own[9999]; called();\nfor (int i = 0; i < 9999; i++) own[i] = 0; } }\n",
        NULL);
    assert_run(
        "annotate a.c", 0,
        "left 1 loop parallel only under an assumption (see --conditional)\nloopjury: left 1 loop too small");
    write_text("b.c", "void f(int *a, int n) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++)\nfor "
                      "(int k = 0; k < n; k++) a[k] = a[k] * i + j; }");
    assert_run("annotate b.c", 0, "adds 0 directives");
    assert_run("annotate --min-work 0 a.c", 0, "+#pragma omp parallel for\n for (int i = 0; i < few; i++)");
}

static void test_conditional(void)
{
    check_annotation(
        "--conditional",
        "void f(int *a, int *b, int k) {\nfor (int i = 0; i < 9999; i++) a[i] = b[i];\nfor (int i = 0; i < "
        "9999; i++) a[i + k] = a[i];\n}\n",
        "void f(int *a, int *b, int k) {\n/* Parallel only if a does not overlap b. */\n#pragma omp parallel "
        "for\nfor (int i = 0; i < 9999; i++) a[i] = b[i];\n"
        "/* Parallel only if k >= 9999 || k == 0. */\n#pragma omp parallel for if(k >= 9999 || k == 0)\n"
        "for (int i = 0; i < 9999; i++) a[i + k] = a[i];\n}\n");
    write_text("b.c", "void f(int *a, int rows, int n, int pitch) {\nfor (int i = 0; i < rows; i++) for (int "
                      "j = 0; j < n; j++) a[i * pitch + j] = i;\n}\n");
    assert_run("annotate --conditional b.c", 0,
               "+/* Parallel only if pitch >= n. */\n+#pragma omp parallel for if((pitch >= n) && "
               "((double)rows * n > 5000))\n");
}

/* What follows `#pragma omp parallel for` in each added line, and `|` for the line's end. */
static void check_added(const char *arguments, const char *expected)
{
    g_autofree char *command = g_strdup_printf(
        "loopjury annotate %s >patch; sed -n 's/^+ *#pragma omp parallel for//p' patch | tr '\\n' '|' >added",
        arguments);
    run_shell(command);
    g_autofree char *added = read_text("added");
    g_assert_cmpstr(added, ==, expected);
}

static void check_code(const char *code, const char *expected)
{
    write_text("one.c", code);
    check_added("one.c", expected);
}

static void test_guards(void)
{
    check_annotation("", "void f(int *a, int n) {\nfor (int i = 0; i < n; i++) a[i] = 0;\n}\n",
                     "void f(int *a, int n) {\n#pragma omp parallel for if(n > 7500)\nfor (int i = 0; i < n; "
                     "i++) a[i] = 0;\n}\n");
    check_code("void f(int *a, int n) {\nfor (int i = n - 1; i >= 0; i -= 2) a[i] = 0;\n}",
               " if((n - 1) > 15000)|");
    check_code("void f(int *a, int s, int e) {\nfor (int i = s; e > i; i++) a[i] = 0;\n}",
               " if(((double)e - s) > 7500)|");
    check_code(
        "#define LENGTH(v) ((v)->n)\nstruct v { long n; };\nvoid f(double *restrict a, struct v *v) {\n"
        "for (int i = 0; i < LENGTH(v); i++) a[i] = 0;\n}",
        " if(LENGTH(v) > 7500)|");
    check_code("void f(int n, int m, int a[n][m]) {\nfor (int i = 0; i < n; i++)\nfor (int j = 0; j < m; "
               "j++) a[i][j] = 0;\n}",
               " if((double)n * m > 6000)|");
    /* The pointer may be null when there are no rows. */
    check_code("void f(int n, const long *m, double (*restrict a)[20]) {\nfor (int i = 0; i < n; i++)\n"
               "for (int j = 0; j < *m; j++) a[i][j % 20] = 0;\n}",
               " if(n > 4)|");
    check_code("void f(int n, int (*a)[9999]) {\nfor (int i = 0; i < n; i++)\nfor (int j = 0; j < 9999; j++) "
               "a[i][j] = 0;\n}",
               "|");
    write_text("one.c", "void f(int *a, int n) {\nfor (int i = 0; i < n; i++) a[i] = 0;\n}");
    check_added("--min-work 400 one.c", " if(n > 100)|");
    check_added("--min-work 0 one.c", "|");
}

static void test_sizes(void)
{
    check_code("struct t { int rank, extents[8]; };\nvoid f(struct t *t, int n, int v[3]) {\n"
               "for (int i = 0; i < n; i++) t->extents[i] = 0;\nfor (int i = 0; i < n; i++) v[i] = 0;\n}",
               "");
    check_code("void f(int *a, int n) { int m = n < 8 ? n : 8;\nfor (int i = 0; i < m; i++) a[i] = 0;\n}",
               "");
    check_code("void f(int *a, int n) { int m = n < 8 ? 8 : n;\nfor (int i = 0; i < m; i++) a[i] = 0;\n}",
               " if(m > 7500)|");
    check_code("int few[8];\nvoid f(int *restrict a, int n) {\nfor (int i = 0; i < n; i++) a[i] = i < 8 ? "
               "few[i] : 0;\n}",
               " if(n > 5000)|");
    check_code(
        "#include <stdlib.h>\nvoid f(int **a, int n) {\nfor (int i = 0; i < n; i++) a[i] = malloc(8);\n}",
        "");
    write_text("clear.c", "void clear(int *a, int n) {\nfor (int i = 0; i < n; i++) a[i] = 0;\n}\n");
    write_text("square.c",
               "void clear(int *, int);\nvoid square(int *a, int side) { clear(a, side * side); }\n");
    write_text("small.c", "void square(int *, int), clear(int *, int);\n"
                          "void g(int *a, int n) { int v[6]; square(a, 3); clear(v, 6); }\n");
    write_text("array.c", "void clear(int *, int);\nvoid g(int n) { int v[6]; clear(v, n); }\n");
    write_text("large.c", "void square(int *, int);\nvoid h(int *a) { square(a, 1 << 10); }\n");
    write_text("pointer.c", "void clear(int *, int);\nvoid (*kept)(int *, int) = clear;\n");
    check_added("clear.c square.c small.c", "");
    check_added("clear.c array.c", "");
    check_added("clear.c square.c large.c", "|");
    check_added("clear.c square.c small.c large.c", " if(n > 7500)|");
    check_added("clear.c square.c small.c pointer.c", " if(n > 7500)|");
}

static void test_commented_out(void)
{
    static const char *const dead[] = {"// #pragma omp parallel for",
                                       "/*#pragma omp parallel for*/",
                                       "/*\n * #pragma omp for\n */",
                                       "//#pragma omp parallel for\n\n// slower; see above\n\n",
                                       "// _Pragma(\"omp parallel for\")",
                                       "// OMP_PARALLEL_FOR",
                                       "// #pragma omp parallel\n{",
                                       NULL},
                             *const other[] = {"/* end omp parallel */", "// end #pragma omp parallel",
                                               "// #pragma omp for\n// for (;;) {}", NULL};
    for (unsigned i = 0; i < 2; i++)
        for (const char *const *text = i == 0 ? dead : other; *text; text++) {
            g_autofree char *code = g_strdup_printf(
                "int a[99][9999];\nvoid f(void) { a[0][0] = 1;\n%s\nfor (int i = 0; i < 99; i++)\n"
                "for (int j = 0; j < 9999; j++) a[i][j] = 0;\n%s}\n",
                *text, g_str_has_suffix(*text, "{") ? "}" : "");
            check_code(code, i == 0 ? "" : "|");
        }
}

static void test_called_by_threads(void)
{
    write_text("work.c",
               "int work(int k) { int a[9999];\nfor (int i = 0; i < 9999; i++) a[i] = i;\nreturn a[k]; }\n");
    write_text("middle.c", "int work(int);\nint middle(int k) { return work(k); }\n");
    write_text("region.c", "int middle(int);\nvoid f(void) {\n#pragma omp parallel\nmiddle(1);\n}\n");
    write_text("twin.c",
               "static int work(int k) { return k; }\nvoid f(void) {\n#pragma omp parallel\nwork(1);\n}\n");
    write_text("loop.c",
               "int middle(int);\nvoid f(int *r) {\nfor (int k = 0; k < 99; k++) r[k] = middle(k);\n}\n");
    check_added("work.c middle.c twin.c", "|");
    check_added("work.c middle.c region.c", "");
    assert_run("annotate work.c middle.c loop.c", 0, "left 1 loop in a function that threads call");
    assert_run("annotate work.c middle.c loop.c", 0, "+++ b/loop.c");
    write_text("compile_commands.json",
               "[{\"directory\": \".\", \"file\": \"work.c\", \"command\": \"cc\"},"
               "{\"directory\": \".\", \"file\": \"middle.c\", \"command\": \"cc\"},"
               "{\"directory\": \".\", \"file\": \"region.c\", \"command\": \"cc -fopenmp\"}]");
    check_added("-p . work.c", "");
}

static void test_results_stay(void)
{
    run_shell("cp '" SOURCE_ROOT "/tests/programs/kernels.c' a.c; gcc -O1 a.c -o plain; ./plain >expected;"
              "loopjury annotate --conditional --min-work 2000 --in-place a.c; test $(grep -c 'pragma omp' "
              "a.c) = 8;"
              "loopjury check --no-mlm --fail-on warning a.c;"
              "for compiler in gcc clang-19; do $compiler -O1 -fopenmp a.c -o threaded;"
              "for threads in 2 3 8; do OMP_NUM_THREADS=$threads ./threaded | cmp - expected; done; done");
}

static void test_bad_input(void)
{
    write_text("src/a.c",
               "void f(int *a) {\nfor (int i = 0; i < 9999; i++) a[i] = 0; }\nvoid g(void) { lost = 1; }\n");
    write_text("src/b.c", "void f(int *a) {\nfor (int i = 0; i < 9999; i++) a[i] = 0;\nfor (int i = 0; i < "
                          "9999; i++) a[i] += a[i + STEP]; }\n");
    write_text("compile_commands.json",
               "[{\"directory\": \".\", \"file\": \"src/b.c\", \"command\": \"cc -DSTEP=0\"}, "
               "{\"directory\": \".\", \"file\": \"src/b.c\", \"command\": \"cc -DSTEP=1\"}]");
    assert_run("annotate -p .", 0, "the patch adds 1 directive to 1 file");
    assert_run("annotate --in-place src -- -DSTEP=0", 2, "src/a.c:3:16: error: ");
    g_autofree char *broken = read_text("src/a.c"), *whole = read_text("src/b.c");
    assert_lacks(broken, "pragma");
    assert_contains(whole, "pragma");
    assert_run("annotate --in-place -o x src", 2, "exclude each other");
    assert_run("annotate -o src/b.c src", 2, "would overwrite");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/annotate/layout", test_layout);
    tests_add("/annotate/leaves-alone", test_leaves_alone);
    tests_add("/annotate/conditional", test_conditional);
    tests_add("/annotate/guards", test_guards);
    tests_add("/annotate/sizes", test_sizes);
    tests_add("/annotate/commented-out", test_commented_out);
    tests_add("/annotate/called-by-threads", test_called_by_threads);
    tests_add("/annotate/results-stay", test_results_stay);
    tests_add("/annotate/bad-input", test_bad_input);
    return g_test_run();
}
