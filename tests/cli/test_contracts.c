/* Contracts in .loopjury: how they are read, named, cached, drafted and held to the code.
 * tests/directives/contracts has what they prove. */
#include "tests/support.h"

#include <string.h>

#define CHECK "check --no-mlm --notes "
#define LOOP(body) "#pragma omp parallel for\nfor (int i = 0; i < n; i++) { " body " }\n"
#define CALLER(body) "void run(int n, double *restrict a, const double *restrict b) {\n" LOOP(body) "}\n"

static const char *status_of(const cJSON *report)
{
    return json_text(json_first(json_first(report, "files"), "loops"), "directive.status");
}

static void test_faults(void)
{
    static const char *const cases[][2] = {
        {"f(p) = writes q", ":3: `q` is not a parameter"},
        {"f = writes p", "write `$1` for the first"},
        {"f(p, n) = writes p[n", "expected `]` at the end"},
        {"f(p) = scribbles p", "expected a clause such as"},
        {"f(p) = reads p writes p", "expected `;` between clauses at `writes p`"},
        {"void f(int n) = pure", "without a type before it"},
        {"f(p) = pure; writes p", "it is `pure`, but"},
        {"f(const int *p) = writes p", "points to const"},
        {"f(int *p, int *n) = writes p[n]", "`*n` is the number"},
        {"f(p, p) = pure", "two parameters are named `p`"},
        {"f = thread-safe; not thread-safe", "disagree"},
        {"f = like dgemmm", "no contract for `dgemmm`"},
        {"f(p) = writes p->next", "cannot name a member"},
        {"f(p) = writes p[1.5]", "a whole decimal number"},
        {"f = pure\nf = allocates", ":4: `f` has a contract in line 3 already"},
        {"f(p, \\\n n) = pure\ng", ":5: expected `=` at the end"},
        {"f\u00a0= pure", "no-break space"},
        {"fail-on = note", "belongs under `[loopjury]`"},
        {"v = distinct", "belongs under `[index-arrays]`"},
        {"[index-arrays]\nv = sorted", ":4: expected `distinct`"},
        {"[index-arrays]\nv = at least 3; below 2", "no entry can lie between"},
    };
    write_text("a.c", "int x;\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf("# mine\n[contracts]\n%s\n", cases[i][0]);
        write_text(".loopjury", text);
        assert_run(CHECK "a.c", 2, cases[i][1]);
    }
}

static void test_named(void)
{
    write_text(".loopjury", "[contracts]\nunused = pure\r\nset(p) = \\\r\n  writes *p # one element\r\n");
    write_text("a.c",
               "void set(double *);\nstatic void step(double *p) { set(p); }\n" CALLER("step(a + i);"));
    static const char *const commands[] = {CHECK, CHECK "--format sarif ", CHECK "--format html ",
                                           "scan --no-mlm "};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *arguments = g_strconcat(commands[i], "a.c", NULL);
        assert_run(arguments, 0, "by the contract for `set` (.loopjury:3)");
    }
    g_autoptr(cJSON) report = run_for_json("scan --no-mlm --format json a.c", 0);
    const cJSON *loop = json_first(json_first(report, "files"), "loops");
    g_assert_cmpstr(json_text(loop, "static.verdict"), ==, "parallel");
    g_assert_cmpstr(status_of(report), ==, "safe");
    g_assert_cmpint(cJSON_GetArraySize(json_at(loop, "directive.contracts")), ==, 1);
    g_assert_cmpstr(json_text(json_first(loop, "static.contracts"), "subject"), ==, "set");
    g_assert_cmpuint(json_count(json_first(loop, "directive.contracts"), "line"), ==, 3);
}

/* The key `pure` adds no finding, but its verdicts name it. */
static void test_listed(void)
{
    write_text(".loopjury", "[loopjury]\nversion = 1\nfail-on = note\npure = get_*\n");
    write_text("a.c", "double get_one(const double *);\n" CALLER("a[i] = get_one(b);"));
    g_autoptr(cJSON) report = run_for_json(CHECK "--format json a.c", 0);
    const cJSON *loop = json_first(json_first(report, "files"), "loops");
    g_assert_cmpstr(json_text(json_first(loop, "directive.contracts"), "subject"), ==, "get_*");
}

static void test_cache(void)
{
    write_text("a.c", "void set(double *);\n" CALLER("set(a + i);"));
    write_text(".loopjury", "[contracts]\nset(p) = writes p[1]\n");
    assert_run(CHECK "a.c", 0, "1 safe");
    write_text(".loopjury", "[contracts]\nset(p) = writes p[2]\n");
    assert_run(CHECK "a.c", 1, "loop-carried-dependence");
    write_text(".loopjury", "[contracts]\n\nset(p) = writes p[2]\n");
    assert_run(CHECK "a.c", 1, "(.loopjury:3)");
}

static void test_own_buffer(void)
{
    static const char *const cases[][2] = {
        {CALLER("double *t = scratch(); t[0] = b[i]; a[i] = t[0];"), "parallel"},
        {CALLER("double *t = scratch(); a[i] = t[0]; t[0] = b[i];"), "unknown"},
        {CALLER("double *t = scratch(), *u = scratch(); t[0] = b[i]; a[i] = u[0];"), "unknown"},
    };
    write_text(".loopjury", "[contracts]\nscratch = returns own buffer\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat("double *scratch(void);\n", cases[i][0], NULL);
        write_text("a.c", text);
        g_autoptr(cJSON) report = run_for_json("scan --no-mlm --format json a.c", 0);
        g_assert_cmpstr(json_text(json_first(json_first(report, "files"), "loops"), "static.verdict"), ==,
                        cases[i][1]);
    }
}

/* In the same file, in another, and behind a pointer. The body is judged instead. */
static void test_contradictions(void)
{
    static const char *const cases[][3] = {
        {"(p, n) = writes p[n]", "for (int j = 0; j <= n; j++) p[j] = 0; return 0;",
         "outside of the stated part of `p`"},
        {"(p, n) = writes p[1 from n]", "p[0] = 0; return 0;", "outside of the stated part of `p`"},
        {"(p, n) = reads p[n]", "*p = 0; return 0;", "through its argument `p`"},
        {" = pure", "calls = n; return 0;", "writes `calls`"},
        {" = thread-safe", "rand(); return 0;", "calls `rand`, which is not thread-safe"},
        {" = does not return", "return 0;", "`f` returns"},
        {" = allocates", "return p;", "returns a pointer that it was given"},
        {" = returns own buffer", "return one;", "the same place in `one`"},
        {"(p) = writes *p", "return 0;", "it has 1 parameter, and the function has 2"},
        {"(p, n) = writes p[n]", "for (int j = 0; j < n; j++) p[j] = 0; return 0;", NULL},
        {"(p, n) = writes p[1 from n]", "p[n] = 0; return 0;", NULL},
        {" = allocates", "return malloc(8);", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *config = g_strdup_printf("[contracts]\nf%s\nhook%s\n", cases[i][0], cases[i][0]);
        g_autofree char *body = g_strdup_printf(
            "#include <stdlib.h>\nint calls; double one[9];\ndouble *f(double *p, int n) { %s }\n",
            cases[i][1]);
        write_text(".loopjury", config);
        write_text("f.c", body);
        write_text("apart.c", "double *f(double *, int);\n" CALLER("f(a + i, 1);"));
        write_text("same.c", "#include \"f.c\"\n" CALLER("f(a + i, 1);"));
        write_text("hook.c",
                   "double *f(double *, int), *(*hook)(double *, int) = f;\n" CALLER("hook(a + i, 1);"));
        static const char *const runs[][2] = {
            {"same.c", "f.c:3:"}, {"apart.c f.c", "apart.c:4:"}, {"hook.c f.c", "hook.c:4:"}};
        for (size_t j = 0; j < G_N_ELEMENTS(runs); j++) {
            g_autofree char *arguments = g_strconcat(CHECK, runs[j][0], NULL);
            g_autofree char *finding =
                g_strdup_printf("^%s.*does not hold: .*\\Q%s", runs[j][1], cases[i][2] ? cases[i][2] : "");
            g_auto(Outcome) outcome = run_loopjury(arguments);
            if (cases[i][2])
                assert_lacks(outcome.out, "trusted-contract");
            if (g_regex_match_simple(finding, outcome.out, G_REGEX_MULTILINE, 0) != (cases[i][2] != NULL))
                g_test_fail_printf("%s with f%s: %s", runs[j][0], cases[i][0], outcome.out);
        }
    }
}

/* A body that is not understood leaves the word to its contract. */
static void test_obscure_body(void)
{
    write_text("a.c", "void set(double *p) { __asm__ volatile(\"\" : : \"r\"(p) : \"memory\"); }\n" CALLER(
                          "set(a + i);"));
    assert_run(CHECK "a.c", 0, "1 unproven");
    write_text(".loopjury", "[contracts]\nset(p) = writes *p\n");
    assert_run(CHECK "a.c", 0, "safe, by the contract for `set`");
}

static void test_drafts_decide(void)
{
    static const char *const calls[][2] = {
        {"a[i] = weight(i);", "weight(i) = pure"},
        {"scale(n, b, a + i * n);", "scale(n, b, arg3) = reads b; updates arg3[n]"},
        {"scale(n, b, &a[(long)i * n * 3]);", "updates arg3[n * 3]"},
        {"scale(4, b, grid[i]);", "updates arg3[4]"},
        {"set(a, i);", "set(a, i) = updates a[1 from i]"},
        {"double t = 0; ops->step(&t); a[i] = t;", "ops->step(arg1) = updates arg1[1]"},
        {"(*step)(a + i);", "run:step(arg1) = updates arg1[1]"},
        {"note(\"%d\", i); note(\"x\");", "note(arg1, ...) = reads arg1"},
        {"a[ops->order[i]] += 1;", "ops->order = distinct"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autofree char *text = g_strdup_printf(
            "struct ops { void (*step)(double *); int *order; }; double grid[99][4], weight(int);\n"
            "void scale(int, const double *, double *), set(double *, int), note(const char *, ...);\n"
            "void run(int n, double *restrict a, const double *restrict b, struct ops *ops, void "
            "(*step)(double *)) {\n" LOOP("%s") "}\n",
            calls[i][0]);
        write_text("a.c", text);
        write_text(".loopjury", "");
        g_autoptr(cJSON) before = run_for_json(CHECK "--format json a.c", 0);
        const cJSON *cause = json_first(before, "summary.causes");
        assert_contains(json_text(cause, "contract"), calls[i][1]);
        g_autofree char *config = g_strdup_printf(
            "[%s]\n%s\n", json_is(cause, "code", "index-array") ? "index-arrays" : "contracts",
            json_text(cause, "contract"));
        write_text(".loopjury", config);
        g_autoptr(cJSON) after = run_for_json(CHECK "--format json a.c", 0);
        g_assert_cmpstr(status_of(after), ==, "safe");
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/contracts/faults", test_faults);
    tests_add("/contracts/named", test_named);
    tests_add("/contracts/listed", test_listed);
    tests_add("/contracts/cache", test_cache);
    tests_add("/contracts/own-buffer", test_own_buffer);
    tests_add("/contracts/contradictions", test_contradictions);
    tests_add("/contracts/obscure-body", test_obscure_body);
    tests_add("/contracts/drafts-decide", test_drafts_decide);
    return g_test_run();
}
