/* The files of a run as one program. */
#include "tests/support.h"

#include <string.h>

#define LOOP(declarations, body)                                                                             \
    declarations "\nvoid run(double *restrict a, int n)\n{\n#pragma omp parallel for\n"                      \
                 "    for (int i = 0; i < n; i++)\n        " body ";\n}\n"
#define CALLS_F LOOP("double f(int);", "a[i] = f(i)")
#define PURE_F "double f(int i) { return 2.0 * i; }\n"
#define RACY_F "static int calls;\ndouble f(int i)\n{\n    return i + calls++;\n}\n"
#define MAIN "int main(void) { return 0; }\n"
#define WEAK "__attribute__((weak)) "
#define IN_REGION(declaration, call)                                                                         \
    declaration "\nvoid run(double *a, int n)\n{\n#pragma omp parallel\n    " call ";\n}\n"
#define ORPHAN(body)                                                                                         \
    "void f(double *x, double *y, int n)\n{\n#pragma omp for\n    for (int i = 0; i < n; i++)\n       "      \
    " " body ";\n}\n"
#define LONG(statement) "({" TEN(TEN(statement)) "});" /* too long to be run before a loop */
#define TEN(text) text text text text text text text text text text
#define RUN(parameters, before, body)                                                                        \
    "\nvoid run(" parameters ", int n)\n{\n" before                                                          \
    "\n#pragma omp parallel for\nfor (int i = 0; i < n; i++) " body ";\n}\n"
#define HOOK "static void good(int i) {} static void (*hook)(int) = good;"
#define BAD "int k; static void bad(int i) { k++; }"
#define OWN_RAND_R "unsigned k; int rand_r(unsigned *seed) { return k++; }"
#define CALLS_RAND_R LOOP("#include <stdlib.h>", "{ unsigned seed = i; a[i] = rand_r(&seed); }")
#define LAZY(more)                                                                                           \
    "void unseen(void); static int done, t[9]; void init(void) {" more LONG(                                 \
        "t[1]++;") "done = 1; } double f(int i) { if (!done) init(); return t[1]; }"

typedef struct {
    const char *name;
    const char *texts[4]; /* of a.c, b.c and so on */
    const char *level;    /* of a.c's worst finding, or "" */
    const char *shown;    /* or NULL */
} Linking;

static const Linking linkings[] = {
    {"absent", {CALLS_F, "int g(void) { return 1; }"}, "warning", "`f` is defined elsewhere"},
    {"pure", {CALLS_F, PURE_F}, "", NULL},
    {"racy", {CALLS_F, RACY_F}, "error", "b.c:4:16"},
    {"two-steps",
     {CALLS_F, "double g(int); double f(int i) { return g(i); }", "int n; double g(int i) { return n = i; }"},
     "error",
     "c.c:1"},
    {"writes-own",
     {LOOP("void set(double *, int);", "set(a, i)"), "void set(double *p, int i) { p[i] = 1; }"},
     "",
     NULL},
    {"writes-next",
     {LOOP("void set(double *, int);", "set(a, i)"), "void set(double *p, int i) { p[i + 1] = p[i]; }"},
     "error",
     NULL},
    {"one-global",
     {LOOP("double t[999]; double f(int);", "t[i + 1] = f(i)"),
      "extern double t[]; double f(int i) { return t[i]; }"},
     "error",
     NULL},
    {"twin-variables",
     {LOOP("static double t[999]; double f(int);", "t[i + 1] = f(i)"),
      "static double t[999]; double f(int i) { return t[i]; }"},
     "",
     NULL},
    {"twin-functions",
     {LOOP("static int k; static int h(void) { return k++; } int use(void) { return h(); } double f(int);",
           "a[i] = f(i)"),
      "static int h(void) { return 1; } double f(int i) { return h() + i; }"},
     "",
     NULL},
    {"racy-twin",
     {LOOP("static int h(void) { return 1; } double f(int);", "a[i] = f(i) + h()"),
      "static int k; static int h(void) { return k++; } double f(int i) { return h() + i; }"},
     "error",
     NULL},
    {"static-is-hidden", {CALLS_F, "static " PURE_F "double use(void) { return f(1); }"}, "warning", NULL},
    {"constant-static",
     {LOOP("int at(int);", "a[at(i)] = i"), "static int step = 1; int at(int i) { return i * step; }"},
     "",
     NULL},
    {"changed-static",
     {LOOP("int at(int); void set(void);", "a[at(i)] += i"),
      "static int step = 1; int at(int i) { return i / step; } void set(void) { step = 2; }"},
     "!",
     NULL},
    {"table",
     {LOOP("extern const int order[4];", "if (i < 4) a[order[i]] += 1"),
      "const int order[4] = {2, 0, 3, 1};"},
     "",
     NULL},
    {"table-repeats",
     {LOOP("extern const int order[4];", "if (i < 4) a[order[i]] += 1"),
      "const int order[4] = {2, 0, 2, 1};"},
     "error",
     NULL},
    {"library-attribute",
     {LOOP("#include <stdlib.h>", "a[i] = abs(i)"), "int k; int abs(int i) { return k++; }",
      "int abs(int i) { return i; }"},
     "warning",
     NULL},
    {"library-attribute-weak",
     {LOOP("#include <stdlib.h>", "a[i] = atoi(\"1\")"),
      "int k; " WEAK "int atoi(const char *s) { return k++; }"},
     "warning",
     NULL},
    {"overlaid-hook",
     {"struct ops { void (*f)(int); }; static void good(int i) {} void init(struct ops *o) { o->f = good; "
      "}" RUN("struct ops *o", "", "o->f(i)"),
      "struct ops { void (*f)(int); };" BAD "void set(struct ops *o) { *(void (**)(int))o = bad; }"},
     "warning",
     "not known which function"},
    {"member",
     {"struct v { int n; double x[9]; }; double *at(struct v *, int);\nvoid run(struct v *v) {\n#pragma omp "
      "parallel for\nfor (int i = 0; i < 9; i++) *at(v, i) = v->x[i] + v->n; }",
      "struct v { int n; double x[9]; }; double *at(struct v *v, int i) { return &v->x[i]; }"},
     "",
     NULL},
    {"thread-local",
     {LOOP("double f(int);", "a[i] = f(i)"),
      "static _Thread_local int t; double f(int i) { t = i; return t; }"},
     "",
     NULL},
    {"critical",
     {LOOP("void add(int);", "add(i)"), "long sum; void add(int i) {\n#pragma omp critical\nsum += i; }"},
     "",
     NULL},
    {"recursion",
     {CALLS_F, "double g(int); double f(int i) { return i < 2 ? 1 : g(i - 1); }",
      "double f(int); double g(int i) { return 2 * f(i - 1); }"},
     "",
     NULL},
    {"racy-recursion",
     {CALLS_F, "double g(int); double f(int i) { return i < 2 ? 1 : g(i - 1); }",
      "int n; double f(int); double g(int i) { n++; return f(i - 1); }"},
     "!",
     NULL},
    {"calls-back",
     {LOOP("int n; void count(void) { n++; } double f(int);", "a[i] = f(i)"),
      "void count(void); double f(int i) { count(); return i; }"},
     "error",
     NULL},
    {"twice-alike",
     {CALLS_F, PURE_F, "/* The same. */\ndouble f(int i)\n{\n    return 2.0*i;\n}\n"},
     "",
     NULL},
    {"twice-unlike", {CALLS_F, PURE_F, RACY_F}, "warning", "c.c"},
    {"twice-by-a-helper",
     {CALLS_F, "static int k; static int h(void) { return k; } double f(int i) { return h() + i; }",
      "static int k; static int h(void) { return k++; } double f(int i) { return h() + i; }"},
     "warning",
     NULL},
    {"own-stands", {LOOP(PURE_F, "a[i] = f(i)"), RACY_F}, "", NULL},
    {"another-program", {CALLS_F MAIN, PURE_F MAIN}, "warning", NULL},
    {"own-library", {CALLS_F MAIN, RACY_F MAIN, PURE_F}, "", NULL},
    {"weak", {CALLS_F, WEAK PURE_F}, "warning", "weak"},
    {"strong-racy", {CALLS_F, WEAK PURE_F, RACY_F}, "error", NULL},
    {"strong-pure", {CALLS_F, "int k; " WEAK "double f(int i) { return i + k++; }", PURE_F}, "", NULL},
    {"strong-of-one-program",
     {CALLS_F, "int k; " WEAK "double f(int i) { return i + k++; }", PURE_F MAIN, MAIN},
     "warning",
     NULL},
    {"own-weak", {LOOP(WEAK PURE_F, "a[i] = f(i)"), RACY_F}, "error", NULL},
    {"inline-alike", {LOOP("inline " PURE_F, "a[i] = f(i)"), "extern inline " PURE_F}, "", NULL},
    {"inline-unlike", {LOOP("inline " PURE_F, "a[i] = f(i)"), RACY_F}, "warning", NULL},
    {"own-libc",
     {LOOP("#include <stdlib.h>", "a[i] = abs(i)"), "int seen; int abs(int i) { seen = i; return i; }"},
     "error",
     NULL},
    {"does-not-compile", {CALLS_F, PURE_F "int g(void) { return missing; }"}, "warning", "b.c"},
    {"lacks-a-header", {CALLS_F, "#include \"missing.h\"\n" PURE_F}, "warning", NULL},
    {"orphan",
     {IN_REGION("void f(double *, double *, int);", "f(a, a, n)"), ORPHAN("x[i] = y[i] + 1")},
     "",
     NULL},
    {"orphan-shifted",
     {IN_REGION("void f(double *, double *, int);", "f(a + 1, a, n)"), ORPHAN("x[i] = y[i] + 1")},
     "error",
     NULL},
    {"orphan-by-thread",
     {IN_REGION("#include <omp.h>\nvoid f(double *, double *, int);", "f(a, a, omp_get_thread_num())"),
      ORPHAN("x[i] = y[i] + 1")},
     "!",
     NULL},
    {"caller-overlaps",
     {"void f(double *x, double *y, int n)\n{\n#pragma omp parallel for\nfor (int i = 0; i < n; i++) x[i] = "
      "y[i]; }",
      "void f(double *, double *, int); void g(double *a) { double *next = a + 1; f(next, a, 99); }"},
     "error",
     NULL},
    {"caller-keeps-apart",
     {"void f(double *x, double *y, int n)\n{\n#pragma omp parallel for\nfor (int i = 0; i < n; i++) x[i] = "
      "y[i]; }",
      "void f(double *, double *, int); void g(double *a) { f(a + 99, a, 99); }"},
     "note",
     NULL},
    {"caller-passes-zero",
     {RUN("int *a, int step", "", "a[i * step] = i"),
      "void run(int *, int, int); void g(int *a) { run(a, 0, 99); }"},
     "error",
     NULL},
    {"caller-passes-one",
     {RUN("int *a, int step", "", "a[i * step] = i"),
      "void run(int *, int, int); void g(int *a) { run(a, 1, 99); }"},
     "note",
     NULL},
    {"caller-passes-global",
     {"extern int t[];" RUN("int *a", "", "a[i] = t[i + 1]"),
      "int t[99]; void run(int *, int); void g(void) { run(t, 98); }"},
     "error",
     NULL},
    {"globals-overlap",
     {"extern int *p, *q;" RUN("int k", "", "p[i] = q[i]"),
      "int *p, *q; void g(int *a) { p = a; q = p + 1; }"},
     "!",
     NULL},
    {"global-index-array",
     {"extern int m[99];" RUN("int *a", "", "a[m[i]] = i"),
      "int m[99]; void g(void) { for (int j = 0; j < 99; j++) m[j] = j / 2; }"},
     "!",
     NULL},
    {"own-libc-does-not-compile",
     {CALLS_RAND_R, OWN_RAND_R "int g(void) { return missing; }"},
     "warning",
     "b.c"},
    {"own-libc-twice",
     {CALLS_RAND_R, OWN_RAND_R, "int rand_r(unsigned *seed) { return 1; }"},
     "warning",
     "c.c"},
    {"label-of-function", {CALLS_F, "double f(int) __asm__(\"g\");" PURE_F}, "warning", NULL},
    {"label-of-array",
     {LOOP("extern double x[99]; double f(int);", "x[i] = f(i)"),
      "extern double y[99] __asm__(\"x\"); double f(int i) { return y[i + 1]; }"},
     "warning",
     NULL},
    {"alias-of-array",
     {LOOP("extern double x[99], y[99];", "x[i] = y[i + 1]"),
      "double x[99]; extern double y[99] __attribute__((alias(\"x\")));"},
     "warning",
     NULL},
    {"alias-is-rival",
     {CALLS_F, PURE_F, "int k; double g(int i) { return k++; } double f(int) __attribute__((alias(\"g\")));"},
     "warning",
     NULL},
    {"target-of-alias", {CALLS_F, PURE_F "double g(int) __attribute__((alias(\"f\")));"}, "", NULL},
    {"lazy-table",
     {"void init(void); double f(int);" RUN("double *restrict a", "init();", "a[i] = f(i)"), LAZY("")},
     "warning",
     NULL},
    {"lazy-table-after-unseen",
     {"void init(void); double f(int);" RUN("double *restrict a", "init();", "a[i] = f(i)"),
      LAZY("unseen();")},
     "warning",
     NULL},
    {"computed-result",
     {"int k, mode(void);" RUN("int *a", "int m = mode();", "if (m == 7) k++"),
      "int q; int mode(void) {" LONG("q++;") "return q & 1; }"},
     "warning",
     NULL},
    {"own-setter",
     {HOOK "static void put(void (*f)(int)) { hook = f; } void set(void (*f)(int)) { put(f); }" RUN(
          "int *a", "", "hook(i)"),
      BAD "void set(void (*)(int)); void g(void) { set(bad); }"},
     "!",
     NULL},
    {"setter-of-void",
     {HOOK "void set(void *f) { hook = f; }" RUN("int *a", "", "hook(i)"),
      BAD "void set(void *); void g(void) { set((void *)bad); }"},
     "!",
     NULL},
    {"third-file-sets-static",
     {LOOP("void f(int);", "f(i)"), HOOK "void f(int i) { hook(i); } void set(void (*f)(int)) { hook = f; }",
      BAD "void set(void (*)(int)); void g(void) { set(bad); }"},
     "!",
     NULL},
    {"member-of-void",
     {"struct s { void *f; }; void good(int i) {} void init(struct s *s) { s->f = good; }" RUN(
          "struct s *s", "", "((void (*)(int))s->f)(i)"),
      BAD "struct s { void *f; }; void g(struct s *s) { s->f = bad; }"},
     "!",
     NULL},
};

static const char *worst_level(const cJSON *file)
{
    static const char *const levels[] = {"error", "warning", "note"};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
        for (const cJSON *finding = json_first(file, "findings"); finding; finding = finding->next)
            if (g_str_equal(json_text(finding, "level"), levels[i]))
                return levels[i];
    return "";
}

/* The level "!" stands for an error or a warning. */
static void check_linking(const Linking *linking)
{
    run_shell("rm -f ./*.c");
    for (unsigned i = 0; i < G_N_ELEMENTS(linking->texts) && linking->texts[i]; i++)
        write_text((char[]){(char)('a' + i), '.', 'c', 0}, linking->texts[i]);
    g_auto(Outcome) json = run_loopjury("check --no-mlm --format json ."),
                    text = run_loopjury("check --no-mlm .");
    g_autoptr(cJSON) report = cJSON_Parse(json.out);
    const cJSON *first = json_first(report, "files");
    const char *level = worst_level(first);
    bool is_right = g_str_equal(linking->level, "!") ? strchr("ew", level[0]) && level[0]
                                                     : g_str_equal(level, linking->level);
    if (!is_right || !g_str_equal(json_text(first, "status"), "ok") ||
        (linking->shown && !strstr(text.out, linking->shown)))
        g_test_fail_printf("%s", linking->name), g_printerr("%s:\n%s%s", linking->name, text.out, text.err);
}

static void test_names(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(linkings); i++)
        check_linking(&linkings[i]);
}

static void write_database(void)
{
    write_text("a.c", CALLS_F);
    write_text("b.c", "int k;\ndouble f(int i)\n{\n#ifdef COUNTS\n    k++;\n#endif\n    return i;\n}\n");
    write_text("broken.c", "int g(void) { return missing; }");
    write_text("compile_commands.json",
               "[{\"directory\": \".\", \"file\": \"a.c\", \"command\": \"cc -c a.c\"},"
               " {\"directory\": \".\", \"file\": \"broken.c\", \"command\": \"cc -c broken.c\"},"
               " {\"directory\": \".\", \"file\": \"b.c\", \"command\": \"cc -DCOUNTS -c b.c\"}]");
}

static void test_database(void)
{
    write_database();
    assert_run("check --no-mlm a.c", 0, "1 unproven");
    g_autoptr(cJSON) report = run_for_json("check --no-mlm -p . --format json a.c", 1);
    g_assert_cmpint(cJSON_GetArraySize(cJSON_GetObjectItem(report, "files")), ==, 1);
    assert_run("check --no-mlm -p . -o b.c a.c", 2, "b.c");
    write_text(".loopjury", "[loopjury]\nexclude = b.c\n");
    assert_run("check --no-mlm -p . a.c", 0, "1 unproven");
}

static void write_flags(const char *of_a, const char *of_b)
{
    g_autofree char *text =
        g_strdup_printf("[{\"directory\": \".\", \"file\": \"a.c\", \"command\": \"cc %s -c a.c\"},"
                        " {\"directory\": \".\", \"file\": \"b.c\", \"command\": \"cc %s -c b.c\"}]",
                        of_a, of_b);
    write_text("compile_commands.json", text);
}

static void test_without_openmp(void)
{
    static const char *const callees[] = {
        "#include <omp.h>\nstatic void h() { omp_in_parallel(); } double f(int i) { h(); return i; }",
        "int k; double f(int i) {\n#pragma omp atomic\nk++; return i; }",
        "static int t;\n#pragma omp threadprivate(t)\ndouble f(int i) { t = i; return t; }"};
    write_text("a.c", CALLS_F);
    for (size_t i = 0; i < G_N_ELEMENTS(callees); i++) {
        write_text("b.c", callees[i]);
        write_flags("-fopenmp", "-fopenmp");
        assert_run("check --no-mlm -p . a.c", 0, "1 safe");
        write_flags("-fopenmp", "");
        assert_run("check --no-mlm -p . a.c", 0, "add -fopenmp");
        write_flags("", "");
        assert_run("check --no-mlm -p . a.c", 0, "1 safe");
    }
    write_text("b.c", PURE_F);
    write_flags("-fopenmp", "");
    assert_run("check --no-mlm -p . a.c", 0, "1 safe");
}

static void test_shards(void)
{
    write_text("a.c", CALLS_F);
    write_text("b.c", RACY_F);
    write_text("c.c", LOOP("double g(int);", "a[i] = g(i)") "double h(int i) { return i; }");
    write_text("d.c", "double h(int); double g(int i) { return h(i); }");
    run_shell("loopjury check --no-cache --format json . >whole || true; grep -q '\"safe\":.1' whole;"
              "for k in 1 2 3; do loopjury check --no-cache --shard $k/3 -o $k.json .; done;"
              "loopjury merge --format json ?.json | cmp - whole");
}

/* How many files of the cache a run writes. Each source has one, and one more if it is judged. */
static void assert_writes(unsigned count, const char *text)
{
    g_autofree char *command = g_strdup_printf(
        "ls -i .cache/loopjury/1 >before; loopjury check --no-mlm . >out || true; grep -q '%s' out;"
        "loopjury check --no-mlm --no-cache . | cmp - out;"
        "test \"$(ls -i .cache/loopjury/1 | grep -cvxFf before)\" = %u",
        text, count);
    run_shell(command);
}

static void test_cache(void)
{
    write_text("a.c", CALLS_F);
    write_text("b.c", "int other(void) { return 1; }\n");
    write_text("c.c", "double g(int);\nvoid go(double *restrict a)\n{\n#pragma omp parallel for\n"
                      "    for (int i = 0; i < 99; i++)\n        a[i] = g(i);\n}\n");
    write_text("d.c", "double g(int i) { return i; }\n");
    assert_run("check --no-mlm .", 0, "1 unproven");
    assert_writes(0, "1 unproven");
    write_text("b.c", "int other(void) { return 1; }\n" PURE_F);
    assert_writes(2, "2 safe");
    write_text("b.c", "int other(void)\n{\n    return 2;\n}\n" PURE_F);
    assert_writes(1, "2 safe");
    write_text("b.c", RACY_F);
    assert_writes(2, "b.c:4:");
    write_text("b.c", "\n" RACY_F);
    assert_writes(2, "b.c:5:");
    write_text("e.c", PURE_F);
    assert_writes(2, "1 unproven");
    run_shell("rm b.c");
    assert_writes(1, "2 safe");
}

static void test_annotate(void)
{
    write_text("a.c", "double f(int);\nvoid run(double *restrict a)\n{\n"
                      "    for (int i = 0; i < 99999; i++)\n        a[i] = f(i);\n}\n");
    write_text("b.c", PURE_F);
    assert_run("annotate .", 0, "+    #pragma omp parallel for");
    write_text("b.c", RACY_F);
    assert_run("annotate .", 0, "adds 0 directives");
}

static void test_no_temporary_file(void)
{
    write_text("a.c", CALLS_F);
    write_text("b.c", PURE_F);
    run_shell("status=0; TMPDIR=/nonexistent loopjury check . 2>err || status=$?; test $status = 2;"
              "grep -q 'cannot make a temporary file in /nonexistent' err;"
              "(ulimit -f 1; loopjury check --no-cache . 2>&1 | grep -q 'cannot write a temporary file')");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/link/names", test_names);
    tests_add("/link/database", test_database);
    tests_add("/link/without-openmp", test_without_openmp);
    tests_add("/link/shards", test_shards);
    tests_add("/link/cache", test_cache);
    tests_add("/link/annotate", test_annotate);
    tests_add("/link/no-temporary-file", test_no_temporary_file);
    return g_test_run();
}
