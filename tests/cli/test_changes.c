/* A change to what a directive calls or names reaches the gate, and any other leaves it alone. */
#include "tests/support.h"

#define GIT "git -c user.name=t -c user.email=t@example.org "

/* Its one directive has had its race all along, so only a change that bears on it brings that up. */
static void write_project(void)
{
    write_text("inc/config.h", "#define WIDE 1\n#define GONE 1\n\n#define UNUSED 1\n");
    write_text("inc/a.h", "#include \"config.h\"\n"
                          "#define INNER 1\n"
                          "#define SHIFT(i) ((i) + INNER)\n"
                          "#define THREADS 4\n"
                          "#if WIDE\n"
                          "typedef long Index;\n"
                          "#else\n"
                          "typedef int Index;\n"
                          "#endif\n"
                          "#ifdef GONE\n"
                          "#define SCALE 2\n"
                          "#else\n"
                          "#define SCALE 3\n"
                          "#endif\n"
                          "enum { FIRST = 0,\n"
                          "       SECOND };\n"
                          "struct unused { int member; };\n"
                          "static inline int near(int i) { return i * SCALE; }\n"
                          "int far(int i);\n"
                          "int other(int i);\n");
    write_text("far.h", "#define FAR_STEP 5\n#define FAR_UNUSED 6\n");
    write_text("far.c", "#include \"far.h\"\n"
                        "static const int table[] = {11, 12};\n"
                        "static int deep(int i) { return table[i & 1] + FAR_STEP; }\n"
                        "int far(int i) { return deep(i); }\n"
                        "int other(int i) { return i + 20; }\n"
                        "int target(int i) { return i + 30; }\n");
    write_text("a.c", "#include \"a.h\"\n"
                      "int target(int);\n"
                      "static int (*const pointer)(int) = target;\n"
                      "void f(int *a) {\n"
                      "    int bias = 40;\n"
                      "    int unrelated = other(50);\n"
                      "\n"
                      "#pragma omp parallel for num_threads(THREADS)\n"
                      "    for (Index i = 0; i < 99; i++)\n"
                      "        a[SHIFT(i)] = a[i] + near(1) + far(2) + pointer(3) + SECOND + bias;\n"
                      "}\n");
    write_text(".loopjury", "flags = -Iinc\n");
    run_shell("git init -q; git add .; " GIT "commit -qm one");
}

static void check_edits(const char *const *edits, int status, const char *text)
{
    for (; *edits; edits++) {
        g_test_message("%s", *edits);
        run_shell(*edits);
        assert_run("check --no-mlm --changed-since HEAD .", status, text);
        run_shell("git checkout -q .");
    }
}

static void test_reached(void)
{
    write_project();
    assert_run("check --no-mlm --changed-since HEAD .", 0, "1 in unchanged code");
    check_edits(
        (const char *[]){
            "sed -i 's/INNER 1/INNER 2/' inc/a.h", "sed -i 's/THREADS 4/THREADS 8/' inc/a.h",
            "sed -i 's/long Index/short Index/' inc/a.h", "sed -i 's/FIRST = 0/FIRST = 1/' inc/a.h",
            "sed -i 's/i \\* SCALE/i + SCALE/' inc/a.h", "sed -i 's/WIDE 1/WIDE 0/' inc/config.h",
            "sed -i 's/define GONE 1/define NEW 1/' inc/config.h", "sed -i 's/STEP 5/STEP 7/' far.h",
            "sed -i 's/11/13/' far.c", "sed -i 's/i & 1/i \\& 0/' far.c", "sed -i 's/30/31/' far.c",
            "sed -i 's/40/41/' a.c", NULL},
        1, "a.c:10:23: error");
}

static void test_not_reached(void)
{
    write_project();
    check_edits((const char *[]){"sed -i 's/UNUSED 1/UNUSED 2/' inc/config.h",
                                 "sed -i 's/int member/long member/' inc/a.h",
                                 "sed -i 's/UNUSED 6/UNUSED 7/' far.h", "sed -i 's/20/21/' far.c",
                                 "sed -i 's/50/51/' a.c", "sed -i '1i /* moved */' far.c far.h inc/a.h a.c",
                                 NULL},
                0, "1 in unchanged code");
}

/* A cached report must not keep the lines that a callee had. */
static void test_moved_callee(void)
{
    write_project();
    assert_run("check --no-mlm --changed-since HEAD .", 0, "1 in unchanged code");
    run_shell("sed -i '1i \\\\n\\n\\n\\n\\n\\n\\n' far.h; " GIT "commit -qam two");
    assert_run("check --no-mlm --changed-since HEAD .", 0, "1 in unchanged code");
    run_shell("sed -i 's/FAR_STEP 5/FAR_STEP 5 /' far.h");
    assert_run("check --no-mlm --changed-since HEAD .", 1, "1 error");
}

static void test_ignored_header(void)
{
    write_project();
    run_shell("git rm -q --cached inc/config.h; echo config.h >.gitignore; git add .; " GIT "commit -qm two");
    assert_run("check --no-mlm --changed-since HEAD .", 0, "1 in unchanged code");
}

static void test_shards(void)
{
    write_project();
    run_shell(
        "sed -i 's/STEP 5/STEP 7/' far.h; for k in 1 2; do loopjury check --shard $k/2 -o $k.part .; done");
    assert_run("merge --changed-since HEAD 1.part 2.part", 1, "a.c:10:23: error");
    g_auto(Outcome) merged = run_loopjury("merge --format json 1.part 2.part");
    assert_lacks(merged.out, "\"reach\"");
}

static void test_changed_files(void)
{
    write_project();
    write_text("broken.c", "#include \"absent.h\"\n");
    write_text("alone.h", "missing_type x;\n");
    assert_run("check --changed-files far.h", 1, "a.c:10:23: error");
    assert_run("check --changed-files far.c", 1, "1 error, 0 warnings, 0 notes in 2 files");
    assert_run("check --changed-files a.c", 1, "1 error, 0 warnings, 0 notes in 1 file");
    assert_run("check --changed-files --allow-empty alone.h", 0, "0 errors");
    assert_run("check --changed-files broken.c", 2, "absent.h");
    assert_run("check --changed-files --changed-since HEAD a.c", 2, "goes with none of");
}

static void test_hook(void)
{
    write_text("project/a.h", "#define SHIFT 0\n");
    write_text("project/a.c", "#include \"a.h\"\nvoid f(int *a) {\n#pragma omp parallel for\n"
                              "    for (int i = 0; i < 99; i++) a[i + SHIFT] = a[i];\n}\n");
    run_shell(
        "mkdir hooks; cp '" SOURCE_ROOT "/.pre-commit-hooks.yaml' hooks; export PRE_COMMIT_HOME=$PWD/cache;"
        "(cd hooks; git init -q; git add .; " GIT "commit -qm hooks; git tag v1); cd project; git init -q;"
        "printf 'repos:\\n- repo: ../hooks\\n  rev: v1\\n  hooks:\\n  - id: loopjury\\n' "
        ">.pre-commit-config.yaml;"
        "pre-commit install; git add .; " GIT "commit -m fine; sed -i 's/0/1/' a.h;"
        "if " GIT "commit -am racy >../log 2>&1; then exit 1; fi; grep 'a.c:4:.*error' ../log");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    tests_add("/changes/reached", test_reached);
    tests_add("/changes/not-reached", test_not_reached);
    tests_add("/changes/moved-callee", test_moved_callee);
    tests_add("/changes/ignored-header", test_ignored_header);
    tests_add("/changes/shards", test_shards);
    tests_add("/changes/changed-files", test_changed_files);
    tests_add("/changes/hook", test_hook);
    return g_test_run();
}
