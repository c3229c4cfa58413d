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
        "void f(int *a, int n) { if (n) _Pragma(\"omp parallel for\") for (int i = 0; i < n; i++) a[i] = 0; "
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
               "+/* Parallel only if pitch >= n. */\n+#pragma omp parallel for if(pitch >= n)\n");
}

static void test_results_stay(void)
{
    run_shell("cp '" SOURCE_ROOT "/tests/programs/kernels.c' a.c; gcc -O1 a.c -o plain; ./plain >expected;"
              "loopjury annotate --conditional --in-place a.c; test $(grep -c 'pragma omp' a.c) = 8;"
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
    tests_add("/annotate/results-stay", test_results_stay);
    tests_add("/annotate/bad-input", test_bad_input);
    return g_test_run();
}
