/* Places in other files, all blockers of a directive, and the causes in the summary. */
#include "fusion/report/codec.h"
#include "tests/browser.h"
#include "tests/support.h"

#define GIT "git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false "
#define CHECK "check --no-mlm "

static const char helpers[] = "void far(int);\n"
                              "static inline void bump(int *p) { p[0] = p[0] * 2 + 1; }\n"
                              "static inline void outer(int *p)\n{\n    bump(p);\n}\n"
                              "static inline void hide(int i) { far(i); }\n";

static void write_race(void)
{
    write_text("lib/h.h", helpers);
    write_text("race.c", "#include \"lib/h.h\"\nvoid f(int n, int *a) {\n#pragma omp parallel for\n"
                         "for (int i = 0; i < n; i++)\n    outer(a);\n}\n");
}

static void write_doubts(void)
{
    write_text("lib/h.h", helpers);
    write_text("doubts.c", "#include \"lib/h.h\"\nvoid near(void);\n"
                           "void f(int n, int *a, const int *v, void (*g)(int)) {\n"
                           "#pragma omp parallel for\nfor (int i = 0; i < n; i++) {\n"
                           "    a[v[i]] += 1; hide(i); near(); g(i); far(2);\n}\n"
                           "#pragma omp parallel\n{\nnear();\n#pragma omp for\n"
                           "for (int i = 0; i < n; i++) a[i] = 0;\n}\n"
                           "#pragma omp parallel\nfar(1);\n}\n");
}

static void assert_place(const cJSON *step, const char *path, unsigned line, unsigned column)
{
    g_assert_cmpstr(json_text(step, "path"), ==, path);
    g_assert_cmpuint(json_count(step, "line"), ==, line);
    g_assert_cmpuint(json_count(step, "column"), ==, column);
}

static void test_trail(void)
{
    write_race();
    assert_run(CHECK "race.c", 1,
               "race.c:5:5: error: i=1 reads p[0] in bump(), which i=0 wrote [loop-carried-dependence]\n"
               "    3 | #pragma omp parallel for\n"
               "    5 |     outer(a);\n"
               "      |     ^~~~~~~~\n"
               "      = in outer(), at lib/h.h:5:5\n"
               "    5 |     bump(p);\n"
               "      |     ^~~~~~~\n"
               "      = in bump(), at lib/h.h:2:42\n"
               "    2 | static inline void bump(int *p) { p[0] = p[0] * 2 + 1; }\n"
               "      |                                   ~~~~   ^~~~\n\n");
    assert_run(CHECK "--format github race.c", 1, "wrote (lib/h.h:2:42: `static inline void bump(");
    assert_run(CHECK "--format gitlab race.c", 1, "wrote (lib/h.h:2:42: `static inline void bump(");
    g_autoptr(cJSON) report = run_for_json("scan --no-mlm --format json race.c", 0);
    const cJSON *file = json_first(report, "files");
    const cJSON *witnesses[] = {json_first(file, "findings"),
                                json_first(json_first(file, "loops"), "static.reasons")};
    for (size_t i = 0; i < G_N_ELEMENTS(witnesses); i++) {
        const cJSON *write = json_first(witnesses[i], "accesses");
        g_assert_cmpuint(json_count(write, "line"), ==, 5);
        assert_place(json_first(write, "trail"), "lib/h.h", 5, 5);
        assert_place(json_first(write, "trail")->next, "lib/h.h", 2, 35);
        assert_place(json_first(witnesses[i], "trail")->next, "lib/h.h", 2, 42);
    }
    g_autoptr(Arena) arena = arena_new();
    const FileReport *decoded = json_decode(arena, &file_schema, file, NULL);
    g_assert_true(file_cites(decoded, "./lib/h.h"));
    g_assert_false(file_cites(decoded, "h.h"));
    g_autoptr(cJSON) log = run_for_json(CHECK "--format sarif race.c", 1);
    const cJSON *related = json_at(json_first(json_first(log, "runs"), "results"), "relatedLocations");
    const cJSON *place = json_at(cJSON_GetArrayItem(related, 2), "physicalLocation");
    g_assert_cmpstr(json_text(place, "artifactLocation.uri"), ==, "lib/h.h");
    g_assert_cmpuint(json_count(place, "region.startColumn"), ==, 35);
    assert_contains(json_text(place, "contextRegion.snippet.text"), "void bump(");
}

/* The fingerprint is the one that loopjury gave before it had trails. */
static void test_finding_stays(void)
{
    write_race();
    assert_run(CHECK "--format json race.c", 1, "4aac500b8ac6cdf3:1");
    run_shell("git init -q; git add .; " GIT "commit -qm one; sed -i '1i /* more */' lib/h.h");
    assert_run(CHECK "--format json race.c", 1, "4aac500b8ac6cdf3:1");
    assert_run(CHECK "--changed-since HEAD race.c", 0, "1 in unchanged code");
    run_shell("sed -i 's/2 + 1/2 + 3/' lib/h.h");
    assert_run(CHECK "--changed-since HEAD race.c", 1, "lib/h.h:3:42");
    run_shell("sed -i '4a // loopjury: ignore[loop-carried-dependence] known' race.c");
    assert_run(CHECK "race.c", 0, "1 by comments");
}

static void test_line_of_other_file(void)
{
    write_text("wait.h", "static inline void wait_for_all(void)\n{\n#pragma omp barrier\n}\n");
    write_text("a.c", "#include <omp.h>\n#include \"wait.h\"\nvoid f(void) {\n#pragma omp parallel\n"
                      "if (omp_get_thread_num() == 0) wait_for_all();\n}\n");
    assert_run(CHECK "a.c", 0, "the `omp barrier` of line 3 of wait.h");
}

static char *joined(const cJSON *list, const char *name)
{
    GString *text = g_string_new(NULL);
    for (const cJSON *item = list->child; item; item = item->next)
        g_string_append_printf(text, "%s ", json_text(item, name));
    return g_string_free(text, FALSE);
}

static void test_all_blockers(void)
{
    write_doubts();
    g_autoptr(cJSON) report = run_for_json(CHECK "--format json doubts.c", 0);
    const cJSON *file = json_first(report, "files"), *finding = json_first(file, "findings");
    g_autofree char *subjects = joined(json_at(finding, "blockers"), "subject"),
                    *inherited =
                        joined(json_at(json_first(file, "loops")->next, "directive.blockers"), "subject");
    g_assert_cmpstr(subjects, ==, "far near g v ");
    g_assert_cmpstr(inherited, ==, "near ");
    g_assert_cmpuint(json_count(report, "summary.findings.warning"), ==, 3);
    assert_place(json_first(finding, "cause.trail"), "lib/h.h", 7, 34);
    assert_run(CHECK "--notes doubts.c", 0, "= also: `near` is defined elsewhere");
    assert_run(CHECK "--notes --format github doubts.c", 0,
               "; also: whether iterations collide in `a[v[i]]`");
    assert_run(CHECK "--format sarif doubts.c", 0, "\"also: it is not known which function this calls\"");
}

static void test_causes(void)
{
    static const char *const lines[] = {
        ("  directives   4 unproven\n  unproven     2 wait on `near`, 1 of them on nothing else (first at "
         "doubts.c:4)\n                 no file of this run defines it"),
        "1 waits on `far`, among other causes, and so does 1 region", "1 waits on the entries of `v`"};
    write_doubts();
    run_shell("for k in 1 2; do loopjury " CHECK "--shard $k/2 -o part$k doubts.c; done");
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        assert_run(CHECK "doubts.c", 0, lines[i]);
        assert_run("scan --no-mlm doubts.c", 0, lines[i]);
        assert_run("merge part1 part2", 0, lines[i]);
    }
    write_text("region.c", "int s, a[9];\nvoid f(void) {\n#pragma omp parallel\n{\ns++;\n#pragma omp for\n"
                           "for (int i = 0; i < 9; i++) a[i] = 0;\n}\n}\n");
    assert_run(CHECK "region.c", 1, "1 waits on a race in the region");
    write_text("broken.c", "#include \"absent.h\"\nvoid f(int *a) {\n#pragma omp parallel for\n"
                           "for (int i = 0; i < 9; i++) a[i] = 0;\n}\n");
    assert_run(CHECK "broken.c", 2, "give the folder of absent.h with");
}

/* Each draft is a line that .loopjury takes. */
static void test_drafts(void)
{
    write_text("a.c", "struct ops { void (*step)(double *); int *order; };\n"
                      "void scale(int, const double *, double *); double weight(int); void *grab(int);\n"
                      "void f(int n, double *a, const double *b, const int *v, struct ops *ops) {\n"
                      "#pragma omp parallel for\nfor (int i = 0; i < n; i++) {\n"
                      "a[v[i]] += 1; scale(n, b, a + i); weight(i); grab(4); ops->step(a);\n}\n"
                      "#pragma omp parallel for\nfor (int i = 0; i < n; i++) a[ops->order[i]]++;\n}\n");
    g_autoptr(cJSON) report = run_for_json(CHECK "--format json a.c", 0);
    g_autofree char *drafts = joined(json_at(report, "summary.causes"), "contract");
    g_assert_cmpstr(drafts, ==,
                    "ops->order = distinct scale(n, b, arg3) = reads b; updates arg3[1] weight(i) = "
                    "pure grab(arg1) = allocates ops->step(a) = updates a f:v = distinct ");
    g_autoptr(GString) config = g_string_new("[loopjury]\n");
    for (const cJSON *cause = json_first(report, "summary.causes"); cause; cause = cause->next)
        g_string_append_printf(config, "[%s]\n%s\n",
                               json_is(cause, "code", "index-array") ? "index-arrays" : "contracts",
                               json_text(cause, "contract"));
    write_text(".loopjury", config->str);
    g_auto(Outcome) outcome = run_loopjury(CHECK "a.c");
    g_assert_cmpstr(outcome.err, ==, "");
    g_assert_cmpint(outcome.status, <, 2);
}

static void test_page(void)
{
    write_race();
    write_doubts();
    assert_run(CHECK "--format html -o page.html doubts.c race.c", 1, "");
    g_autoptr(Browser) page = browser_open("page.html");
    assert_page(page, "[...new Set(all('.trail p').map(place => place.textContent))]",
                "in outer(), at lib/h.h:5:5,in bump(), at lib/h.h:2:42,in hide(), at lib/h.h:7:34");
    assert_page(page, "[...all('.trail li')[1].querySelectorAll('mark')].map(mark => mark.textContent)",
                "p[0],p[0]");
    assert_page(page, "all('mark.access').map(mark => mark.textContent)", "outer(a),a[v[i]]");
    assert_page(page, "one('.causes li').textContent.split(',')[0]", "2 loops on near");
    assert_page(page, "one('.causes button').click(), all('.card').map(card => card.id)",
                "doubts.c:5:1,doubts.c:8:1,doubts.c:12:1");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/blockers/trail", test_trail);
    tests_add("/blockers/finding-stays", test_finding_stays);
    tests_add("/blockers/line-of-other-file", test_line_of_other_file);
    tests_add("/blockers/all", test_all_blockers);
    tests_add("/blockers/causes", test_causes);
    tests_add("/blockers/drafts", test_drafts);
    tests_add("/blockers/page", test_page);
    return g_test_run();
}
