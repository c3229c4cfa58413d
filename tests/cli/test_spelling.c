/* Each way to spell a directive is read, or else has a finding. */
#include "tests/support.h"

#define RACE "missing-reduction"
#define PROVED "0 errors, 0 warnings, 0 notes"
#define LOOP "for (int i = 0; i < n; i++) s += a[i];"

typedef struct {
    const char *before, *code; /* the function, and within it */
    const char *expected;
    const char *header; /* the text of h.h, or NULL */
    const char *flags;  /* or NULL */
} Case;

static void check_cases(const Case *cases, size_t count)
{
    for (const Case *one = cases; one < cases + count; one++) {
        g_autofree char *text = g_strdup_printf(
                            "%s\nint f(int n, int *a)\n{\n    int s = 0;\n%s\n    return s;\n}\n",
                            one->before, one->code),
                        *arguments = g_strdup_printf("check --no-mlm --no-cache --notes a.c -- %s",
                                                     one->flags ? one->flags : "");
        write_text("a.c", text);
        write_text("h.h", one->header ? one->header : "");
        g_auto(Outcome) outcome = run_loopjury(arguments);
        g_autofree char *said = g_strconcat(outcome.out, outcome.err, NULL);
        if (!g_regex_match_simple(one->expected, said, G_REGEX_RAW | G_REGEX_DOTALL, 0) ||
            (outcome.status > 1) != g_str_has_prefix(one->expected, "a.c:")) {
            g_printerr("%sexpected %s, and got:\n%s\n", text, one->expected, said);
            g_test_fail();
        }
    }
}

static void test_lines(void)
{
    static const Case cases[] = {
        {"", "%:pragma omp parallel for\n" LOOP, .expected = RACE},
        {"", "%:pragma omp parallel for reduction(+:s)\n" LOOP, .expected = PROVED ".*1 (proved )?safe"},
        {"", "?\?=pragma omp parallel ?\?/\nfor\n" LOOP, RACE, .flags = "-std=c11"},
        {"", "#pra\\\ngma o\\\nm\\\np par\\ \nallel for\n" LOOP, .expected = RACE},
        {"", "%\\\n:pragma omp parallel for\n" LOOP, .expected = RACE},
        {"", "/**/#/*\n*/pragma/*\n*/omp/**/parallel/*\n*/for num_threads(n + 2)\n" LOOP, .expected = RACE},
        {"", "\f#\fpragma\vomp\fparallel\tfor\n" LOOP, .expected = RACE},
        {"", "#pragma\u00a0omp\u00a0parallel\u3000for\n" LOOP, .expected = RACE},
        {"", "\r#pragma omp parallel \\\rfor\r" LOOP, .expected = ":8:.*" RACE},
        {"#define BOTH parallel for", "#pragma omp BOTH\n" LOOP, .expected = RACE},
        {"", "#pragma omp target simd num_threads(2)\n" LOOP, .expected = "`num_threads.2.` is not modelled"},
        {"", "#pragma omp parallel for collapse(2)\n#pragma omp tile sizes(4)\n" LOOP,
         .expected = "0 errors, 1 warning"},
        {"", "#pragma ompx parallel for\n" LOOP, .expected = "`ompx` is an extension"},
    };
    check_cases(cases, G_N_ELEMENTS(cases));
}

static void test_operators(void)
{
    static const Case cases[] = {
        {"", "_Pragma ( /**/\n\"  omp\tparallel /* all */  for\" )" LOOP, .expected = RACE},
        {"", "_Pragma(L\"omp parallel for\")" LOOP, .expected = RACE},
        {"", "_Prag\\\nma(\"omp parallel for\")" LOOP, .expected = RACE},
        {"", "__pragma(omp parallel for)" LOOP, RACE, .flags = "-fms-extensions"},
        {"", "PAR " LOOP, RACE, .flags = "'-DPAR=_Pragma(\"omp parallel for\")'"},
        {"#define BOTH parallel for", "_Pragma(\"omp BOTH\")" LOOP, .expected = RACE},
        {"#define SUM reduction(+:s)", "_Pragma(\"omp parallel for SUM if(n > 2)\")" LOOP,
         .expected = PROVED},
        {"#pragma GCC diagnostic ignored \"-Weverything\"", "_Pragma(\"omp parallel for\")" LOOP,
         .expected = RACE},
    };
    check_cases(cases, G_N_ELEMENTS(cases));
}

static void test_attributes(void)
{
    static const Case cases[] = {
        {"", "[[omp::directive(parallel for)]]" LOOP, .expected = RACE},
        {"", "[[omp::directive(parallel for, reduction(+:s), if(n > 9))]]" LOOP, .expected = PROVED},
        {"", "<:<: __omp__ :: /**/ __directive__(parallel\nfor) :>:>" LOOP, .expected = RACE},
        {"", "[[omp::sequence(directive(parallel), omp::directive(for))]]" LOOP, .expected = RACE},
        {"", "[[omp::sequence(directive(parallel), sequence(directive(for reduction(+:s))))]]" LOOP,
         .expected = PROVED},
        {"#define OMP(...) [[omp::directive( \\\n__VA_ARGS__)]]", "OMP(parallel for)" LOOP, .expected = RACE},
        {"int t;\n[[omp::directive(threadprivate(t))]];", "[[omp::directive(parallel)]] t = 1;",
         .expected = PROVED},
        {"#define OMP(x) omp::directive(x)", "[[OMP(parallel for)]]" LOOP,
         .expected = "attribute is not read"},
        {"#define OMP(x) [[omp::x]]", "OMP(directive(parallel for))" LOOP,
         .expected = "attribute is not read"},
        {"[[omp::decl(threadprivate)]] int t;", "#pragma omp parallel\nt = 1;", .expected = "\n0 errors"},
    };
    check_cases(cases, G_N_ELEMENTS(cases));
}

static void test_headers(void)
{
#define FUNCTION                                                                                             \
    "static inline int g(int n, int *a) {\nint s = 0;\n#pragma omp parallel for\n" LOOP "return s; }\n"
    static const Case cases[] = {
        {"", "#include \"h.h\"\n" LOOP, RACE, .header = "#pragma omp parallel for\n"},
        {"", "#pragma omp parallel for\n#include \"h.h\"", RACE, .header = LOOP},
        {"", "#define C\n#include \"h.h\"\n#undef C\n#define C reduction(+:s)\n#include \"h.h\"",
         RACE ".*1 error", .header = "#pragma omp parallel for C\n" LOOP},
        {"", "#include \"h.h\"\n#define NOW\n#include \"h.h\"", RACE ".*1 error",
         .header = "#ifdef NOW\n#pragma omp parallel for\n#endif\n" LOOP},
        {"#include \"h.h\"", "s = g(n, a);", RACE, .header = "#pragma GCC system_header\n" FUNCTION},
        {"#include <h.h>", "s = g(n, a);", RACE, FUNCTION, "-isystem ."},
        {"#include <h.h>", "", PROVED, FUNCTION, "-isystem ."},
        {"#include <h.h>", "PAR " LOOP, RACE, "#define PAR _Pragma(\"omp parallel for\")", "-isystem ."},
        {"#define PAR _Pragma(\"omp parallel for\")\n#define ALL PAR\n#include <h.h>", "s = g(n, a);", RACE,
         "static inline int g(int n, int *a) { int s = 0;\nALL " LOOP "\nreturn s; }", "-isystem ."},
        {"#include <h.h>", "DO(omp parallel for) " LOOP, RACE, "#define DO(x) _Pragma(#x)", "-isystem ."},
    };
    check_cases(cases, G_N_ELEMENTS(cases));
}

static void test_compilers(void)
{
#define LATER "a later GCC builds it"
#define UNDER(test) "#if " test "\n#pragma omp parallel for\n#endif\n" LOOP
    static const Case cases[] = {
        {"#include <omp.h>", UNDER("_OPENMP >= 201811"), .expected = RACE},
        {"#include <math.h>\n#include <stdlib.h>", UNDER("__GNUC__ >= 5"), .expected = RACE},
        {"#include <features.h>", UNDER("__GNUC_PREREQ(9, 1)"), .expected = RACE},
        {"", UNDER("!defined(__clang__)"), .expected = RACE},
        {"#if _OPENMP > 201511\n#define NEW\n#endif", UNDER("defined NEW"), .expected = RACE},
        {"#include <h.h>", UNDER("NEW"), RACE, "#define NEW (_OPENMP >= 201811)", "-isystem ."},
        {"", UNDER("_OPENMP >= 202111"), .expected = "a later GCC builds it"},
        {"", UNDER("__has_attribute(optimize)"), .expected = "depends on the compiler"},
        {"", UNDER("defined(USE_OMP) && __GNUC__ >= 5"),
         .expected = PROVED ".*1 directive that #if leaves out"},
        {"", "#if __GNUC__ >= 5\n#pragma omp parallel for reduction(+:s)\n#endif\n" LOOP, .expected = PROVED},
        {"#ifdef __clang__\n#define PAR\n#else\n#define PAR _Pragma(\"omp parallel for\")\n#endif",
         "PAR " LOOP, .expected = RACE},
        {"#ifdef __clang__\n#define SUM reduction(+:s)\n#else\n#define SUM\n#endif",
         "#pragma omp parallel for SUM\n" LOOP, .expected = "for GCC 12 it is `omp parallel for`"},
        {"", "#pragma omp parallel\n{\n#ifdef __clang__\n#pragma omp atomic\n#endif\ns++;\n}",
         .expected = "GCC 12 leaves it out"},
        {"", "#pragma omp parallel\n{\n#if __GNUC__ > 4\n#pragma omp atomic\n#endif\ns++;\n}",
         .expected = "GCC 12 builds it.*\n0 errors"},
        {"", "#if __GNUC__ > 4\n#include \"h.h\"\n#endif\n" LOOP, RACE,
         .header = "#pragma omp parallel for\n"},
        {"", "#if __GNUC__ > 4\nvoid inner(void) {}\n#pragma omp parallel for\n#endif\n" LOOP,
         .expected = "GCC 12 builds it"},
        /* Ways by which a test reaches a directive that it does not stand around. */
        {"#define B A\n#if __GNUC__ > 12\n#define A 1\n#endif", UNDER("B"), .expected = LATER},
        {"#ifdef NEVER\n#elif __GNUC__ < 13\n#else\n#define A\n#endif", UNDER("defined A"),
         .expected = LATER},
        {"#if !defined NEVER && __GNUC__ > 12\n#define A\n#endif", UNDER("defined A && !defined(NEVER)"),
         .expected = LATER},
        {"#if __GNUC__ > 12\n#define A\n#endif", UNDER("defined NEVER || defined A"), .expected = LATER},
        {"#if __GNUC__ > 12\n#define A\n#endif", UNDER("!(defined NEVER && !defined A) && defined A"),
         .expected = LATER},
        {"#include <stdio.h>\n#if __GNUC__ > 12\n#define A\n#endif", UNDER("defined EOF && defined A"),
         .expected = LATER},
        {"#define JOIN(a, b) a##b\n#if __GNUC__ > 12\n#define AB 1\n#endif", UNDER("JOIN(A, B)"),
         .expected = LATER},
        {"#if __GNUC__ > 12\n#define A\\\nB 1\n#endif", UNDER("AB"), .expected = LATER},
        {"%:if __GNUC__ > 12\n%:define A 1\n%:endif", UNDER("A"), .expected = LATER},
        {"#if __GNUC__ > 12\n#define A 1\n#endif", UNDER("B"), LATER, .flags = "-DB=A"},
    };
    check_cases(cases, G_N_ELEMENTS(cases));
}

static void test_operands(void)
{
    static const Case cases[] = {
        {"", "#pragma omp parallel for if(n > missing)\n" LOOP, .expected = "a.c:5:1: error: .*'missing'"},
        {"", "#pragma omp parallel for num_threads(n +)\n" LOOP, .expected = "a.c:5:1: error: "},
        {"", "{ int t; }\n#pragma omp parallel for num_threads(t)\n" LOOP,
         .expected = "a.c:6:1: .*`t` is not declared"},
        {"", "#pragma omp parallel for if(({ int k = n; k > 2; }))\n" LOOP, .expected = RACE},
        {"", "#pragma omp parallel for if(({ while (n) break; 1; }))\n" LOOP, .expected = "is not modelled"},
        {"int fits(int);",
         "#pragma omp parallel for if(fits(n))\nfor (int i = 0; i < 9; i++) a[i] = a[i + n];",
         .expected = "\n0 errors"},
        {"", "#pragma omp parallel for schedule(static, n * 0.5)\n" LOOP,
         .expected = "a.c:5:1: .*is not an integer"},
        {"struct { int x; } r;", "#pragma omp parallel for if(r)\n" LOOP,
         .expected = "a.c:5:1: .*is not a number"},
        {"", "#pragma omp parallel for if(a[0]++) reduction(+:s)\n" LOOP,
         .expected = "side effect of `a\\[0\\]\\+\\+`"},
        {"struct { int k; } r;\n#define k r.k", "#pragma omp parallel for num_threads(k + 2)\n" LOOP,
         .expected = "`r.k \\+ 2` is not modelled"},
    };
    check_cases(cases, G_N_ELEMENTS(cases));
}

static void test_variants(void)
{
#define CALLS "#pragma omp parallel for\nfor (int i = 0; i < n; i++) a[i] = g(i);"
#define COUNTS "(int v) { static int c; return c++; }\n"
#define PURE "(int v) { return v; }\n"
#define VARIANT(selector) "#pragma omp declare variant(h) match(" selector ")\n"
#define BEGIN "#pragma omp begin declare variant match(device={kind(host)})\n"
#define END "#pragma omp end declare variant\n"
#define UNPROVEN "not proved safe.*\n0 errors"
    static const Case cases[] = {
        {"int h" COUNTS VARIANT("construct={parallel}") "int g" PURE, CALLS, .expected = "\n1 error"},
        {"int h" PURE VARIANT("construct={parallel, for}") "int g" COUNTS, CALLS,
         .expected = "1 (proved )?safe"},
        {"int h" PURE VARIANT("construct={for, parallel}") "int g" COUNTS, CALLS, .expected = "\n1 error"},
        {"int h" PURE VARIANT("construct={parallel}") "int k" COUNTS "int g(int v) { return k(v); }", CALLS,
         .expected = "\n1 error"},
        {"int h" PURE VARIANT("construct={simd}") "int g" COUNTS, CALLS, .expected = UNPROVEN},
        {"int h" COUNTS VARIANT("user={condition(1)}") "int g" PURE, CALLS, .expected = UNPROVEN},
        {"int g" PURE BEGIN "#include \"h.h\"\n" END, CALLS, UNPROVEN, .header = "int g" COUNTS},
        {"int g" PURE
         "#pragma omp begin declare variant match(device={kind(gpu)})\n#include <absent.h>\n" END,
         "", .expected = "0 errors"},
        {"int h" COUNTS
         "_Pragma(\"omp declare variant(h) match(device={kind(host)})\") int g(int) __attribute__((const));",
         CALLS, .expected = UNPROVEN},
        {"int h(int v) { return -v; }\n#pragma omp declare variant(h) match(device={kind(host)})\nint g(int "
         "v) { return v; }",
         CALLS, .expected = "1 (proved )?safe"},
        {"int g(int v) { return v; }\n" BEGIN "int g" COUNTS END, CALLS, .expected = UNPROVEN},
        {BEGIN "int g" COUNTS END "int g(int v) { return v; }", CALLS, .expected = UNPROVEN},
        {"int g(int v) { return v; }\n" BEGIN "int g(int v) { return -v; }\n" END, CALLS,
         .expected = "1 (proved )?safe"},
        {"int g(int v) { return v; }\n" BEGIN "int g(int v) { return -v; }\n" END BEGIN "int g" COUNTS END,
         CALLS, .expected = UNPROVEN},
    };
    check_cases(cases, G_N_ELEMENTS(cases));
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    g_test_set_nonfatal_assertions();
    tests_add("/spelling/lines", test_lines);
    tests_add("/spelling/operators", test_operators);
    tests_add("/spelling/attributes", test_attributes);
    tests_add("/spelling/headers", test_headers);
    tests_add("/spelling/compilers", test_compilers);
    tests_add("/spelling/operands", test_operands);
    tests_add("/spelling/variants", test_variants);
    return g_test_run();
}
