/* `loopjury check` in a project: builds, headers, configuration, baselines, git and pre-commit. */
#include "tests/support.h"

#include <glib/gstdio.h>

#define SHIFT(name)                                                                                          \
    "void " name                                                                                             \
    "(int *a)\n{\n#pragma omp parallel for\n    for (int i = 0; i < 99; i++)\n        a[i + 1] = a[i];\n}\n"
#define GIT "git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false "

static void write_project(void)
{
    write_text("include/shift.h", "static inline " SHIFT("shift"));
    write_text("src/a.c", "#include \"shift.h\"\n#if STEP == 2\n" SHIFT("a") "#endif\n");
    write_text("src/b.c", "#include <shift.h>\nvoid b(int *a) { shift(a); }\n");
    write_text("src/windows.c", "#include <windows.h>\n");
    write_text("src/c.cu", "int c() { return 0; }\n");
    write_text("src/d.f90", "end\n");
}

static void test_cmake(void)
{
    write_project();
    write_text("CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.20)\nproject(p C)\ninclude_directories(include)\n"
               "add_compile_options(-fopenmp -fno-tree-pre -mavx256-split-unaligned-load -MD)\n"
               "add_library(one src/a.c src/b.c)\nadd_library(two src/a.c)\n"
               "target_compile_definitions(two PRIVATE STEP=2)\n");
    run_shell("cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
    g_autoptr(cJSON) report = run_for_json("check -p build --format json", 1);
    g_assert_cmpuint(json_count(report, "summary.findings.error"), ==, 2);
    g_assert_cmpuint(json_count(report, "summary.files.ok"), ==, 3);
    g_assert_cmpuint(json_count(report, "summary.skipped.directives"), ==, 0);
    assert_run("check -p build", 1, "include/shift.h:5:20: error");
    assert_run("check -p build src", 1, "2 files in other languages, 1 file with no compile command");
    assert_run("check -p build src/windows.c", 2, "'windows.h' file not found");
    assert_run("scan -p build src/b.c", 0, "include/shift.h\n");
    assert_run("check src/c.cu", 2, "1 file in other languages");
}

static void test_bear(void)
{
    write_project();
    write_text("src/flags", "-DSTEP=2");
    write_text("compile_commands.json",
               "[{\"directory\": \"src\", \"file\": \"a.c\", \"arguments\": [\"gcc\", \"-c\", \"-I\", "
               "\"../include\", \"@flags\", \"-MF\", \"a.d\", \"a.c\"]},\n"
               " {\"directory\": \"src\", \"file\": \"c.cu\", \"command\": \"nvcc -c c.cu\"}]");
    assert_run("check -p .", 1, "src/a.c:7:20: error");
    assert_run("check -p compile_commands.json", 1, "1 file in other languages");
    g_assert_false(g_file_test("src/a.d", G_FILE_TEST_EXISTS));
}

static void test_bad_database(void)
{
    static const char *const cases[][2] = {
        {"[\n{\"file\": }]", "compile_commands.json:2: this is not valid JSON"},
        {"{}", "expected a list"},
        {"[]", "expected a list"},
        {"[{\"file\": \"a.c\"}]", "entry 1 lacks `file` or `directory`"},
        {"[{\"file\": \"a.c\", \"directory\": \".\", \"command\": \"cc 'a.c\"}]", "entry 1, for a.c, has no"},
        {"[{\"file\": \"a.c\", \"directory\": \".\", \"command\": \"cc a.c\"}]", "a.c: error: No such file"},
    };
    assert_run("check -p .", 2, "CMAKE_EXPORT_COMPILE_COMMANDS");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_text("compile_commands.json", cases[i][0]);
        assert_run("check -p .", 2, cases[i][1]);
    }
}

static void test_configuration(void)
{
    write_text("include/g.h", "int g(int);\n");
    write_text("src/a.c", "#include <g.h>\nvoid f(int *a, int *b)\n{\n#pragma omp parallel for\n"
                          "for (int i = 0; i < 9; i++) a[i] = g(b[i]);\n}\n");
    write_text("src/old/b.c", SHIFT("b"));
    write_text("src/x_gen.c", SHIFT("x"));
    write_text(".loopjury",
               "\xef\xbb\xbf# ours\r\n[loopjury]\r\nversion = 1\r\nfail-on = note\r\nflags = -Iinclude\r\n"
               "exclude = src/old/; *_gen.c\r\n");
    assert_run("check src", 1, "2 files by `exclude`");
    assert_run("check --fail-on error src", 0, "0 errors");
    run_shell("echo 'pure = h, g' >> .loopjury");
    assert_run("check src", 1, "safe if a does not overlap b");
    run_shell("echo 'assume-no-alias = true' >> .loopjury; cd src; loopjury check . | grep '1 safe'");
    write_text("other", "disable = loop-carried-dependence\n");
    assert_run("check --config other src/old", 0, "1 by the configuration");
}

static void test_typed_configuration(void)
{
    static const char *const spellings[] = {
        "exclude = old/ # vendored, src",
        "exclude = \"old/\"",
        "exclude = 'old/' , \"a #;b\" # isn't ours",
        "exclude = it's ; old",
        "exclude = \"it's; old\"",
        ("; ours\n[loopjury] # main\nversion = 1 # format\nversion = \"1\" ; format\nexclude = old;\n"
         "fail-on = 'error' ; for now\nflags = -DA='x # y' ; no more\ndisable = \"data-race\" # noisy"),
    };
    write_text("old/a.c", SHIFT("a"));
    write_text("src/b.c", SHIFT("b"));
    write_text("a #;b", "");
    write_text("it's", "");
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        write_text(".loopjury", spellings[i]);
        g_auto(Outcome) outcome = run_loopjury("check .");
        assert_contains(outcome.out, "src/b.c:5");
        assert_contains(outcome.out, "1 file by `exclude`");
        g_assert_cmpstr(outcome.err, ==, "");
    }
}

/* A pattern need not match within the files that one run names. */
static void test_idle_pattern(void)
{
    write_text("old/deep/a_gen.c", "int a;\n");
    write_text("b.c", "int b;\n");
    write_text(".loopjury", "exclude = old/deep; *_gen.c\nexclude = olde/; old\\deep\n");
    g_auto(Outcome) outcome = run_loopjury("check b.c");
    g_assert_cmpint(outcome.status, ==, 0);
    g_assert_cmpstr(
        outcome.err, ==,
        "loopjury: .loopjury:2: warning: the pattern `olde/` of `exclude` matches nothing in the project\n"
        "loopjury: .loopjury:2: warning: the pattern `old\\deep` of `exclude` matches nothing in the "
        "project; folders are separated by `/`\n");
}

static void test_bad_configuration(void)
{
    static const char *const cases[][2] = {
        {"[loopjury]\n\nfail_on = note", ".loopjury:3: `fail_on` is not a key"},
        {"fail-on = fatal", ".loopjury:1: `fail-on` must be"},
        {"version = 2", "needs a newer loopjury"},
        {"disable = races", "`races` is not a rule"},
        {"pure = f()", "`f()` is not the name of a function"},
        {"assume-no-alias = maybe", "must be true or false"},
        {"flags = -I'a", "is not closed"},
        {"#\n[check]", ".loopjury:2: expected"},
        {"exclude", ".loopjury:1: expected"},
        {"version = 1.0", "`version` must be the number 1"},
        {"exclude = \"old/", "`exclude` has a quotation mark that is not closed"},
        {"exclude = old/ ; vendored, src", ".loopjury:1: `exclude` has a ` ;` that may begin a comment"},
        {"pure = f ; only reads", "`pure` has a ` ;` that may begin a comment"},
    };
    write_text("a.c", "int a;\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_text(".loopjury", cases[i][0]);
        assert_run("check a.c", 2, cases[i][1]);
    }
    assert_run("check --config absent a.c", 2, "absent: No such file");
}

static void test_baseline(void)
{
    write_text("src/a.c", SHIFT("a"));
    assert_run("check --write-baseline known.json src", 0, "known.json now holds 1 finding");
    run_shell("sed -i '1i /* moved */\\n\\n' src/a.c; sed -i 's/a\\[i + 1\\]/  a[i+1]/' src/a.c;"
              "cd src; loopjury check --baseline ../known.json a.c | grep '1 by the baseline'");
    write_text("src/a.c", SHIFT("fresh") SHIFT("a"));
    assert_run("check --baseline known.json src", 1, "src/a.c:5:20");
    assert_run("check --baseline known.json src", 1, "1 error,");
    write_text("src/broken.c", "int");
    run_shell("cp known.json before");
    assert_run("check --write-baseline known.json src", 2, "is not written");
    run_shell("cmp known.json before");
    assert_run("check --write-baseline src/a.c src", 2, "would overwrite");
}

/* The first version of the format, as it was written. */
static void test_stored_baseline(void)
{
    write_text("a.c", SHIFT("a"));
    write_text("known.json",
               "{\"format\": \"loopjury-baseline\", \"version\": 1, \"findings\": [{\"path\": \"a.c\","
               "\"fingerprint\": \"2d18a7f447bf0ee2:1\"}]}");
    assert_run("check --baseline known.json a.c", 0, "1 by the baseline");
    static const char *const cases[][2] = {
        {"{\n\n", "known.json:3: this is not valid JSON"},
        {"{\"schema\": 1}", "known.json: not a baseline"},
        {"{\"format\": \"loopjury-baseline\", \"version\": 3}", "needs a newer loopjury"},
        {"{\"format\": \"loopjury-baseline\", \"version\": 1, \"findings\": [{}]}", "finding 1 lacks"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_text("known.json", cases[i][0]);
        assert_run("check --baseline known.json a.c", 2, cases[i][1]);
    }
}

static void test_changed_since(void)
{
    write_text("src/a.c",
               SHIFT("a") "\n\n" SHIFT(
                   "b") "static int s;\nstatic void add(int x)\n{\n#pragma omp atomic\n    s += x;\n}\n"
                        "void c(void)\n{\n#pragma omp parallel for\n    for (int i = 0; i < 9; i++)\n        "
                        "add(i);\n}\n");
    assert_run("check --changed-since HEAD src", 2, "git says");
    run_shell("git init -q; git add .; " GIT "commit -qm one; git tag start");
    assert_run("check --changed-since start src", 0, "2 in unchanged code");
    assert_run("check --changed-since nowhere src", 2, "`nowhere` is no commit");
    run_shell("sed -i '12s/99/98/' src/a.c; " GIT "commit -qam two");
    assert_run("check --changed-since start src", 1, "src/a.c:13:20");
    assert_run("check --changed-since start src", 1, "1 in unchanged code");
    run_shell("sed -i '/omp atomic/d' src/a.c");
    assert_run("check --changed-since HEAD src", 1, "src/a.c:18:5");
    write_text("src/new.c", SHIFT("n"));
    run_shell("cd src; loopjury check --changed-since HEAD . | grep '^2 errors'");
}

static void test_pre_commit(void)
{
    write_text("project/a.c", SHIFT("a"));
    write_text("project/alone.h", "missing_type x;\n");
    run_shell("mkdir hooks; cp '" SOURCE_ROOT
              "/.pre-commit-hooks.yaml' hooks; export PRE_COMMIT_HOME=$PWD/cache;"
              "(cd hooks; git init -q; git add .; " GIT "commit -qm hooks; git tag v1);"
              "cd project; git init -q;"
              "printf 'repos:\\n- repo: ../hooks\\n  rev: v1\\n  hooks:\\n  - id: loopjury\\n' > "
              ".pre-commit-config.yaml;"
              "pre-commit install; git add .;"
              "if " GIT "commit -m racy > ../log 2>&1; then exit 1; fi; grep 'a.c:5:20: error' ../log;"
              "sed -i 's/a\\[i + 1\\]/a[i]/' a.c; " GIT "commit -am fine;"
              "echo 'exclude = old.c' > .loopjury; sed 's/a\\[i\\] =/a[0] =/' a.c > old.c; git add .; " GIT
              "commit -m excluded");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/project/cmake", test_cmake);
    tests_add("/project/bear", test_bear);
    tests_add("/project/bad-database", test_bad_database);
    tests_add("/project/configuration", test_configuration);
    tests_add("/project/bad-configuration", test_bad_configuration);
    tests_add("/project/typed-configuration", test_typed_configuration);
    tests_add("/project/idle-pattern", test_idle_pattern);
    tests_add("/project/baseline", test_baseline);
    tests_add("/project/stored-baseline", test_stored_baseline);
    tests_add("/project/changed-since", test_changed_since);
    tests_add("/project/pre-commit", test_pre_commit);
    return g_test_run();
}
