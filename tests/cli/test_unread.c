/* What a run does not read shows in every format, and can fail it. */
#include "tests/support.h"

#define SHIFT                                                                                                \
    "void f(int *a)\n{\n#pragma omp parallel for\n    for (int i = 0; i < 99; i++)\n        a[i + 1] = "     \
    "a[i];\n}\n"

static void write_project(void)
{
    write_text("src/a.c", "#include \"../vendor/v.h\"\n#ifdef FAST\n" SHIFT "#endif\n");
    write_text("src/k.cu", SHIFT);
    write_text("src/old.c", SHIFT);
    write_text("src/idle.c", SHIFT);
    write_text("vendor/v.h", "#define f g\nstatic " SHIFT "#undef f\n");
    write_text("fine/b.c", "int b;\n");
    write_text(".loopjury", "exclude = old.c; vendor\n");
    write_text("compile_commands.json",
               "[{\"directory\": \".\", \"file\": \"src/a.c\", \"command\": \"cc src/a.c\"}]");
}

static void test_nothing_read(void)
{
    write_project();
    run_shell("mkdir empty");
    assert_run("check src/k.cu", 2, "no source file was read");
    assert_run("scan src/old.c", 2, "no source file was read");
    assert_run("check empty", 2, "there is no C or C++ file");
    assert_run("annotate src/old.c", 2, "no source file was read");
    assert_run("audit --original fine src/k.cu", 2, "no source file was read");
    assert_run("check --write-baseline known src/old.c", 2, "known is not written");
    assert_run("check --format sarif src/old.c", 2, "\"executionSuccessful\":\tfalse");
    assert_run("check --allow-empty src/old.c", 0, "1 file by `exclude`");
    assert_run("check --shard 1/1 -o part src/old.c", 2, "no source file was read");
    assert_run("merge part", 2, "no source file was read");
    run_shell("for k in 1 2; do loopjury check --shard $k/2 -o $k fine; done; loopjury merge 1 2");
}

static void test_formats(void)
{
    static const char *const formats[] = {"json", "sarif", "github", "gitlab", "html"};
    write_project();
    assert_run(
        "check -p . src", 0,
        "1 directive that #if leaves out, 1 file in other languages, 2 files by `exclude`, 1 file with no");
    run_shell("for k in 1 2; do loopjury check -p . --shard $k/2 -o $k src; done");
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *check = g_strdup_printf("check -p . --format %s src", formats[i]),
                        *merge = g_strdup_printf("merge --format %s 1 2", formats[i]);
        g_auto(Outcome) whole = run_loopjury(check), merged = run_loopjury(merge);
        g_assert_cmpint(whole.status, ==, 0);
        g_assert_cmpstr(whole.out, ==, merged.out);
        for (const char *const *path =
                 (const char *[]){"src/k.cu", "src/old.c", "src/idle.c", "vendor/v.h", NULL};
             *path; path++)
            assert_contains(whole.out, *path);
        assert_contains(whole.out, i == 0 ? "\"skipped_directives\":\t[5]" : "#if leaves it out");
    }
}

static void test_failing(void)
{
    write_project();
    assert_run("check --fail-on-unread fine", 0, "in 1 file");
    assert_run("check --fail-on-unread fine src/k.cu", 2, "src/k.cu: this file is not read");
    assert_run("scan --fail-on-unread src/a.c", 2, "src/a.c:5: this directive is not read");
    run_shell("loopjury check --shard 1/1 -o lax fine src/old.c; loopjury merge lax;"
              "loopjury check --fail-on-unread --shard 1/1 -o strict fine src/old.c");
    assert_run("merge --fail-on-unread lax", 2, "`exclude` matches it");
    assert_run("merge strict", 2, "`exclude` matches it");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/unread/nothing-read", test_nothing_read);
    tests_add("/unread/formats", test_formats);
    tests_add("/unread/failing", test_failing);
    return g_test_run();
}
