/* Holds the programs in the folders of tests/programs to their names.
 *
 * `check` must find an error in NAME.race.c and prove NAME.safe.c. In NAME.sequential.c and NAME.parallel.c,
 * that is the verdict on the loop that is marked as judged. A line `// may stay open` allows no answer too.
 * `// flags:` gives compiler flags. */
#include "tests/support.h"

#include <string.h>

typedef enum { OPEN, PROVED, REFUTED } Result;

static Result result_of_check(const cJSON *file)
{
    Result result = PROVED;
    for (const cJSON *finding = json_first(file, "findings"); finding; finding = finding->next) {
        if (json_is(finding, "level", "error"))
            return REFUTED;
        result = json_is(finding, "rule", "conditional-directive") ? result : OPEN;
    }
    return result;
}

static Result result_of_scan(const cJSON *file, const char *source)
{
    unsigned line = 1;
    const char *mark = strstr(source, "/* judged */");
    g_assert_nonnull(mark);
    for (; source < mark; source++)
        line += *source == '\n';
    const cJSON *loop = json_first(file, "loops");
    while (loop && json_count(loop, "line") != line)
        loop = loop->next;
    g_assert_nonnull(loop);
    return json_is(loop, "static.verdict", "unknown")      ? OPEN
           : json_is(loop, "static.verdict", "sequential") ? REFUTED
                                                           : PROVED;
}

static void check_program(const void *path)
{
    bool is_right = g_str_has_suffix(path, ".safe.c") || g_str_has_suffix(path, ".parallel.c");
    bool has_directives = g_str_has_suffix(path, ".safe.c") || g_str_has_suffix(path, ".race.c");
    g_autofree char *source = read_text(path), *flags = between(source, "// flags:", "\n");
    g_autofree char *arguments =
        g_strdup_printf("scan --no-mlm --format json '%s' -- %s", (const char *)path, flags ? flags : "");
    g_autoptr(cJSON) report = run_for_json(arguments, 0);
    const cJSON *file = json_first(report, "files");
    Result result = has_directives ? result_of_check(file) : result_of_scan(file, source);
    if (result != (is_right ? PROVED : REFUTED) &&
        !(result == OPEN && strstr(source, "// may stay open\n"))) {
        g_printerr("%s is %s\n", (const char *)path,
                   result == OPEN     ? "open"
                   : result == PROVED ? "proved"
                                      : "refuted");
        g_test_fail();
    }
}

int main(int count, char **arguments)
{
    static const char *const folders[] = {"programs/arithmetic", "programs/constructs", "programs/devices",
                                          "programs/library",    "programs/reductions", "programs/spellings"};
    g_test_init(&count, &arguments, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        tests_add_files(folders[i], check_program);
    return g_test_run();
}
