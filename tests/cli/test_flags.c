/* Compiler flags, by each way that they come: after `--`, from the configuration, a database, and the C API.
 */
#include "include/loopjury.h"
#include "tests/support.h"

#include <unistd.h>

#define LOOP                                                                                                 \
    "void f(int *a)\n{\n#pragma omp parallel for\n    for (int i = 0; i < 99; i++)\n        a[i + SHIFT] = " \
    "a[i];\n}\n"
#define RACE "loop-carried-dependence"

static void write_files(void)
{
    write_text(
        "w.c",
        "#if __has_include(<on.h>)\n#include <on.h>\n#endif\n#ifndef SHIFT\n#define SHIFT 0\n#endif\n" LOOP);
    write_text("one.h", "#define SHIFT 1\n");
    write_text("one.h.pch", "CPCH, but stale");
    write_text("deep/include/on.h", "#define SHIFT 1\n");
    write_text("deep/outer", "-O2 @inner");
    write_text("inner", "\xef\xbb\xbf-DNOTE=#\r\n\"-DSHIFT=2 - 1\"\r\n");
    write_text("quoted", "'-DSHIFT=(2'\\ -\\ 1) ''");
    write_text("cycle", "@cycle @cycle");
}

static void write_database(const char *folder, const char *file, const char *command)
{
    g_autofree char *text = g_strdup_printf(
        "[{\"directory\": \"%s\", \"file\": \"%s\", \"command\": \"%s\"}]", folder, file, command);
    write_text("build/compile_commands.json", text);
}

static void check_through_api(const char *flags, const char *expected)
{
    g_auto(GStrv) words = g_strsplit(flags, " ", -1);
    g_autofree char *text = NULL;
    loopjury_scanner *scanner =
        loopjury_scanner_new(LOOPJURY_NO_MLM, NULL, (const char *const *)words, &text);
    loopjury_report *report = scanner ? loopjury_scan(scanner, (const char *[]){"w.c", NULL}) : NULL;
    text = report ? loopjury_report_json(report) : text;
    assert_contains(text, expected);
    loopjury_report_delete(report);
    loopjury_scanner_delete(scanner);
}

/* The configuration and the database are used from another folder than theirs. */
static void check_each_way(const char *flags, int status, const char *expected)
{
    g_autofree char *direct = g_strconcat("check --no-mlm w.c -- ", flags, NULL),
                    *config = g_strconcat("flags = ", flags, "\n", NULL),
                    *command = g_strconcat("cc ", flags, " -c w.c -o w.o", NULL);
    assert_run(direct, status, expected);
    check_through_api(flags, expected);
    write_text("config", config);
    write_database("..", "w.c", command);
    g_assert_cmpint(chdir("build"), ==, 0);
    assert_run("check --no-mlm --config ../config ../w.c", status, expected);
    assert_run("check --no-mlm -p .", status, expected);
    g_assert_cmpint(chdir(".."), ==, 0);
}

static void test_spellings(void)
{
    static const char *const racing[] = {
        "-Wp,-DSHIFT=1",
        "-Wp,-MD,w.d,-D,SHIFT=1",
        "-Wp,-USHIFT,-DSHIFT=1 -DSHIFT=0",
        "-Wp,@inner",
        "-Xpreprocessor -D -Xpreprocessor SHIFT=1",
        "-Xclang -include -Xclang one.h",
        "@deep/outer",
        "@quoted",
        "--include=one.h",
        "--include one.h",
        "--imacros=one.h",
        "--define-macro=SHIFT=1",
        "-DSHIFT=0 --undefine-macro SHIFT --include-directory deep/include",
        "-iprefix deep/ -iwithprefix include",
        "--include-prefix=deep/ -iwithprefixbefore include",
        "-Bdeep",
        "-include-pch one.h.pch",
    };
    write_files();
    check_each_way("-Wall -g -x c", 0, "safe");
    for (size_t i = 0; i < G_N_ELEMENTS(racing); i++)
        check_each_way(racing[i], 1, RACE);
    run_shell("test ! -e w.d; loopjury check w.c; ! CPATH=deep/include loopjury check w.c");
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"@absent", "`@absent` cannot be read"},
        {"@cycle", "`@cycle` names itself"},
        {"-Afoo=bar", "`-Afoo=bar` changes"},
        {"-Wp,-traditional-cpp", "`-traditional-cpp` changes"},
        {"-I-", "`-I-` changes"},
        {"-fexec-charset=IBM1047", "`-fexec-charset=IBM1047` changes"},
        {"-funsigned-bitfields", "`-funsigned-bitfields` changes"},
        {"-specs=mine", "`-specs=mine` changes"},
        {"-include-pch absent.pch", "`-include-pch absent.pch` cannot be read"},
        {"-fnever-heard-of", "`-fnever-heard-of` is an unknown"},
        {"-Xclang -load", "`-load`"},
        {"-mnever-heard-of", "-mnever-heard-of"},
        {"--std=c1066", "c1066"},
    };
    write_files();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_each_way(cases[i][0], 2, cases[i][1]);
    write_text("fine.c", "int x;\n");
    assert_run("check fine.c -- w.c", 2, "`w.c` is no compiler flag");
    assert_run("tokens fine.c -- -D", 2, "`-D` lacks its value");
    assert_run("check fine.c -- -x cuda", 2, "`-x cuda` names another language");
    assert_run("check fine.c -- gcc -c fine.c -o fine.o libz.a -lm", 0, "in 1 file");
    write_database("..", "w.c", "cc $CFLAGS -fnever-heard-of -c w.c");
    assert_run("check -p build", 2, "`$CFLAGS`");
    write_text(".loopjury", "ignore-flags = $CFLAGS -fnever-*\n");
    assert_run("check -p build", 0, "1 safe");
}

static void test_macros(void)
{
    static const char *const cases[][2] = {
        {"-O2", "__OPTIMIZE__ && !defined __NO_INLINE__"},
        {"-Os", "__OPTIMIZE_SIZE__"},
        {"-O2 -O0", "!defined __OPTIMIZE__"},
        {"-O2 -D_FORTIFY_SOURCE=2", "_FORTIFY_SOURCE == 2 && __OPTIMIZE__"},
        {"-Ofast", "__FAST_MATH__ && __ASSOCIATIVE_MATH__"},
        {"-fPIC", "__PIC__ && !defined __PIE__"},
        {"-fopenmp -fopenmp-version=51", "_OPENMP == 202011"},
        {"-fopenmp-simd", "!defined _OPENMP"},
        {"-fopenmp-simd -fopenmp", "defined _OPENMP && _REENTRANT"},
        {"-fsanitize=undefined,address", "__SANITIZE_ADDRESS__ && __has_feature(address_sanitizer)"},
        {"-fsanitize=thread -fno-sanitize=all", "!defined __SANITIZE_THREAD__"},
        {"-fblocks", "__BLOCKS__"},
        {"--std c99", "__STDC_VERSION__ == 199901"},
#ifdef __x86_64__
        {"-mbmi2 -mno-sse4.2", "__BMI2__"},
#endif
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf(
                            "#include <ctype.h>\n#include <math.h>\n#include <omp.h>\n#if %s\n"
                            "#define SHIFT 1\n#else\n#define SHIFT 0\n#endif\n%s",
                            cases[i][1], LOOP),
                        *command = g_strconcat("check --no-mlm w.c -- ", cases[i][0], NULL);
        write_text("w.c", text);
        assert_run(command, 1, RACE);
    }
    write_text("w.c", "#ifdef __linux__\n#define SHIFT 0\n#else\n#define SHIFT 1\n#endif\n" LOOP);
    assert_run("check w.c -- -undef", 1, RACE);
}

static void test_optimised_library(void)
{
    write_text(
        "a.c",
        "#include <arpa/inet.h>\n#include <ctype.h>\n#include <math.h>\n#include <stdio.h>\n"
        "#include <stdlib.h>\n#include <string.h>\nchar s[99][9], t[99][9];\nint a[99];\nvoid f(void)\n{\n"
        "for (int i = 0; i < 99; i++) a[i] = tolower(a[i]) + isdigit(a[i]) + (int)htonl(i);\n"
        "for (int i = 0; i < 99; i++) a[i] = atoi(s[i]) + (int)sqrt(i);\n"
        "for (int i = 0; i < 99; i++) memcpy(s[i], t[i], 9);\n"
        "for (int i = 0; i < 99; i++) snprintf(s[i], 9, \"%d\", i);\n"
        "for (int i = 0; i < 99; i++) putchar(i);\n}\n");
    run_shell("loopjury scan --format json a.c >plain; for flags in -Os -Ofast '-O2 -D_FORTIFY_SOURCE=2'; do "
              "loopjury scan --format json a.c -- $flags | cmp - plain; done");
}

static void test_real_commands(void)
{
    write_files();
    write_database(
        "..", "w.c",
        "ccache /usr/bin/gcc-12 -Wp,-MMD,.w.o.d -std=gnu11 -O2 -g3 -pipe -Wall -Werror=vla -fno-common "
        "-fshort-wchar -fno-PIE -fno-strict-aliasing -fno-delete-null-pointer-checks -fconserve-stack "
        "-fno-allow-store-data-races -fstack-protector-strong -fstack-clash-protection -fno-builtin-wcslen "
        "-fno-var-tracking-assignments -fno-tree-pre -flto=auto -ffat-lto-objects -grecord-gcc-switches "
        "-specs=/usr/lib/rpm/redhat/redhat-hardened-cc1 -mtune=generic -mindirect-branch=thunk-extern "
        "--param max-unroll-times=4 -ffile-prefix-map=/a=. -finput-charset=UTF-8 -fvisibility=hidden "
        "-pthread -MD -MT w.o -MF w.o.d -Wl,-z,now -L. -lm -c -o w.o w.c");
    assert_run("check -p build", 0, "1 safe");
    write_text("k.inc", "#define SHIFT 1\n" LOOP);
    write_database("..", "k.inc", "cc -x c k.inc -x c++ other");
    assert_run("check -p build", 1, RACE);
    assert_run("check -p build .", 1, RACE);
    write_database("..", "w.c", "cc -xcuda -fno-such-flag @absent w.c");
    assert_run("check -p build", 2, "1 file in other languages");
    write_text("w.c", "#define SHIFT ((char)-1 > 0)\n" LOOP);
    write_database("..", "w.c", "/opt/aarch64-linux-gnu-gcc -c w.c");
    assert_run("check -p build", 1, RACE);
}

static void test_left_out(void)
{
    write_text("a.c", "int a = b;\n");
    assert_run("check a.c -- -c -fpermissive -DX -Wall -o a.o", 2, "(read without -fpermissive -Wall)");
}

static void test_blocks(void)
{
    write_text(
        "a.c",
        "int f(void)\n{\n    __block int n = 0;\n    void (^add)(void) = ^{ n++; };\n"
        "#pragma omp parallel for\n    for (int i = 0; i < 9; i++)\n        add();\n    return n;\n}\n");
    assert_run("check a.c -- -fblocks", 0, "1 unproven");
    write_text(
        "a.c",
        "int a[99];\nvoid run(void (^)(void));\nstatic void shift(int s)\n{\n#pragma omp parallel for\n"
        "    for (int i = 0; i < 9; i++)\n        a[i + s] = a[i];\n}\nvoid f(void)\n{\n    int t = 0;\n"
        "    shift(0);\n    for (int i = 0; i < 9; i++)\n        t = a[i];\n"
        "    run(^{ int own = t; shift(own); });\n}\n");
    assert_run("scan --no-mlm a.c -- -fblocks", 0, "lastprivate(t)");
    assert_run("check a.c -- -fblocks", 0, "1 conditional");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/flags/spellings", test_spellings);
    tests_add("/flags/refusals", test_refusals);
    tests_add("/flags/macros", test_macros);
    tests_add("/flags/optimised-library", test_optimised_library);
    tests_add("/flags/real-commands", test_real_commands);
    tests_add("/flags/left-out", test_left_out);
    tests_add("/flags/blocks", test_blocks);
    return g_test_run();
}
