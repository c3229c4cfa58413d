/* C++ through the commands: mixed projects, templates, and the directives that are written for it. */
#include "tests/support.h"

#define SHIFT "#pragma omp parallel for\nfor (int i = 0; i < 99; i++)\n"
#define COMPILERS "for cxx in g++ clang++-19; do $cxx -std=c++17 -fopenmp -w -fsyntax-only "

static void test_mixed_project(void)
{
    write_text("c.c", "void put_cxx(int *a, int i);\nvoid put(int *a, int i) { a[i / 2] = i; }\n"
                      "void f(int *a) {\n" SHIFT "put_cxx(a, i);\n}\n");
    write_text("one.cpp", "extern \"C\" void put(int *a, int i);\nnamespace n { void put(int *a, long i); "
                          "void put(int *a, int i); }\n"
                          "void g(int *a) {\n" SHIFT "put(a, i);\n" SHIFT "n::put(a, 1L * i);\n" SHIFT
                          "n::put(a, i);\n}\n");
    write_text(
        "two.cc",
        "extern \"C\" void put_cxx(int *a, int i) { a[i] = 0; }\n"
        "namespace n { void put(int *a, long i) { a[i] = 0; } void put(int *a, int i) { a[0] = i; } }\n");
    g_auto(Outcome) outcome = run_loopjury("check --no-mlm . -- -std=c11 -std=c++14");
    g_assert_cmpint(outcome.status, ==, 1);
    assert_contains(outcome.out, "2 safe, 2 with a race");
    assert_contains(outcome.out, "a[0] in n::put()");
}

static void test_language_of_command(void)
{
    write_text("a.c", "void f(int (&a)[100]) {\n" SHIFT "a[i] = a[i + 1];\n}\n");
    write_text("compile_commands.json", "[{\"directory\": \".\", \"file\": \"a.c\", \"command\": "
                                        "\"/usr/bin/c++ -fno-rtti -fno-exceptions -c a.c\"}]");
    assert_run("check --no-mlm -p .", 1, "1 with a race");
    assert_run("check --no-mlm a.c -- -x c++", 1, "1 with a race");
    assert_run("check --no-mlm a.c", 2, "a.c:1:");
}

static void test_templates(void)
{
    write_text("t.hpp", "template <int K> void shift(int *a) {\n" SHIFT "a[i] = a[i + K];\n}\n"
                        "template <class T> void idle(T *a) {\n" SHIFT "a[0] = i;\n}\n");
    write_text("a.cpp", "#include \"t.hpp\"\nvoid f(int *a) { shift<0>(a); shift<100>(a); }\n");
    write_text("b.cpp", "#include \"t.hpp\"\nvoid g(int *a) { shift<0>(a); shift<2>(a); }\n");
    assert_run("check --no-mlm a.cpp", 0, "directives   1 safe\n");
    assert_run("check --no-mlm a.cpp", 0, "1 directive that #if leaves out or no code instantiates");
    assert_run("check --no-mlm --fail-on-unread a.cpp", 2, "t.hpp:7: this directive is not read");
    assert_run("check --no-mlm .", 1, "(in `shift<2>`)");
    assert_run("check --no-mlm .", 1, "directives   1 with a race\n");
    assert_run("scan .", 0, "1 loop in");
}

static void test_errors_prove_nothing(void)
{
    write_text("a.cpp", "struct S { Missing m; };\nvoid f(int *a) {\n" SHIFT "a[i] = 0;\n}\n");
    g_auto(Outcome) outcome = run_loopjury("check --no-mlm a.cpp");
    g_assert_cmpint(outcome.status, ==, 2);
    assert_contains(outcome.err, "a.cpp:1:12: error: unknown type name 'Missing'");
    assert_lacks(outcome.out, " safe");
}

static void test_later_standard(void)
{
    write_text("a.cpp", "#include <span>\n#include <vector>\nvoid f(std::vector<int> &v) {\n"
                        "#pragma omp parallel for\nfor (auto it = v.begin(); it != v.end(); ++it) *it = 0;\n"
                        "std::span<int> all(v), rest = all.subspan(1);\n" SHIFT
                        "rest[i] = all[i + 1];\n" SHIFT "rest[i] = all[i];\n}\n");
    assert_run("check --no-mlm a.cpp -- -std=c++20", 1, "2 safe, 1 with a race");
    assert_run("check --no-mlm a.cpp -- -std=c++20", 1, "a.cpp:12:");
    write_text("a.cpp",
               "#include <span>\nvoid f(std::span<int> all) {\n" SHIFT "all.subspan<1>()[i] = all[i];\n}\n");
    assert_run("check --no-mlm a.cpp -- -std=c++20", 0, "`std::span::subspan` is not modelled");
}

static void test_contracts(void)
{
    write_text("a.cpp", "#include <vector>\nstruct M { std::vector<int> map; std::vector<double> x;\n"
                        "void f(const std::vector<int> &at) {\n" SHIFT "x[map[i]] += 1;\n" SHIFT
                        "x[at[i]] += 1;\n} };\n");
    assert_run("check --no-mlm a.cpp", 0, "`this->map = distinct`");
    assert_run("check --no-mlm a.cpp", 0, "`f:at = distinct`");
    write_text(".loopjury", "[index-arrays]\nM.map = distinct\nf:at = distinct\n");
    assert_run("check --no-mlm a.cpp", 0, "directives   2 safe\n");
}

/* Each error that has a repair is gone after it. */
static void test_repairs(void)
{
    run_shell("cp '" SOURCE_ROOT "'/tests/directives/cxx/references.cpp '" SOURCE_ROOT
              "'/tests/directives/cxx/lifetimes.cpp .");
    g_autoptr(cJSON) before = run_for_json("check --no-mlm --format json .", 1),
                     after = run_for_json("check --no-mlm --format json --fix .", 1);
    g_assert_cmpuint(json_count(before, "summary.repairs"), >, 4);
    g_assert_cmpuint(json_count(after, "summary.findings.error"), ==,
                     json_count(before, "summary.findings.error") - json_count(before, "summary.repairs"));
    run_shell(COMPILERS "*.cpp || exit; done");
}

static void test_annotate(void)
{
    write_text("a.cpp",
               "#include <cmath>\n#include <list>\n#include <vector>\nnamespace n { double total; }\n"
               "struct S { std::vector<double> a; void f(double &sum) {\n"
               "for (size_t i = 0; i < a.size(); i++) a[i] = std::exp(a[i]);\n"
               "for (auto &x : a) x = std::exp(x);\n"
               "for (auto it = a.begin(); it != a.end(); ++it) *it = std::exp(*it);\n"
               "for (int i = 0; i < 9999; i++) sum += std::exp(i);\n"
               "for (int i = 0; i < 9999; i++) n::total += std::exp(i);\n} };\n"
               "void g(std::list<double> &l) {\nfor (auto &x : l) x = std::exp(x);\n}\n"
               "constexpr int h() { int a[99] = {};\nfor (int i = 0; i < 99; i++) a[i] = i;\nreturn a[1]; }\n"
               "template <class T> void k(T *a) {\nfor (int i = 0; i < 9999; i++) a[i] = T();\n}\ntemplate "
               "void k(int *);\n");
    assert_run("annotate --conditional --min-work 0 -i a.cpp", 0, "4 directives");
    g_autofree char *text = read_text("a.cpp");
    assert_contains(text, "reduction(+:sum)");
    run_shell(COMPILERS "a.cpp || exit; done");
    assert_run("check --no-mlm a.cpp", 0, "4 safe");
}

static void test_other_commands(void)
{
    write_text("old/a.cpp", "void f(double (&a)[100]) {\nfor (int i = 0; i < 99; i++) a[i] = a[i + 1];\n}\n");
    write_text("new/a.cpp", "void f(double (&a)[100]) {\n" SHIFT "a[i] = a[i + 1];\n}\n");
    assert_run("audit --original old new", 1, "refuted");
    assert_run("tokens old", 0, "for");
    g_autoptr(cJSON) report = run_for_json("scan --format json old", 0);
    const cJSON *loop = json_first(json_first(report, "files"), "loops");
    g_assert_true(json_is(loop, "static.verdict", "sequential"));
    g_assert_true(json_is(loop, "mlm.vote", "sequential"));
    assert_run("cc g++ -c old/a.cpp", 0, "old/a.cpp is compiled without marks");
    g_assert_true(g_file_test("a.o", G_FILE_TEST_EXISTS));
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/cxx/mixed-project", test_mixed_project);
    tests_add("/cxx/language-of-command", test_language_of_command);
    tests_add("/cxx/templates", test_templates);
    tests_add("/cxx/errors", test_errors_prove_nothing);
    tests_add("/cxx/later-standard", test_later_standard);
    tests_add("/cxx/contracts", test_contracts);
    tests_add("/cxx/repairs", test_repairs);
    tests_add("/cxx/annotate", test_annotate);
    tests_add("/cxx/other-commands", test_other_commands);
    return g_test_run();
}
