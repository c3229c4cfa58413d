/* The formats that code hosts read. */
#include "fusion/format/format.h"
#include "tests/support.h"

#include <glib/gstdio.h>

#define NAME "a b,%é.c"

/* In a folder of a repository. The read is at byte 29 of its line, and at character 28. */
static void enter_repository(void)
{
    write_text(".git/HEAD", "");
    write_text(
        "src/" NAME,
        "int g(int);\nvoid f(int *a)\n{\n#pragma omp parallel for\nfor (int i = 0; i < 9; i++)\n"
        "/* é */ a[(i + 1) % 99] += a[i];\n#pragma omp parallel for\nfor (int i = 0; i < 9; i++) g(i);\n}\n");
    write_text("src/broken.c", "int f(void) { return x; }\n");
    g_assert_cmpint(g_chdir("src"), ==, 0);
}

static void test_sarif(void)
{
    enter_repository();
    g_autoptr(cJSON) log = run_for_json("check --no-mlm --format sarif .", 2);
    const cJSON *run = json_first(log, "runs"), *result = json_first(run, "results");
    const cJSON *place = json_at(json_first(result, "locations"), "physicalLocation");
    const cJSON *rule =
        cJSON_GetArrayItem(json_at(run, "tool.driver.rules"), (int)json_count(result, "ruleIndex"));
    g_assert_cmpstr(json_text(rule, "id"), ==, json_text(result, "ruleId"));
    g_assert_true(json_text(rule, "shortDescription.text") && json_text(rule, "fullDescription.text") &&
                  json_text(rule, "help.text"));
    g_assert_cmpstr(json_text(place, "artifactLocation.uri"), ==, "src/a%20b%2C%25%C3%A9.c");
    g_assert_cmpuint(json_count(place, "region.startLine"), ==, 6);
    g_assert_cmpuint(json_count(place, "region.startColumn"), ==, 28);
    g_assert_cmpuint(json_count(place, "region.endColumn"), ==, 32);
    g_assert_cmpint(cJSON_GetArraySize(json_at(result, "relatedLocations")), ==, 3);
    assert_contains(json_text(result, "message.text"),
                    ". See [the write](1), [the read](2), [the directive](3)");
    g_assert_nonnull(json_text(result, "partialFingerprints.primaryLocationLineHash"));
    g_assert_cmpstr(json_text(result->next, "level"), ==, "warning");
    g_assert_true(cJSON_IsFalse(json_at(json_first(run, "invocations"), "executionSuccessful")));
}

static void test_sarif_fix(void)
{
    write_text(
        "a.c",
        "int f(int *a) {\r\n    int s = 0;\r\n/* é */ #pragma omp parallel \\\r\n  for /* é */ if(1)\r\n"
        "    for (int i = 0; i < 9; i++) s += a[i];\r\n    return s;\r\n}\r\n");
    g_autoptr(cJSON) log = run_for_json("check --no-mlm --format sarif a.c", 1);
    const cJSON *change = json_first(json_first(json_first(json_first(log, "runs"), "results"), "fixes"),
                                     "artifactChanges"),
                *replacement = json_first(change, "replacements");
    g_autofree char *region = cJSON_PrintUnformatted(json_at(replacement, "deletedRegion"));
    g_assert_cmpstr(json_text(change, "artifactLocation.uri"), ==, "a.c");
    g_assert_cmpstr(region, ==, "{\"startLine\":3,\"startColumn\":9,\"endLine\":4,\"endColumn\":20}");
    g_assert_cmpstr(json_text(replacement, "insertedContent.text"), ==,
                    "#pragma omp parallel \\\r\n  for /* é */ if(1) reduction(+:s)");
}

/* The one error comes behind more notes than GitHub takes. */
static void test_sarif_limit(void)
{
    enum { LIMIT = 25000 };
    g_autoptr(Arena) arena = arena_new();
    FileReport file = file_report(arena, "a.c", FILE_OK);
    Finding note = {.rule = RULE_CONDITIONAL_DIRECTIVE,
                    .level = LEVEL_NOTE,
                    .at = {1, 1, 1, NULL, NULL},
                    .message = "",
                    .fingerprint = "",
                    .accesses = arena_list(arena)},
            error = note;
    error.level = LEVEL_ERROR;
    for (unsigned i = 0; i <= LIMIT; i++)
        g_ptr_array_add(file.findings, i < LIMIT ? &note : &error);
    GPtrArray *files = arena_list(arena);
    g_ptr_array_add(files, &file);
    g_autofree char *text = report_as_sarif(report_new(arena, files, &(Omissions){0}), &(ViewOptions){0});
    g_autoptr(cJSON) log = cJSON_Parse(text);
    const cJSON *results = json_at(json_first(log, "runs"), "results");
    g_assert_cmpint(cJSON_GetArraySize(results), ==, LIMIT);
    g_assert_cmpstr(json_text(cJSON_GetArrayItem(results, LIMIT - 1), "level"), ==, "error");
    assert_contains(text, "only the gravest 25000 of 25001 findings");
}

#define ACTION                                                                                               \
    "export RUNNER_TEMP=$PWD GITHUB_OUTPUT=$PWD/outputs; : >outputs; act() { ARGUMENTS=$1 '" SOURCE_ROOT     \
    "/packaging/action.sh' loopjury >log 2>&1; };"

/* The step itself passes, so that the upload follows it. */
static void test_action(void)
{
    enter_repository();
    run_shell(ACTION "act \"'" NAME "' -- '-DX=\\$(touch ran)'\"; test ! -e ran; grep -x status=1 outputs; "
                     "grep '^::error file=src/a b' log;"
                     "grep loop-carried-dependence \"$(sed -n 's/^sarif-file=//p' outputs)\"");
    run_shell(ACTION "act --unknown; test \"$(cat outputs)\" = status=2; grep -e --unknown log");
    run_shell(ACTION "echo 'int a;' >fine.c; act fine.c; grep -x status=0 outputs");
    run_shell("cd '" SOURCE_ROOT
              "'; for file in docs/examples/*.yml docs/ci.md; do grep -F v" LOOPJURY_VERSION " $file; done");
}

static void test_sarif_schema(void)
{
    if (!g_getenv("SARIF_SCHEMA")) {
        if (g_getenv("CI"))
            g_error("in CI, SARIF_SCHEMA must name the schema; `./dev test` installs one");
        g_test_skip("SARIF_SCHEMA names no schema; `./dev test` installs one");
        return;
    }
    enter_repository();
    assert_run("check --format sarif -o all.sarif . absent.c " SOURCE_ROOT "/tests/directives", 2,
               "absent.c");
    run_shell("validate() { /usr/bin/python3 -m jsonschema -i $1 \"$SARIF_SCHEMA\"; }; validate all.sarif;"
              "sed 's/\"warning\"/\"grave\"/' all.sarif > bad.sarif; if validate bad.sarif; then exit 1; fi");
}

static void test_github(void)
{
    enter_repository();
    assert_run("check --format github .", 2,
               "::error file=src/a b%2C%25é.c,line=6,endLine=6,col=28,endColumn=32,title=loopjury "
               "loop-carried-dependence::i=1 reads");
    assert_run("check --format github .", 2, "::error file=src/broken.c,line=1,");
    assert_run("check --format github --no-mlm .", 2, "::warning file=");
    write_text("x\n::stop-commands::.c", "#error ##[error]100%\n");
    g_auto(Outcome) outcome = run_loopjury("check --format github .");
    assert_lacks(outcome.out, "\n::stop");
    assert_contains(outcome.out, "## [error]100%25");
}

static void test_gitlab(void)
{
    enter_repository();
    g_autoptr(cJSON) issues = run_for_json("check --no-mlm --format gitlab .", 2);
    const cJSON *race = issues->child;
    g_assert_cmpint(cJSON_GetArraySize(issues), ==, 3);
    g_assert_cmpstr(json_text(race, "check_name"), ==, "loop-carried-dependence");
    g_assert_cmpstr(json_text(race, "severity"), ==, "critical");
    g_assert_cmpstr(json_text(race, "location.path"), ==, "src/" NAME);
    g_assert_cmpuint(json_count(race, "location.lines.begin"), ==, 6);
    g_assert_cmpstr(json_text(race, "fingerprint"), !=, json_text(race->next, "fingerprint"));
    g_assert_cmpstr(json_text(race->next->next, "severity"), ==, "blocker");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/formats/sarif", test_sarif);
    tests_add("/formats/sarif-schema", test_sarif_schema);
    tests_add("/formats/sarif-fix", test_sarif_fix);
    tests_add("/formats/sarif-limit", test_sarif_limit);
    tests_add("/formats/action", test_action);
    tests_add("/formats/github", test_github);
    tests_add("/formats/gitlab", test_gitlab);
    return g_test_run();
}
