/* `loopjury scan` as a user meets it, with good input and bad. */
#include "tests/support.h"

#include <glib/gstdio.h>
#include <pty.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char shift[] = "void shift(int n, int *a)\n{\n#pragma omp parallel for\n    for (int i = 0; i < "
                            "n; i++)\n        a[i + 1] = a[i];\n}\n";

static cJSON *scan_json(const char *arguments, int status)
{
    g_autofree char *command = g_strconcat("scan --format json ", arguments, NULL);
    return run_for_json(command, status);
}

static const cJSON *first_loop(const cJSON *report)
{
    return json_first(json_first(report, "files"), "loops");
}

static void test_json(void)
{
    write_text("shift.c", shift);
    g_autoptr(cJSON) report = scan_json("shift.c", 0), without = scan_json("--no-mlm shift.c", 0);
    const cJSON *loop = first_loop(report), *reason = json_first(loop, "static.reasons");
    g_assert_cmpuint(json_count(report, "schema"), ==, 1);
    g_assert_cmpuint(json_count(loop, "line"), ==, 4);
    g_assert_cmpuint(json_count(loop, "column"), ==, 5);
    g_assert_cmpuint(json_count(loop, "depth"), ==, 1);
    g_assert_cmpstr(json_text(loop, "function"), ==, "shift");
    g_assert_cmpstr(json_text(reason, "code"), ==, "flow-dependence");
    g_assert_cmpstr(json_text(reason, "message"), ==, "i=1 reads a[1], which i=0 wrote");
    g_assert_cmpstr(json_text(json_first(reason, "accesses"), "text"), ==, "a[i + 1]");
    g_assert_cmpuint(json_count(json_first(reason, "accesses")->next, "column"), ==, 20);
    g_assert_cmpstr(json_text(loop, "mlm.vote"), ==,
                    json_number(loop, "mlm.probability") > 0.5 ? "parallel" : "sequential");
    g_assert_cmpstr(json_text(loop, "fusion.basis"), ==, "proof");
    g_assert_cmpstr(json_text(loop, "directive.text"), ==, "omp parallel for");
    g_assert_cmpuint(json_count(loop, "directive.line"), ==, 3);
    g_assert_nonnull(json_first(json_first(report, "files"), "findings"));
    g_assert_true(cJSON_IsNull(cJSON_GetObjectItem(first_loop(without), "mlm")));
}

static void test_loops_from_macros(void)
{
    write_text("loops.h", "static inline void helper(int *a) { for (int i = 0; i < 2; i++) a[i] = 0; }\n");
    write_text("a.c", "#include \"loops.h\"\n#define EACH(i) for (int i = 0; i < 9; i++)\n#define GO "
                      "_Pragma(\"omp parallel for\")\n"
                      "void f(int *a)\n{\n    GO\n    EACH(k) a[k] = 0;\n#if 0\n    for (;;);\n#endif\n}\n");
    g_autoptr(cJSON) report = scan_json("a.c", 0);
    g_assert_cmpuint(json_count(report, "summary.loops"), ==, 2);
    g_assert_cmpstr(json_text(json_first(report, "files")->next, "path"), ==, "loops.h");
    g_assert_cmpuint(json_count(first_loop(report), "line"), ==, 7);
    g_assert_cmpuint(json_count(first_loop(report), "directive.line"), ==, 6);
}

/* Clang drops the racy statement, so that the loop looks empty. */
static void test_error_proves_nothing(void)
{
    static const char *const sources[] = {
        "void f(int *a) { for (int i = 0; i < 9; i++) { a[i + 1] = a[i] + missing; } }\n",
        "void f(int *a) { for (int i = 0; i < 9; i++) { a[i + 1] = a[i] +; } }\n",
        "#include \"absent.h\"\nvoid f(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; }\n",
        "void f(real *a) { for (int i = 0; i < 9; i++) { a[i + 1] = a[i]; } }\n",
        "void f(int *a) { for (int i = 0; i < 9; i++) g(a); }\nvoid g(int *a) { a[0] = missing; }\n",
        "static void g(int *a) { a[0] = missing; }\nvoid f(int *a) { for (int i = 0; i < 9; i++) g(a); }\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        write_text("a.c", sources[i]);
        g_autoptr(cJSON) report = scan_json("a.c", 2);
        g_assert_cmpstr(json_text(json_first(report, "files"), "status"), ==, "partial");
        g_assert_cmpstr(json_text(first_loop(report), "static.verdict"), ==, "unknown");
    }
}

static void check_trouble(const char *arguments, const char *message, bool has_report)
{
    g_auto(Outcome) outcome = run_loopjury(arguments);
    g_assert_cmpint(outcome.status, ==, 2);
    assert_contains(outcome.err, message);
    g_assert_cmpstr(strchr(outcome.err, '\n'), ==, "\n");
    g_assert_cmpint(strstr(outcome.out, "i=1 reads a[1]") != NULL, ==, has_report);
}

static void test_bad_input(void)
{
    write_text("good.c", shift);
    write_text("empty/notes.txt", "");
    write_text("syntax.c", "int x;\nint y = ;\nint z = ;\n");
    write_text("header.c", "#include <absent.h>\n");
    write_text("model", "This is not a model.");
    g_assert_cmpint(mkfifo("pipe.c", 0600), ==, 0);
    check_trouble("scan absent.c good.c", "absent.c: error: No such file", true);
    check_trouble("scan empty good.c", "empty: error: there is no C or C++ file", true);
    check_trouble("scan syntax.c good.c", "syntax.c:2:9: error: expected expression (and 1 more)", true);
    check_trouble("scan header.c good.c", "header.c:1:10: error: 'absent.h' file not found; name its folder",
                  true);
    check_trouble("scan pipe.c good.c", "pipe.c: error: not a regular file", true);
    check_trouble("scan --model model good.c", "model: not a model file", false);
    check_trouble("scan --model absent good.c", "absent: No such file", false);
}

static void test_bad_usage(void)
{
    write_text("good.c", shift);
    check_trouble("scan", "name at least one C or C++ file", false);
    check_trouble("scan --fromat json good.c", "--fromat", false);
    check_trouble("scan --format xml good.c", "--format must be text, json", false);
    check_trouble("scan -j 0 good.c", "--jobs", false);
    check_trouble("good.c", "did you mean `loopjury scan good.c`", false);
    check_trouble("scan -o good.c good.c", "would overwrite this input", false);
    check_trouble("scan -o absent/report good.c", "its folder does not exist", false);
    check_trouble("scan -o /dev/full good.c", "No space left", false);
    g_autofree char *kept = read_text("good.c");
    g_assert_cmpstr(kept, ==, shift);
}

static void test_crash_costs_one_file(void)
{
    write_text("good.c", shift);
    write_text("crash.c", "#pragma clang __debug crash\n");
    g_autoptr(cJSON) report = scan_json("crash.c good.c", 2);
    g_assert_cmpstr(json_text(json_first(report, "files"), "status"), ==, "failed");
    g_assert_cmpstr(json_text(json_first(report, "files")->next, "status"), ==, "ok");
}

/* Each level multiplies the calls that would have to be followed. */
static void test_budget(void)
{
    g_autoptr(GString) source = g_string_new("static void f0(int *p) { *p += 1; }\n");
    for (int level = 1; level <= 8; level++) {
        g_string_append_printf(source, "static void f%d(int *p) {", level);
        for (int call = 0; call < 8; call++)
            g_string_append_printf(source, " f%d(p);", level - 1);
        g_string_append(source, " }\n");
    }
    g_string_append(
        source,
        "void g(int *a) { for (int i = 0; i < 9; i++) f8(a + i); for (int i = 0; i < 9; i++) a[i] = 0; }\n");
    write_text("a.c", source->str);
    g_autoptr(cJSON) report = scan_json("--no-mlm a.c", 0);
    g_assert_cmpstr(json_text(json_first(first_loop(report), "static.reasons"), "code"), ==, "budget");
    g_assert_cmpstr(json_text(first_loop(report)->next, "static.verdict"), ==, "parallel");
}

static void test_folders(void)
{
    write_text("src/b.c", shift);
    write_text("src/a/z.c", shift);
    write_text("src/.hidden/c.c", shift);
    g_assert_cmpint(symlink("..", "src/a/up"), ==, 0);
    g_autoptr(cJSON) one = scan_json("-j 1 src src/b.c", 0), many = scan_json("-j 4 src", 0);
    g_assert_cmpint(g_unlink("src/a/up"), ==, 0);
    g_assert_cmpuint(json_count(one, "summary.files.ok"), ==, 2);
    g_assert_cmpstr(json_text(json_first(one, "files"), "path"), ==, "src/a/z.c");
    g_assert_true(cJSON_Compare(one, many, true));
}

static void test_text_stays_text(void)
{
    write_text("odd \033[2J\xff.c", shift);
    g_auto(Outcome) outcome = run_loopjury("scan .");
    assert_contains(outcome.out, "odd <U+001B>[2J");
    assert_lacks(outcome.out, "\033");
    g_autoptr(cJSON) report = scan_json(".", 0);
    assert_contains(json_text(json_first(report, "files"), "path"), "odd \033[2J");
}

static bool has_colour_on_terminal(const char *no_color)
{
    int master = -1, terminal = -1;
    g_assert_cmpint(openpty(&master, &terminal, NULL, NULL, NULL), ==, 0);
    g_auto(GStrv) environment = g_environ_setenv(g_environ_setenv(g_get_environ(), "TERM", "xterm", TRUE),
                                                 "NO_COLOR", no_color, TRUE);
    g_assert_true(g_spawn_async_with_fds(NULL, (char *[]){LOOPJURY, "scan", "shift.c", NULL}, environment,
                                         G_SPAWN_DEFAULT, NULL, NULL, NULL, -1, terminal, -1, NULL));
    close(terminal);
    g_autoptr(GString) text = g_string_new(NULL);
    for (char byte = 0; read(master, &byte, 1) == 1;)
        g_string_append_c(text, byte);
    close(master);
    assert_contains(text->str, "sequential");
    return strchr(text->str, '\033') != NULL;
}

static void test_colour(void)
{
    write_text("shift.c", shift);
    g_assert_true(has_colour_on_terminal(""));
    g_assert_false(has_colour_on_terminal("1"));
}

static void test_help_and_version(void)
{
    static const char *const commands[] = {"", "scan", "tokens", "corpus", "train"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *ask_help = g_strconcat(commands[i], " --help", NULL),
                        *ask_version = g_strconcat(commands[i], " --version", NULL);
        g_autofree char *usage = g_strconcat("loopjury ", commands[i], NULL);
        g_auto(Outcome) help = run_loopjury(ask_help), version = run_loopjury(ask_version);
        g_assert_cmpint(help.status + version.status, ==, 0);
        assert_contains(help.out, usage);
        g_assert_cmpstr(version.out, ==, "loopjury " LOOPJURY_VERSION "\n");
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/scan/json", test_json);
    tests_add("/scan/loops-from-macros", test_loops_from_macros);
    tests_add("/scan/error-proves-nothing", test_error_proves_nothing);
    tests_add("/scan/bad-input", test_bad_input);
    tests_add("/scan/bad-usage", test_bad_usage);
    tests_add("/scan/crash-costs-one-file", test_crash_costs_one_file);
    tests_add("/scan/budget", test_budget);
    tests_add("/scan/folders", test_folders);
    tests_add("/scan/text-stays-text", test_text_stays_text);
    tests_add("/scan/colour", test_colour);
    tests_add("/scan/help-and-version", test_help_and_version);
    return g_test_run();
}
