/* The limits that the manual states hold on both sides, under a cap on memory and on CPU time. */
#include "tests/support.h"

#include <sys/resource.h>

#define HEAD "void f(int n, int *restrict a, int *restrict b) {\n"
#define CAPPED "--max-memory 1500 "

static void write_repeated(const char *before, const char *part, unsigned count, const char *after)
{
    g_autoptr(GString) text = g_string_new(before);
    for (unsigned i = 0; i < count; i++) {
        g_autoptr(GString) own = g_string_new(part);
        g_autofree char *number = g_strdup_printf("%u", i);
        g_string_replace(own, "@", number, 0);
        g_string_append(text, own->str);
    }
    write_text("input.c", g_string_append(text, after)->str);
}

static void test_nesting_is_refused(void)
{
    static const char *const headers[] = {"for (int i@ = 0; i@ < n; i@++)\n", "if (b[0] > @)\n",
                                          "while (n)\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        write_repeated(HEAD, headers[i], 50000, "a[0]++; }\n");
        assert_run("scan " CAPPED "input.c", 2, "line 2002: code is nested more than the limit");
    }
    write_repeated("#define TEN(x) x x x x x x x x x x\n" HEAD, "TEN(if (n))\n", 210, "a[0]++; }\n");
    assert_run("scan " CAPPED "input.c", 2, "nested more than 2000 levels deep");
}

static void test_deepest_nest_is_proved(void)
{
    write_repeated(HEAD "#pragma omp parallel for\n", "for (int i@ = 0; i@ < n; i@++)\n", 12,
                   "a[i0] = b[i11]; }\n");
    g_autoptr(cJSON) report = run_for_json("check " CAPPED "--no-mlm --format json input.c", 0);
    g_assert_cmpuint(json_count(report, "summary.directives.safe"), ==, 1);
}

/* Each level takes three passes to find its invariant, which would make 3^11 of the innermost. */
static void test_inner_loops_are_summarised(void)
{
    write_repeated(HEAD "for (int k = 0; k < n; k++) { int t[11] = {0};\n",
                   "for (int i@ = 0; i@ < n; i@ += 2) if (t[@] += b[i@], 1)\n", 11, "a[k] = t[0]; } }\n");
    g_autoptr(cJSON) report = run_for_json("scan " CAPPED "--no-mlm --format json input.c", 0);
    g_assert_cmpstr(json_text(json_first(json_first(report, "files"), "loops"), "static.verdict"), ==,
                    "parallel");
}

/* A long body's output is looked at before all else, which must give what a short one gets. */
static void test_long_body_that_prints(void)
{
    static const char *const endings[][2] = {
        {"puts(\"\"); } }\n", "sequential"},
        {"if (i == 0) puts(\"\"); } }\n", "parallel"},
        {"if (i == 0) puts(\"\"); a[i + 1] = a[i]; } }\n", "sequential"}};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        for (unsigned count = 1; count <= 1000; count *= 1000) {
            write_repeated("#include <stdio.h>\n" HEAD "for (int i = 0; i < n; i++) {\n", "b[i] += @;\n",
                           count, endings[i][0]);
            g_autoptr(cJSON) report = run_for_json("scan " CAPPED "--no-mlm --format json input.c", 0);
            g_assert_cmpstr(json_text(json_first(json_first(report, "files"), "loops"), "static.verdict"), ==,
                            endings[i][1]);
        }
    }
}

static void test_deeper_nest_has_votes(void)
{
    write_repeated(HEAD, "for (int i@ = 0; i@ < n; i@++)\n", 600, "a[i0] = b[i1]; }\n");
    g_autoptr(cJSON) report = run_for_json("scan " CAPPED "--format json input.c", 0);
    g_assert_cmpuint(json_count(report, "summary.outcome.undecided"), >=, 600 - 12);
}

static void test_large_region_proves_no_loop(void)
{
    write_repeated(HEAD "#pragma omp parallel\n{\n",
                   "#pragma omp for nowait\nfor (int i = 0; i < n; i++) a[i + @] += b[i];\n", 10000, "} }\n");
    g_autoptr(cJSON) report = run_for_json("check " CAPPED "--no-mlm --format json input.c", 0);
    g_assert_cmpuint(json_count(report, "summary.directives.safe"), ==, 0);
    g_assert_cmpuint(json_count(report, "summary.directives.unproven"), ==, 10001);
}

static void test_votes_if_unknown(void)
{
    write_text("input.c",
               "int other(int);\n" HEAD
               "for (int i = 0; i < n; i++) a[i] = b[i];\nfor (int i = 0; i < n; i++) a[i] = other(i); }\n");
    assert_run("scan input.c", 0, "agree"); /* which fills the cache */
    g_autoptr(cJSON) report = run_for_json("scan --mlm-if-unknown --explain --format json input.c", 0);
    const cJSON *proved = json_first(json_first(report, "files"), "loops");
    g_assert_true(cJSON_IsNull(cJSON_GetObjectItem(proved, "mlm")));
    g_assert_true(cJSON_IsObject(cJSON_GetObjectItem(proved->next, "mlm")));
    assert_run("scan --mlm-if-unknown --no-mlm input.c", 2, "exclude each other");
}

int main(int count, char **arguments)
{
    enum { CPU_SECONDS = 600 }; /* of each process. It only ends one that runs away */
    g_assert_cmpint(setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS, CPU_SECONDS}), ==, 0);
    g_test_init(&count, &arguments, NULL);
    tests_add("/limits/nesting-is-refused", test_nesting_is_refused);
    tests_add("/limits/deepest-nest-is-proved", test_deepest_nest_is_proved);
    tests_add("/limits/inner-loops-are-summarised", test_inner_loops_are_summarised);
    tests_add("/limits/long-body-that-prints", test_long_body_that_prints);
    tests_add("/limits/deeper-nest-has-votes", test_deeper_nest_has_votes);
    tests_add("/limits/large-region-proves-no-loop", test_large_region_proves_no_loop);
    tests_add("/limits/votes-if-unknown", test_votes_if_unknown);
    return g_test_run();
}
