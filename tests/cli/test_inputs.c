/* No output replaces an input, and a source is edited whatever its name and its line ends. */
#include "tests/support.h"

#define SUM                                                                                                  \
    "int f(int *a)\n{\n    int s = 0;\n#pragma omp parallel for\n    for (int i = 0; i < 99; i++)\n"         \
    "        s += a[i];\n    return s;\n}\n"
#define FILL "void g(int *a)\n{\n    // all\n    for (int i = 0; i < 99999; i++)\n        a[i] = i;\n}\n"

static void test_inputs_are_spared(void)
{
    static const char *const commands[] = {
        "check -p . -o compile_commands.json",
        "check -p . -o ./src/../flags",
        "check -p . -o inc/a.h",
        "check -p . -o soft", /* from the cache */
        "check -p . --fix -o hard",
        "check -p . --write-baseline inc/a.h",
        "check -p . --write-baseline .loopjury",
        "check -p . --baseline known -o known",
        "check -p . --shard 1/1 -o inc/a.h",
        "check -p . src -o src/k.cpp",
        "check src -o inc/a.h -- -Iinc -mnever-heard-of",
        "scan -p . -o more-flags",
        "scan -p . --model model -o model",
        "scan -p . -o forced.h",
        "annotate -p . -o inc/a.h",
        "audit src -o inc/a.h -- -Iinc",
        "eval src -o inc/a.h -- -Iinc",
        "eval src --plots plots -- -Iinc",
        "eval --labels labels.tsv -o labels.tsv . -- -Iinc",
        "tokens src -o flags -- @flags",
        "tokens src -o inc/a.h -- -Iinc",
        "corpus src -o inc/a.h -- -Iinc",
        "corpus src --exclude other -o other/b.c -- -Iinc",
        "merge part -o inc/a.h",
        "merge part -o compile_commands.json",
        "merge part --baseline known -o known",
        "export model -o ./model",
        "train -o labels.tsv labels.tsv",
        "train --from model -o model labels.tsv",
    };
    write_text("src/a.c", "#include <a.h>\n" SUM FILL);
    write_text("src/k.cpp", "\n");
    write_text("other/b.c", "int b;\n");
    write_text("inc/a.h", "int a;\n");
    write_text("forced.h", "int forced;\n");
    write_text("flags", "-Iinc -imacros forced.h\n");
    write_text("more-flags", "-DX\n");
    write_text("labels.tsv", "file\tline\tlabel\nsrc/a.c\t6\tparallel\n");
    write_text(".loopjury", "flags = @more-flags\n");
    write_text("compile_commands.json",
               "[{\"directory\": \".\", \"file\": \"src/a.c\", \"command\": \"cc @flags\"}]");
    run_shell("ln -s inc/a.h soft; ln inc/a.h hard; mkdir plots; ln -s ../inc/a.h plots/calibration.svg;"
              "loopjury export tiny -o model; loopjury check -p . --write-baseline known;"
              "loopjury check -p . --shard 1/1 -o part; find . -name .cache -prune -o -type f ! -name sums "
              "-print | "
              "xargs md5sum >sums");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        assert_run(commands[i], 2, "would overwrite this input");
    run_shell("md5sum -c sums; touch unused.h; loopjury scan -p . -o unused.h; test -s unused.h");
}

/* As UTF-8, both names would show alike. */
static void test_latin_1_names(void)
{
    write_text("src/\xe4.c", SUM FILL);
    write_text("src/\xf6.c", SUM FILL);
    g_autoptr(cJSON) report = run_for_json("check --format json src", 1);
    g_assert_cmpuint(json_count(report, "summary.findings.error"), ==, 2);
    assert_run("check --format sarif src", 1, "src/%E4.c");
    run_shell("cp -r src old; loopjury check --fix src; loopjury annotate -i src;"
              "test $(cat src/* | grep -c 'reduction\\|parallel for$') = 4; test $(ls src | wc -l) = 2;"
              "mv src new; mv old src; loopjury check --diff src | patch -p1; loopjury annotate src | patch "
              "-p1; diff -r src new");
}

static void test_lone_carriage_returns(void)
{
    write_text("unix.c", SUM FILL);
    run_shell("tr '\\n' '\\r' <unix.c >mac.c; cp mac.c patched.c; loopjury check --fix unix.c mac.c;"
              "loopjury annotate -i unix.c mac.c; tr '\\n' '\\r' <unix.c | cmp - mac.c;"
              "loopjury check --diff patched.c | git apply; loopjury annotate patched.c | git apply; cmp "
              "mac.c patched.c");
    run_shell("git init -q; git add mac.c; git -c user.name=test -c user.email=test@example.invalid "
              "-c commit.gpgsign=false commit -qm one; sed -i 's/ reduction([^)]*)//' mac.c");
    assert_run("check --changed-since HEAD mac.c", 1, "mac.c:6:9: error");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/inputs/are-spared", test_inputs_are_spared);
    tests_add("/inputs/latin-1-names", test_latin_1_names);
    tests_add("/inputs/lone-carriage-returns", test_lone_carriage_returns);
    return g_test_run();
}
