/* Hostile files, other encodings, and runs that are cut short. */
#include "tests/support.h"

static const char good[] = "void f(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; }\n";

/* The part may use its number, and the next. */
static void write_repeated(const char *path, const char *head, const char *part, unsigned count,
                           const char *tail)
{
    g_autoptr(GString) text = g_string_new(head);
    for (unsigned i = 0; i < count; i++) {
        g_autoptr(GString) one = g_string_new(part);
        g_autofree char *own = g_strdup_printf("%u", i), *next = g_strdup_printf("%u", i + 1);
        g_string_replace(one, "@", own, 0);
        g_string_replace(one, "$", next, 0);
        g_string_append(text, one->str);
    }
    write_text(path, g_string_append(text, tail)->str);
}

static void test_refusals(void)
{
    write_text("good.c", good);
    write_repeated("sum.c", "int f(int x) {\nreturn x", " + x", 100000, "; }");
    write_repeated("deep.c", "int f(int x) { return x", "\n+ x", 3000, "; }");
    write_repeated("chain.c", "int f(int x) {", "if (x == @) { return 1; } else ", 10000, "return 0; }");
    write_repeated("bomb.c", "#define A0 x++;\n", "#define A$ A@ A@\n", 40, "void f(int x) { A40 }");
    run_shell("cp /bin/sh binary.c; : >empty.c; mkfifo fifo.c; ln -s cycle.c cycle.c; ln -s . self; truncate "
              "-s 33M huge.c;"
              "iconv -t UTF-16 good.c >marked.c; iconv -t UTF-16BE good.c >unmarked.c; iconv -t UTF-32 "
              "good.c >wide.c");
    g_auto(Outcome) outcome = run_loopjury("scan --no-mlm --max-memory 1000 .");
    const char *const messages[] = {"/sum.c: error: line 2: an expression has more than the limit of 10,000",
                                    "/deep.c: error: code is nested more than 2000",
                                    "/chain.c: error: line 1: code is nested more than the limit",
                                    "/bomb.c: error: line 42: a macro expands to more",
                                    "/binary.c: error: not a text file",
                                    "/fifo.c: error: not a regular file",
                                    "/cycle.c: error: Too many levels",
                                    "/huge.c: error: the file is larger",
                                    "/marked.c: error: the file is in UTF-16",
                                    "/unmarked.c: error: the file is in UTF-16",
                                    "/wide.c: error: the file is in UTF-32"};
    for (size_t i = 0; i < G_N_ELEMENTS(messages); i++)
        assert_contains(outcome.err, messages[i]);
    assert_lacks(outcome.err, "empty.c");
    assert_contains(outcome.out, "1 loop in 3 files; 11 inputs could not be analysed");
    g_assert_cmpint(outcome.status, ==, 2);
}

static void test_work_limit(void)
{
    write_repeated("nest.c", "void f(int *a, int n) {", "for (int i@ = 0; i@ < n; i@++)\n", 50,
                   "a[i0] = a[i49]; }");
    write_repeated("wide.c", "void f(int *a, int n) { for (int i = 0; i < n; i++) {",
                   "a[9999 * i + @] = i;\n", 10000, "} }");
    g_autoptr(cJSON) report = run_for_json("scan --no-mlm --format json nest.c wide.c", 0);
    for (const cJSON *file = json_first(report, "files"); file; file = file->next)
        g_assert_cmpstr(json_text(json_first(json_first(file, "loops"), "static.reasons"), "code"), ==,
                        "budget");
}

/* Its macro doubles its argument, which only expanding it shows. */
static void write_endless(void)
{
    write_repeated("endless.c", "#define D(x) x x\nvoid f(int x) {", "D(", 40,
                   "x++;))))))))))))))))))))))))))))))))))))))))}");
    write_text("a.c", good);
    write_text("z.c", good);
}

static void test_limits_cost_one_file(void)
{
    write_endless();
    g_autoptr(cJSON) report = run_for_json("scan -j1 --no-mlm --max-memory 150 --format json .", 2);
    g_assert_cmpuint(json_count(report, "summary.files.ok"), ==, 2);
    assert_contains(json_text(json_first(json_first(report, "files")->next, "errors"), "message"),
                    "more than 150 MB");
    assert_run("scan --no-mlm --timeout 0.1 endless.c", 2,
               "endless.c: error: its analysis took more than 0.1 seconds");
    assert_run("scan --timeout -1 a.c", 2, "cannot be negative");
}

#define FIND_WORKER "until worker=$(pgrep -P $!); do sleep 0.01; done;"

static void test_signals(void)
{
    write_endless();
    run_shell("loopjury scan -j1 --no-mlm endless.c z.c >out 2>err &" FIND_WORKER
              "kill -KILL $worker; status=0; wait $! || status=$?; test $status = 2;"
              "grep -q 'endless.c: error: the analysis of this file crashed (Killed)' err; grep -q '1 loop "
              "in 1 file' out");
    run_shell("mkdir kept; echo old >kept/out; loopjury scan --no-mlm --max-memory 0 -o kept/out endless.c "
              "&" FIND_WORKER "kill -TERM $!; wait $! || true;"
              "while ps -o state= -p $worker | grep -qv Z; do sleep 0.01; done; test \"$(ls -A kept) $(cat "
              "kept/out)\" = 'out old'");
}

static void test_full_disk(void)
{
    write_text("a.c", good);
    run_shell("mkdir kept; echo old >kept/out; status=0; (ulimit -f 2; loopjury scan --format html -o "
              "kept/out a.c 2>err) || status=$?;"
              "test $status = 2; grep -q 'kept/out: .*File too large' err; test \"$(ls -A kept) $(cat "
              "kept/out)\" = 'out old'");
    assert_run("scan --no-mlm -o /dev/full a.c", 2, "No space left");
}

static char *verdicts_of(const char *path, const char *text)
{
    write_text(path, text);
    g_autofree char *quoted = g_shell_quote(path),
                    *command = g_strconcat("scan --format json ", quoted, NULL);
    g_autoptr(cJSON) report = run_for_json(command, 0);
    GString *all = g_string_new(NULL);
    for (const cJSON *loop = json_first(json_first(report, "files"), "loops"); loop; loop = loop->next)
        g_string_append_printf(all, "%u %s %s %g; ", json_count(loop, "line"),
                               json_text(loop, "static.verdict"), json_text(loop, "directive.status"),
                               json_number(loop, "mlm.probability"));
    return g_string_free(all, FALSE);
}

static void test_encodings(void)
{
    static const char plain[] =
        "void f(int *a) { // note\n#pragma omp parallel for \\\n  schedule(static)\n"
        "for (int i = 1; i < 9; i++) { // note\n  a[i] = /* note */ a[i - 1];\n}\n}\n";
    static const char *const changes[][3] = {{"crlf.c", "\n", "\r\n"},
                                             {"bom.c", "void", "\xef\xbb\xbfvoid"},
                                             {"tabs.c", " ", "\t"},
                                             {"latin.c", "note", "caf\xe9"},
                                             {"shift-jis.c", "note", "\x83\x5c\x95\x5c"},
                                             {"open.c", "}\n}\n", "}\n}"},
                                             {"my files/\xe5\x9b\x9e \xd8\xb9.c", "note", "\xe5\x9b\x9e"},
                                             {"caf\xe9.c", "note", "x"}};
    g_autofree char *expected = verdicts_of("plain.c", plain);
    assert_contains(expected, "4 sequential race ");
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(GString) text = g_string_new(plain);
        g_string_replace(text, changes[i][1], changes[i][2], 0);
        g_autofree char *found = verdicts_of(changes[i][0], text->str);
        g_assert_cmpstr(found, ==, expected);
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/faults/refusals", test_refusals);
    tests_add("/faults/work-limit", test_work_limit);
    tests_add("/faults/limits-cost-one-file", test_limits_cost_one_file);
    tests_add("/faults/signals", test_signals);
    tests_add("/faults/full-disk", test_full_disk);
    tests_add("/faults/encodings", test_encodings);
    return g_test_run();
}
