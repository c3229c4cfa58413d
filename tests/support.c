#include "tests/support.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return g_remove(path);
}

static void run_in_own_folder(const void *test)
{
    g_autofree char *folder = g_dir_make_tmp("loopjury-test-XXXXXX", NULL);
    g_assert_cmpint(g_chdir(folder), ==, 0);
    g_autofree char *cache = g_build_filename(folder, ".cache", NULL);
    g_assert_true(g_setenv("XDG_CACHE_HOME", cache, TRUE));
    ((void (*)(void))test)();
    g_assert_cmpint(g_chdir("/"), ==, 0);
    g_assert_cmpint(nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS), ==, 0);
}

void tests_add(const char *name, void (*test)(void))
{
    g_test_add_data_func(name, (const void *)test, run_in_own_folder);
}

void tests_add_files(const char *folder, void (*test)(const void *path))
{
    g_autofree char *path = g_build_filename(SOURCE_ROOT, "tests", folder, NULL);
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    g_assert_nonnull(entries);
    for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries)) {
        g_autofree char *inner = g_strconcat("/", folder, "/", name, NULL),
                        *file = g_build_filename(path, name, NULL);
        if (g_file_test(file, G_FILE_TEST_IS_DIR))
            tests_add_files(inner + 1, test);
        else if (g_str_has_suffix(name, ".c") || g_str_has_suffix(name, ".cpp"))
            g_test_add_data_func_full(inner, g_steal_pointer(&file), test, g_free);
    }
}

void write_text(const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

char *read_text(const char *path)
{
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

char *between(const char *line, const char *begin, const char *end)
{
    const char *from = strstr(line, begin), *to = from ? strstr(from, end) : NULL;
    return to ? g_strndup(from + strlen(begin), (size_t)(to - from) - strlen(begin)) : NULL;
}

void run_shell(const char *command)
{
    g_autofree char *folder = g_path_get_dirname(LOOPJURY),
                    *path = g_strconcat(folder, ":", g_getenv("PATH"), NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PATH", path, TRUE);
    g_auto(Outcome) outcome = {0};
    g_assert_true(g_spawn_sync(NULL, (char *[]){"/bin/sh", "-ec", (char *)command, NULL}, environment,
                               G_SPAWN_DEFAULT, NULL, NULL, &outcome.out, &outcome.err, &outcome.status,
                               NULL));
    if (outcome.status != 0)
        g_error("`%s` failed:\n%s%s", command, outcome.out, outcome.err);
}

Outcome run_loopjury(const char *arguments)
{
    g_autofree char *program = g_shell_quote(LOOPJURY), *command = g_strjoin(" ", program, arguments, NULL);
    Outcome outcome = {0};
    g_assert_true(g_spawn_command_line_sync(command, &outcome.out, &outcome.err, &outcome.status, NULL));
    g_assert_true(WIFEXITED(outcome.status));
    outcome.status = WEXITSTATUS(outcome.status);
    return outcome;
}

static Outcome run_with_status(const char *arguments, int status)
{
    Outcome outcome = run_loopjury(arguments);
    if (outcome.status != status)
        g_error("`loopjury %s` ended with %d, not %d:\n%s%s", arguments, outcome.status, status, outcome.out,
                outcome.err);
    return outcome;
}

cJSON *run_for_json(const char *arguments, int status)
{
    g_auto(Outcome) outcome = run_with_status(arguments, status);
    g_assert_true(g_utf8_validate(outcome.out, -1, NULL));
    cJSON *tree = cJSON_Parse(outcome.out);
    g_assert_nonnull(tree);
    return tree;
}

void assert_run(const char *arguments, int status, const char *text)
{
    g_auto(Outcome) outcome = run_with_status(arguments, status);
    g_autofree char *both = g_strconcat(outcome.out, outcome.err, NULL);
    assert_contains(both, text);
}

void outcome_clear(Outcome *outcome)
{
    g_free(outcome->out);
    g_free(outcome->err);
}

void assert_contains_at(const char *file, int line, const char *text, const char *part, bool is_wanted)
{
    if ((text && strstr(text, part)) != is_wanted)
        g_error("%s:%d: \"%s\" is %s in:\n%s", file, line, part, is_wanted ? "missing" : "unexpected", text);
}
