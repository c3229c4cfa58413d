/* The formats that code hosts read. */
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
    g_assert_nonnull(json_text(result, "partialFingerprints.primaryLocationLineHash"));
    g_assert_cmpstr(json_text(result->next, "level"), ==, "warning");
    g_assert_true(cJSON_IsFalse(json_at(json_first(run, "invocations"), "executionSuccessful")));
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
    tests_add("/formats/github", test_github);
    tests_add("/formats/gitlab", test_gitlab);
    return g_test_run();
}
